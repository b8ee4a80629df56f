"""The public names, signatures and flags, and those members of records that the manual shows.

After adding to the API, run `python -m tests.test_api`, which adds to `tests/api.txt`.
"""

import dataclasses
import functools
import inspect
import re
from pathlib import Path

import typer

import evomind
from evomind.cli.main import app

ROOT = Path(__file__).parent.parent
COMPUTED = (property, functools.cached_property)
# The members of classes that are not plain records.
MEMBERS = {
    "Game": "__init__ of_words parse name size parse_code format_code format_feedback",
    "Solver": "label deterministic with_settings resolve describe check start",
    "GeneticSolver": "toolbox generations",
    "Series": "columns blocks traces",
    "Player": "guess observe evaluations choice_scorings",
    "Distance": "__init__ __call__",
    "Individual": "fitness",
    "Population": "genes fitness game rng take with_genes "
    "space generation history join ranked best",
    "Algorithm": "evolve",
    "DeapAlgorithm": "__init__",
    "Problem": "__init__ label",
    "Rate": "at",
    "Search": "random initial evaluate record progress",
}


def spell(default):
    """A function's `repr` holds its address, which differs from run to run."""
    return default.__name__ if inspect.isfunction(default) else repr(default)


def describe(name, value):
    if not inspect.isroutine(value) or not callable(value):
        yield name
        return
    yield f"{name}()"
    for place, parameter in enumerate(inspect.signature(value).parameters.values()):
        position = "keyword" if parameter.kind == parameter.KEYWORD_ONLY else place
        default = "" if parameter.default is parameter.empty else f"={spell(parameter.default)}"
        yield f"{name}({position}: {parameter.name}{default})"


def library(is_pinned):
    for name in evomind.__all__:
        value = getattr(evomind, name)
        yield from describe(name, value)
        for member in MEMBERS.get(name, "").split():
            yield from describe(f"{name}.{member}", getattr(value, member))
        fields = [*getattr(value, "_fields", ()), *getattr(value, "model_fields", ())]
        fields += value.describe() if hasattr(value, "describe") else ()
        if dataclasses.is_dataclass(value):
            fields += [field.name for field in dataclasses.fields(value)]
            fields += [key for key, item in inspect.getmembers(value) if isinstance(item, COMPUTED)]
        yield from (f"{name}.{field}" for field in fields if field[0] != "_" and is_pinned(field))
    for name, solver in evomind.list_solvers().items():
        yield from (f"--solver {name}:{key}" for key in solver.describe())


def flags(path, command):
    yield path
    yield from (f"{path} {flag}" for item in command.params for flag in item.opts if "--" in flag)
    for name, child in getattr(command, "commands", {}).items():
        yield from flags(f"{path} {name}", child)


def current(is_pinned):
    return {*library(is_pinned), *flags("evomind", typer.main.get_command(app))}


def pinned():
    return set((ROOT / "tests" / "api.txt").read_text(encoding="utf-8").splitlines())


def test_the_api_is_the_pinned_one():
    assert pinned() - current(lambda _: True) == set(), "programs that use these would break"
    assert current(lambda _: False) - pinned() == set(), "new; pin these if they are meant to last"


def test_every_public_name_is_documented():
    page = (ROOT / "docs" / "reference" / "api.md").read_text(encoding="utf-8")
    page += (ROOT / "docs" / "reference" / "outputs.md").read_text(encoding="utf-8")
    assert [name for name in evomind.__all__ if not re.search(rf"`{name}\b", page)] == []
    assert [name for name in evomind.__all__ if not getattr(evomind, name).__doc__] == []


if __name__ == "__main__":
    manual = " ".join(
        page.read_text("utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    )
    shown = current(lambda field: re.search(rf"[`.]{field}\b", manual))
    lines = (f"{line}\n" for line in sorted(shown | pinned()))
    (ROOT / "tests" / "api.txt").write_text("".join(lines), encoding="utf-8")
