import json

import pandas as pd
import pytest

from evomind import tune
from evomind.core.errors import InputError
from evomind.lab.execution import execute
from evomind.lab.kinds.baseball.sweep import sweep_pressure
from evomind.lab.kinds.baseball.tuning import tune_baseball
from evomind.lab.running.plans import ComparisonPlan
from evomind.problems.baseball.runs import trace_baseball
from evomind.problems.baseball.settings import BaseballGA
from evomind.reporting.exports.export import export
from evomind.reporting.plots.gallery import pictures_of
from tests.reporting.scripted import Scripted, keep


def tables(folder):
    return {file.stem: pd.read_csv(file, dtype={"goal": str}) for file in export(folder)}


def test_games_export_with_a_summary_and_no_formulas(tmp_path):
    keep(Scripted("=1+1", (3, 0, 5)), out=tmp_path)
    files = tables(tmp_path)
    assert set(files) == {"games", "convergence", "summary"}
    summary = files["summary"].set_index("measure")
    assert set(summary["label"]) == set(files["games"]["solver"]) == {"'=1+1"}
    assert summary.loc["guesses", ["count", "mean"]].tolist() == [2, 4]
    assert summary.loc["evaluations", ["count", "mean"]].tolist() == [3, 200]


def test_a_sweep_exports_a_row_per_run(tmp_path):
    sweep = sweep_pressure(rules="digits=3", runs=5, trace=2, out=tmp_path)
    files = tables(tmp_path)
    means = files["baseball"].groupby("pressure")["generations"].mean()
    assert means.tolist() == [result.mean_generations for result in sweep.results]
    assert files["baseball"]["run"].tolist() == [0, 1, 2, 3, 4] * 2
    assert set(files["baseball-convergence"]["run"]) == {0, 1}


def test_a_study_exports_its_trials_and_its_retest(tmp_path):
    study = tune_baseball("digits=2", trials=3, runs=2, holdout=4, out=tmp_path)
    files = tables(tmp_path)
    assert files["trials"]["param_elites"].tolist() == [t.params["elites"] for t in study.trials]
    assert files["baseball"]["part"].tolist() == ["baseball (start)"] * 4 + ["baseball (tuned)"] * 4
    assert len(export(tmp_path, format="ioh")) == 4


def test_iohprofiler_files_hold_every_improvement_of_every_run(tmp_path):
    sweep_pressure(0.6, runs=3, trace=0, out=tmp_path)
    index_file, data_file = export(tmp_path, format="IOH")
    (scenario,) = json.loads(index_file.read_text())["scenarios"]
    assert index_file.parent / scenario["path"] == data_file
    runs = data_file.read_text().split("evaluations raw_y\n")[1:]
    assert len(runs) == len(scenario["runs"]) == 3
    assert all(run.startswith("1 ") for run in runs)  # iohinspector finds a run's start by this

    trace = trace_baseball()
    scored = [*trace.trace[0], *(gene for genes in trace.trace[1:] for gene in genes[4:])]
    scores = [score for _, score in scored]
    wanted = [(n + 1, s) for n, s in enumerate(scores) if s > max(scores[:n], default=-1)]
    lines = [tuple(map(float, line.split())) for line in runs[0].splitlines()]
    assert lines == list(dict.fromkeys([*wanted, (len(scores), 100)]))
    best = {"evals": wanted[-1][0], "y": 100, "x": list(map(int, trace.goal))}
    assert scenario["runs"][0] == {"instance": 1, "evals": trace.evaluations, "best": best}


def test_iohprofiler_files_are_refused_when_they_would_be_wrong(tmp_path, monkeypatch):
    keep(Scripted("a"), out=tmp_path / "games")
    with pytest.raises(InputError, match="one fixed fitness function"):
        export(tmp_path / "games", format="ioh")
    sweep_pressure(0.6, runs=3, trace=0, out=tmp_path / "sweep")
    keys = BaseballGA.solver_keys.fget
    monkeypatch.setattr(BaseballGA, "solver_keys", property(lambda ga: keys(ga) | {"mutation": 1}))
    with pytest.raises(InputError, match="differently"):
        export(tmp_path / "sweep", format="ioh")


def test_parts_that_share_a_name_are_told_apart(tmp_path):
    plans = [ComparisonPlan("4x6", [Scripted("a")], 3, seed, trace=3) for seed in (0, 1)]
    execute(plans, command=[], out=tmp_path)
    for table in tables(tmp_path).values():
        assert table["part"].unique().tolist() == ["4x6", "4x6 #2"]


def test_a_study_on_two_boards_exports_and_draws_each_retest(tmp_path):
    study = tune(["2x3", "3x3"], "ga:budget=200", trials=2, runs=2, holdout=4, out=tmp_path)
    games = tables(tmp_path)["games"]
    assert games.groupby("game").size().to_dict() == {"2x3": 8, "3x3": 8}
    assert {"convergence-2x3", "convergence-3x3"} <= {each.name for each in pictures_of(study)}
