import html
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from matplotlib.figure import Figure

from evomind.core.errors import InputError
from evomind.core.tabular import Table
from evomind.lab.execution import execute
from evomind.lab.kinds.baseball.sweep import sweep_pressure
from evomind.lab.kinds.baseball.tuning import tune_baseball
from evomind.lab.kinds.game.terminals import fallout_benchmark
from evomind.lab.loading import load
from evomind.lab.running.plans import ComparisonPlan
from evomind.reporting import report as report_module
from evomind.reporting.findings import findings_of
from evomind.reporting.latex import as_latex
from evomind.reporting.plots.effects import plot_slice
from evomind.reporting.plots.gallery import pictures_of, plot
from evomind.reporting.report import report
from evomind.reporting.study_findings import study_findings
from evomind.reporting.study_tables import study_tables
from tests.reporting.scripted import AWKWARD_LABELS, Scripted, keep


def findings(*tasks):
    return " ".join(findings_of(keep(*tasks, trace=0).records[0]))


def interrupted(run, after):
    def progress(done, total):
        if done >= after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(progress)


def test_findings_claim_a_difference_only_when_it_is_real():
    text = findings(
        Scripted("a", (4, 5) * 10), Scripted("alike", (5, 4) * 10), Scripted("slow", (6, 6) * 10)
    )
    assert "alike did just as well" in text
    assert "Its lead over a may be chance" in findings(Scripted("a", (4, 5)), Scripted("b", (4, 4)))
    assert "no detectable difference in guesses between alike and a; a difference of up to" in text
    assert "slow needs more guesses than a, by 1.500" in text


def test_giving_up_does_not_win():
    text = findings(Scripted("quitter", (1, 0, 0)), Scripted("steady", (5, 5, 5)))
    assert text.startswith("steady solved the most, 3 of 3 games")
    assert "quitter needs fewer" not in text


def test_one_of_several_that_solve_everything_is_not_said_to_solve_the_most():
    text = findings(Scripted("a", (4, 5, 4)), Scripted("b", (5, 4, 5)), Scripted("c", (4, 4, 0)))
    assert text.startswith("a solved 3 of 3 games")
    assert "the cheapest of those that solved as many. Its lead over b may be chance." in text


@given(st.text(st.characters(categories=["L", "N", "P", "S"]) | st.sampled_from("|\\`*<&_")))
def test_any_label_survives_markdown(label):
    table = Table("caption", ["name"], [[label]])
    page = MarkdownIt().enable("table").render(table.as_markdown())
    assert html.unescape(re.search(r"<td[^>]*>([^<]*)</td>", page)[1]) == label


def test_latex_specials_are_escaped():
    table = Table("50%", ["a&b", "n"], [["[$x_^{\\}~<#", "-1 to +2"]])
    latex = as_latex([table])
    assert r"\caption{50\%.}\label{tab:50}" in latex
    assert r"{[}\$x\_\textasciicircum{}\{\textbackslash{}\}\textasciitilde{}\textless{}\#" in latex
    assert r"& $-$1 to +2 \\" in latex


@pytest.mark.slow
def test_a_report_is_self_contained_and_labels_stay_text(cli, tmp_path):
    keep(*map(Scripted, AWKWARD_LABELS), out=tmp_path, name="<i>", trace=0)
    files = cli("report", tmp_path, "--json").json["files"]
    page, markdown, latex = (Path(file).read_text(encoding="utf-8") for file in files)
    assert "&lt;b&gt;" in page
    assert not re.search("<b>|<i>|<script", page)
    assert {address[:5] for address in re.findall('(?:src|href)="([^"]*)', page)} == {"data:"}
    assert f"evomind bench --out {tmp_path.name}" in page
    assert page.index(" needed ") < page.index("<img") < page.index("<table")
    assert cli("report", tmp_path).out.startswith(f"Open {files[0]}\n")
    assert r"| \$x\_ | 3 |" in markdown
    assert r"\$x\_ & 3 &" in latex


@pytest.mark.slow
@pytest.mark.parametrize("played", [0, 1])
def test_a_report_works_on_an_unfinished_run(tmp_path, played):
    tasks = Scripted("a", evolves=False), Scripted("b")
    interrupted(lambda progress: keep(*tasks, out=tmp_path, progress=progress), played)
    assert f"Unfinished: {played} of 6 runs" in report(tmp_path)[0].read_text(encoding="utf-8")
    if not played:
        with pytest.raises(InputError, match="nothing has finished yet"):
            plot(tmp_path)


