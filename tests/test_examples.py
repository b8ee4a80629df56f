"""Every program in examples/ runs, and finds what it sets out to."""

import runpy
from pathlib import Path

import pytest

EXAMPLES = sorted((Path(__file__).parent.parent / "examples").glob("*.py"))
CLAIMS = {
    "knapsack": lambda results: results[0].feasible == results[0].runs,
    "two_objectives": lambda results: results[1].verdict == "worse",
    "onemax": lambda results: all(result.solved == result.runs for result in results),
    "tour": lambda results: results[1].mean_best < results[0].mean_best,
    "rastrigin": lambda results: results[2].solved == results[2].runs,
    "model_selection": lambda results: 0.02 < results[0].mean_best < 0.1,  # the noise alone: 0.04
}


@pytest.mark.slow
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_runs(path, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path(str(path), run_name="__main__")
    assert capsys.readouterr().out
    assert path.stem not in CLAIMS or CLAIMS[path.stem](names["results"])
