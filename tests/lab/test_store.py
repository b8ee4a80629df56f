import pickle
import re
import sqlite3
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from evomind import InputError, export, find_optimal, load, plot
from evomind.lab.running.plans import ComparisonPlan
from evomind.lab.storage import folder
from evomind.lab.storage.store import sqlite_uri
from tests.lab.optuna_copy import optuna_copy
from tests.lab.toys import Bowl, bowl_study, contents, play


def plan(runs=50, seed=0, xs=(0.1, 0.5), trace=10):
    return ComparisonPlan("bowls", [Bowl(x) for x in xs], runs, seed, trace)


def snapshot(path):
    return {file.name: file.read_bytes() for file in path.iterdir()}


def execute(path, statement):
    with closing(sqlite3.connect(path / "results.db")) as connection, connection:
        connection.execute(statement)


def interrupt_after(runs):
    def progress(done, total):
        if done >= runs:
            raise KeyboardInterrupt

    return progress


def test_a_kept_run_loads_as_it_was_returned(tmp_path):
    out = tmp_path / "odd ?#% name" / "run"
    run, loaded = play(plan(), out=out), load(out)
    assert loaded == run
    assert contents(loaded) == contents(play(plan()))
    assert (loaded.finished, loaded.command, loaded.settings[0]["seed"]) == (True, "toys", 0)
    assert {"evomind", "numpy", "numba", "deap", "optuna", "python"} <= set(loaded.versions)
    assert loaded.comparisons[0].series[1].traces()["run"].tolist() == sorted([*range(10)] * 2)


def test_records_can_be_pickled(tmp_path):
    for run in (play(plan()), play(plan(), out=tmp_path)):
        assert contents(pickle.loads(pickle.dumps(run))) == contents(run)


def test_more_runs_extend_and_fewer_take_nothing_away(tmp_path):
    expected = {runs: contents(play(plan(runs))) for runs in (3, 80)}
    play(plan(5), out=tmp_path)
    assert contents(play(plan(80), out=tmp_path)) == expected[80]
    assert contents(play(plan(3), out=tmp_path)) == expected[3]
    assert contents(load(tmp_path)) == expected[80]


def test_an_interrupted_run_loads_and_resumes(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        play(plan(), out=tmp_path, progress=interrupt_after(5))
    unfinished = load(tmp_path)
    first, second = unfinished.comparisons[0].series
    assert not unfinished.finished
    assert 0 < second.runs <= first.runs < 50  # dealt in turn, so there is something to compare
    steps = []
    resumed = play(plan(), out=tmp_path, progress=lambda *step: steps.append(step))
    assert contents(resumed) == contents(play(plan()))
    assert (steps[0], steps[-1]) == ((first.runs + second.runs, 100), (100, 100))
    assert len(first.column("cost")) == first.runs  # a record does not grow with its folder


def test_a_running_folder_can_be_read_but_not_written(tmp_path):
    def meanwhile(done, total):
        assert not load(tmp_path).finished
        with pytest.raises(InputError, match="another evomind command is writing"):
            play(plan(), out=tmp_path)

    assert play(plan(), out=tmp_path, progress=meanwhile).finished


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"seed": 1}, "seed was 0, not 1"),
        ({"trace": 3}, "trace was 10, not 3"),
        ({"xs": (0.1, 0.6)}, "label was 'bowl 0.5 5', not 'bowl 0.6 5'"),
        ({"xs": (0.1,)}, "number of contenders was 2, not 1"),
    ],
)
def test_a_different_run_is_refused_and_the_folder_untouched(tmp_path, other, message):
    play(plan(), out=tmp_path)
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match=message):
        play(plan(**other), out=tmp_path)
    assert snapshot(tmp_path) == before


def test_foreign_folders_are_refused_and_untouched(tmp_path):
    (tmp_path / "thesis.tex").write_text("precious")
    with pytest.raises(InputError, match=r"holds 'thesis\.tex' but no kept run"):
        play(plan(), out=tmp_path)
    with pytest.raises(InputError, match="is a file"):
        play(plan(), out=tmp_path / "thesis.tex")
    with pytest.raises(InputError, match="holds no kept run"):
        load(tmp_path)
    with pytest.raises(InputError, match="is not a folder"):
        load(tmp_path / "missing")
    assert snapshot(tmp_path) == {"thesis.tex": b"precious"}