@pytest.mark.slow
def test_a_study_is_reported_before_and_after_its_retest(tmp_path):
    def tune(progress=None):
        options = {
            "params": ["ties=oldest,random", "population=9:20", "elites=4:8"],
            "out": tmp_path,
            "progress": progress,
        }
        return tune_baseball("digits=3", trials=12, runs=10, holdout=10, trace=2, **options)

    interrupted(tune, 60)
    (early,) = load(tmp_path).studies
    assert next(study_findings(early)).startswith("Unfinished")
    assert sum(bool(table.rows) for table in study_tables(early)) == 2
    study = tune()
    assert next(study_findings(study)).startswith("Tuning made")
    assert sum(bool(table.rows) for table in study_tables(study)) == 3
    low, high = plot_slice(study, "mutation", Figure().add_subplot()).get_xlim()
    assert low < 0.02 < 1 < high  # the whole range, tried or not
    names = {file.stem for file in plot(tmp_path, format="svg", all=True)}
    assert {"tuning-history", "importances", "slices", "convergence", "diversity"} <= names


@pytest.mark.slow
def test_sweeps_and_fallout_benchmarks_have_findings_tables_and_pictures(tmp_path):
    sweep_pressure(runs=1, out=tmp_path / "sweep")
    fallout_benchmark(["random", "similarity"], runs=5, out=tmp_path / "fallout")
    for name, phrase in (("sweep", "the published means are"), ("fallout", "5 games")):
        (comparison,) = load(tmp_path / name).records
        assert phrase in " ".join(findings_of(comparison))
        assert all(len(row) == len(t.headers) for t in comparison.all_tables() for row in t.rows)
        assert all(picture.draw().axes for picture in pictures_of(comparison))


@pytest.mark.slow
@pytest.mark.parametrize(("format", "start"), [("png", b"\x89PNG"), ("PDF", b"%PDF")])
def test_plot_writes_the_same_files_every_time(cli, tmp_path, format, start):
    keep(Scripted("a", (0,), evolves=False), out=tmp_path / "run")
    (first,) = cli("plot", tmp_path / "run", "--format", format, "--json").json["files"]
    (again,) = plot(tmp_path / "run", format=format, out=tmp_path / "elsewhere")
    assert Path(first).read_bytes().startswith(start)
    assert Path(first).read_bytes() == again.read_bytes()


@pytest.mark.parametrize("command", ["plot", "report", "export"])
def test_a_folder_without_a_run_is_refused_and_left_alone(cli, tmp_path, command):
    outcome = cli(command, tmp_path)
    assert (outcome.status, "no kept run" in outcome.err) == (2, True)
    assert not list(tmp_path.iterdir())


def test_a_study_that_solves_nothing_says_so_and_quotes_no_mean():
    text = " ".join(
        study_findings(tune_baseball("digits=9,max_generations=1", trials=2, runs=2, holdout=2))
    )
    assert "n/a" not in text
    assert "It left 2 of 2 tuning runs unsolved." in text
    assert "No trial solved a run" in text


def test_a_watched_report_follows_the_run_to_its_end(tmp_path, monkeypatch):
    tasks, pages = (Scripted("a", evolves=False), Scripted("b", evolves=False)), []
    interrupted(lambda progress: keep(*tasks, out=tmp_path, progress=progress), 1)

    def wait(seconds):
        pages.append((tmp_path / "report.html").read_text(encoding="utf-8"))
        if len(pages) == 1:
            raise KeyboardInterrupt
        keep(*tasks, out=tmp_path)

    monkeypatch.setattr(report_module, "MAX_PICTURES", 0)
    monkeypatch.setattr(report_module, "time", SimpleNamespace(sleep=wait, monotonic=float))
    with pytest.raises(KeyboardInterrupt):
        report(tmp_path, watch=True)
    stopped = (tmp_path / "report.html").read_text(encoding="utf-8")
    final = report(tmp_path, every=2)[0].read_text(encoding="utf-8")
    assert ['"refresh"' in page for page in (*pages, stopped, final)] == [True, True, False, False]
    assert ["Unfinished" in page for page in (stopped, final)] == [True, False]
    with pytest.raises(InputError, match="every must be 1 to"):
        report(tmp_path, every=0)


def test_a_report_of_many_parts_folds_them_and_limits_its_pictures(tmp_path, monkeypatch):
    tasks = Scripted("a", evolves=False), Scripted("b", (5, 5, 6), evolves=False)
    plans = [ComparisonPlan(f"part {number}", tasks, 3) for number in range(12)]
    execute(plans, command=["evomind", "run"], out=tmp_path)
    monkeypatch.setattr(report_module, "MAX_PICTURES", 1)
    page = report(tmp_path)[0].read_text(encoding="utf-8")
    assert page.count('<details class="part"') == 12
    assert page.partition('<details class="part"')[2].count("<img") == 1
    assert "draws them all" in page
    assert "<strong>3.667 (2.232 to 5.101)</strong></td><td>5.333 (3.899 to 6.768)</td>" in page
