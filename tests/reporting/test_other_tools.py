"""Exports as other programs read them."""

import csv

import pytest

import evomind


def read_by_iohinspector(folder):
    manager = pytest.importorskip("iohinspector").DataManager()
    manager.add_folder(str(folder))
    return manager


def test_iohinspector_loads_every_run_with_its_best_value(tmp_path):
    thirds = evomind.Problem(lambda code: (sum(code) - 4) / 3, 12, name="thirds")
    for name, problem in (("ones", "onemax:length=20"), ("thirds", thirds)):
        (result,) = evomind.benchmark(problem, "umda:budget=300", runs=3, out=tmp_path / name)
        evomind.export(tmp_path / name, format="ioh")
        rows = read_by_iohinspector(tmp_path / name / "ioh").load(False, True).to_pandas()
        last = rows.groupby("run_id").last()
        assert last["raw_y"].tolist() == result.series.column("best").tolist()
        assert last["evaluations"].tolist() == result.series.column("evaluations").tolist()


@pytest.mark.parametrize("place", [None, "shared"])
def test_exporting_again_counts_each_run_once_and_spares_other_runs(tmp_path, place):
    out = place and tmp_path / place
    folder = out or tmp_path / "kept" / "ioh"
    if out:
        evomind.benchmark("leading-ones:length=5", "one-plus-one", runs=2, out=tmp_path / "other")
        evomind.export(tmp_path / "other", format="ioh", out=out)
    for solvers in (["umda"], ["one-plus-one", "umda"]):
        evomind.benchmark("onemax:length=20", solvers, runs=3, out=tmp_path / "kept")
        evomind.export(tmp_path / "kept", format="ioh", out=out)
    assert not (folder / "1-umda").exists()
    assert len(read_by_iohinspector(folder).overview) == (8 if out else 6)


def test_a_curves_name_is_no_formula(tmp_path):
    class Recorder(evomind.Algorithm):
        name = "recorder"

        def evolve(self, search):
            while True:
                population = search.evaluate(search.random(5))
                search.record(**{"=x": 1.0})
                yield population

    evomind.benchmark("onemax:length=20", Recorder(budget=50), runs=2, out=tmp_path)
    evomind.export(tmp_path)
    with (tmp_path / "csv" / "problems-convergence.csv").open(encoding="utf-8") as file:
        assert next(csv.DictReader(file))["'=x"] == "1.0"
