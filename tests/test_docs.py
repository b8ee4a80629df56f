"""The manual's examples run and print what it shows, and its links lead somewhere."""

import json
import re
import shlex
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
IS_COMMAND = re.compile(r"^evomind ", re.MULTILINE)


def examples(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [
        (language, text)
        for language, text in blocks
        if language in ("python", "toml", "console")
        or (language == "sh" and IS_COMMAND.search(text))
    ]


def name(page):
    return page.relative_to(ROOT).as_posix()


def is_excerpt(shown, printed):
    """Whether a page shows what was printed, with `...` for lines that it leaves out."""
    parts = (re.escape(" ".join(part.split())) for part in re.split(r"(?m)^\.\.\.$", shown))
    return re.fullmatch(".*".join(parts), " ".join(printed.split())) is not None


@pytest.mark.slow
@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=name)
def test_examples_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for language, text in examples(page):
        if language == "python":
            exec(compile(text, page.name, "exec"), namespace)
            plt.close("all")
        elif language == "toml" and (file := re.match(r"# (\S+\.toml)\n", text)):
            Path(file[1]).write_text(text, encoding="utf-8")
        elif language == "console":
            command, shown = text.split("\n", 1)
            printed = cli(*shlex.split(command)[2:]).out
            assert is_excerpt(shown, printed), f"{command}\n{printed}"
        elif language == "sh":
            for line in filter(IS_COMMAND.match, text.replace("\\\n", " ").splitlines()):
                outcome = cli(*shlex.split(line, comments=True)[1:])
                assert outcome.status == 0, f"{line}\n{outcome.err}"


@pytest.mark.slow
def test_the_notebook_runs_to_its_figure(tmp_path, monkeypatch):
    notebook = json.loads((ROOT / "examples" / "idea-to-figure.ipynb").read_text(encoding="utf-8"))
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec(compile("".join(cell["source"]), cell["id"], "exec"), namespace)
    plt.close("all")
    assert (tmp_path / "climber.pdf").read_bytes().startswith(b"%PDF")
    assert "<table" in namespace["results"]._repr_html_()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_index_lists_every_page():
    index = (ROOT / "docs" / "index.md").read_text(encoding="utf-8")
    pages = [page.relative_to(ROOT / "docs").as_posix() for page in PAGES[1:]]
    assert [page for page in pages if f"({page})" not in index] == ["index.md"]


def test_the_headline_figures_are_those_of_the_manual():
    readme, *manual = (page.read_text(encoding="utf-8") for page in PAGES)
    headlines = readme.partition("## Headline figures")[2].partition("\n## ")[0]
    figure = re.compile(r"\d+(?:[.,]\d+)*")
    assert set(figure.findall(headlines)) - set(figure.findall("\n".join(manual))) == set()
    assert len(figure.findall(headlines)) > 10