def rewrite(path, change):
    (path / "results.db").write_bytes(change((path / "results.db").read_bytes()))


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda out: execute(out, "PRAGMA user_version = 2"), "newer version"),
        (lambda out: execute(out, "PRAGMA application_id = 0"), "not an evomind result store"),
        (lambda out: execute(out, "UPDATE columns SET data = substr(data, 2)"), "damaged"),
        (lambda out: execute(out, "DELETE FROM columns WHERE start = 0"), "damaged"),
        (lambda out: execute(out, "UPDATE notes SET value = '{'"), "damaged"),
        (lambda out: execute(out, "DELETE FROM notes WHERE key = 'run/identity'"), "damaged"),
        (lambda out: execute(out, "DROP TABLE columns"), "damaged"),
        (lambda out: rewrite(out, lambda data: data[: len(data) // 2]), "damaged"),
        (lambda out: rewrite(out, lambda data: b"not a database" * 100), "damaged"),
    ],
)
def test_a_damaged_or_newer_store_is_left_as_it_is(tmp_path, harm, message):
    play(plan(), out=tmp_path)
    harm(tmp_path)
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match=message):
        play(plan(60), out=tmp_path)
    with pytest.raises(InputError, match=message):
        contents(load(tmp_path))
    assert snapshot(tmp_path) == before


def test_a_run_killed_before_its_first_write_starts_again(tmp_path):
    (tmp_path / "results.db").touch()
    assert play(plan(), out=tmp_path).finished


def test_every_version_that_worked_on_a_run_is_kept(tmp_path, monkeypatch, caplog):
    began = play(plan(), out=tmp_path).versions["numpy"]
    monkeypatch.setattr(folder, "installed_versions", lambda: {"numpy": "99"})
    assert play(plan(60), out=tmp_path).versions["numpy"] == f"{began}, 99"
    assert f"began with numpy {began}" in caplog.text


def fail_at_once(monkeypatch, first_plan, out):
    def run(*_):
        raise InputError("the operator broke a code")

    with monkeypatch.context() as patch:
        patch.setattr(Bowl, "run", run)
        with pytest.raises(InputError, match="broke a code"):
            play(first_plan, out=out)


@pytest.mark.parametrize("corrected", [plan(), plan(20), plan(xs=(0.2,))])
def test_a_folder_without_results_takes_a_corrected_command(tmp_path, monkeypatch, corrected):
    fail_at_once(monkeypatch, plan(), tmp_path)
    assert contents(play(corrected, out=tmp_path)) == contents(play(corrected))
    assert load(tmp_path).finished


def test_a_corrected_study_keeps_nothing_of_its_false_start(tmp_path, monkeypatch):
    fail_at_once(monkeypatch, bowl_study(objectives=("cost", "evaluations")), tmp_path)
    corrected = bowl_study(trials=2, holdout=2, seed=1)
    assert contents(play(corrected, out=tmp_path)) == contents(play(corrected))
    with optuna_copy(tmp_path, "bowl") as copy:
        assert (len(copy.directions), len(copy.trials)) == (1, 2)


@pytest.mark.slow
def test_a_search_that_keeps_no_runs_is_no_false_start(tmp_path):
    find_optimal("2x2", out=tmp_path)
    with pytest.raises(InputError, match="holds a different run"):
        play(plan(), out=tmp_path)


@pytest.mark.parametrize("show", [plot, export])
def test_the_command_to_resume_names_its_folder(tmp_path, monkeypatch, show):
    monkeypatch.setattr(Bowl, "kind", "a later one")
    fail_at_once(monkeypatch, plan(), tmp_path)
    with pytest.raises(InputError, match=re.escape(f"with: toys --out {tmp_path}")):
        show(tmp_path)


def test_a_folder_in_an_unknown_home_is_refused(tmp_path):
    run, nowhere = play(plan(), out=tmp_path), "~no-such-user/run"
    with pytest.raises(InputError, match="unknown user"):
        play(plan(), out=nowhere)
    with pytest.raises(InputError, match="unknown user"):
        load(nowhere)
    with pytest.raises(InputError, match="unknown user"):
        export(run, out=nowhere)


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (
            PureWindowsPath(r"\\server\share\a b\results.db"),
            "file:////server/share/a%20b/results.db",
        ),
        (PureWindowsPath(r"C:\runs\results.db"), "file:///C:/runs/results.db"),
        (PurePosixPath("/runs/50%?#é/results.db"), "file:///runs/50%25%3F%23%C3%A9/results.db"),
    ],
)
def test_a_uri_names_no_host(path, uri):
    assert sqlite_uri(path) == uri


def test_a_path_that_starts_like_a_network_path_opens(tmp_path):
    play(plan(), out=tmp_path)
    assert load(f"/{tmp_path}").finished


@pytest.mark.parametrize(
    ("error", "raised"),
    [(TypeError("takes 1 argument"), TypeError), (sqlite3.OperationalError("bad uri"), OSError)],
)
def test_a_call_that_fails_is_no_damage(tmp_path, monkeypatch, error, raised):
    def connect(*_, **__):
        raise error

    play(plan(), out=tmp_path)
    monkeypatch.setattr(sqlite3, "connect", connect)
    with pytest.raises(raised, match=f"{error}$"):
        load(tmp_path)
