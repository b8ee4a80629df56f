"""A folder is added to, or answered from, only while its runs would come out again."""

import functools
import importlib
import json
import os
import random
import shlex
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import numba
import numpy as np
import pytest

import evomind
from evomind.lab.running import replay, runner
from evomind.lab.running.plans import ComparisonPlan
from evomind.lab.storage.identity import difference
from tests.lab.toys import Bowl, bowl_study, contents, play

CLIMBER = "one-plus-one:budget=100"
KINDS = Path(__file__).parents[1] / "stored" / "0.2.0-kinds"
REFUSAL = "now gives other results; {}.*report, plot, export and compare still read"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield
    sys.modules.pop("mine", None)


def kept(function, runs, solver=CLIMBER):
    problem = evomind.Problem(function, 10, maximize=True, name="worth")
    return evomind.benchmark(problem, solver, runs=runs, out="kept")[0]


def worth(code):
    with Path("calls.txt").open("a") as calls:
        calls.write(".")
    return int(Path("price.txt").read_text()) * sum(code)


def calls_in(action):
    Path("calls.txt").write_text("")
    action()
    return len(Path("calls.txt").read_text())


def as_another_release(change=lambda task: None):
    with closing(sqlite3.connect("kept/results.db")) as store, store:
        ((text,),) = store.execute("SELECT value FROM notes WHERE key = 'run/identity'")
        for task in (identity := json.loads(text))["parts"][0]["contenders"]:
            del task["stamp"]
            change(task)
        store.execute("REPLACE INTO notes VALUES ('run/identity', ?)", [json.dumps(identity)])


@pytest.mark.parametrize("runs", [2, 6])
def test_an_edited_data_file_is_refused_and_the_folder_untouched(runs):
    Path("price.txt").write_text("1")
    kept(worth, 2)
    assert kept(worth, 3).runs == 3
    Path("price.txt").write_text("100")
    before = Path("kept/results.db").read_bytes()
    with pytest.raises(evomind.InputError, match=REFUSAL.format("a file")):
        kept(worth, runs)
    assert Path("kept/results.db").read_bytes() == before
    assert evomind.load("kept").results[0].runs == 3


def test_a_study_is_replayed_too():
    def tuned(trials):
        problem = evomind.Problem(worth, 10, maximize=True)
        return evomind.tune(problem, CLIMBER, trials=trials, runs=2, holdout=2, out="kept")

    Path("price.txt").write_text("1")
    tuned(2)
    assert len(tuned(3).trials) == 3
    Path("price.txt").write_text("2")
    before = Path("kept/results.db").read_bytes()
    with pytest.raises(evomind.InputError, match=REFUSAL.format("a file")):
        tuned(5)
    assert Path("kept/results.db").read_bytes() == before


def test_code_that_no_digest_sees_is_refused():
    def priced(function):
        price = np.frompyfunc(function, 1, 1)
        return lambda code: sum(price(code))

    kept(priced(lambda gene: 2 * gene), 2)
    assert kept(priced(lambda gene: 2 * gene), 3).runs == 3
    with pytest.raises(evomind.InputError, match="other results"):
        kept(priced(lambda gene: 100 * gene), 6)


def test_a_later_part_is_replayed_before_an_earlier_one_grows():
    def plans(runs, fails_below):
        tasks = Bowl(), Bowl(fails_below=fails_below)
        return [ComparisonPlan("bowl", [task], runs) for task in tasks]

    before = contents(play(*plans(5, 0), out="kept"))
    with pytest.raises(evomind.InputError, match="other results"):
        play(*plans(9, 1), out="kept")
    assert contents(evomind.load("kept")) == before


def test_a_costly_run_is_witnessed_by_a_short_one_while_the_software_stays(monkeypatch):
    monkeypatch.setattr(replay, "_COSTLY_SECONDS", 0)
    monkeypatch.setattr(replay, "_WITNESS_SECONDS", 0)
    Path("price.txt").write_text("1")
    assert (whole := calls_in(lambda: kept(worth, 1))) >= 100
    assert 0 < calls_in(lambda: kept(worth, 1)) < whole / 4
    monkeypatch.setattr(replay, "installed_versions", lambda: {"numpy": "99"})
    assert calls_in(lambda: kept(worth, 1)) == whole
    assert 0 < calls_in(lambda: kept(worth, 1)) < whole / 4
    Path("price.txt").write_text("2")
    with pytest.raises(evomind.InputError, match=REFUSAL.format(r"numpy went from \S+ to 99")):
        kept(worth, 1)


def test_with_noise_that_no_seed_repeats_the_digest_decides(caplog):
    def noisy(scale):
        return lambda code: scale * sum(code) + os.urandom(1)[0] / 256

    kept(noisy(1), 2)
    assert kept(noisy(1), 3).runs == 3
    assert "noise that no seed repeats" in caplog.text
    with pytest.raises(evomind.InputError, match="has been edited"):
        kept(noisy(2), 4)
    as_another_release()
    with pytest.raises(evomind.InputError, match="digests are of other software"):
        kept(noisy(1), 4)


def test_another_release_may_have_other_keys_and_digests_but_not_other_results():
    def older(task):
        del task["settings"]["solver"]["budget"]
        task["settings"]["solver"]["retired"] = 1
        definition = task["settings"]["definition"]
        definition["function"] = definition["function"][:-8] + "0" * 8

    Path("price.txt").write_text("1")
    kept(worth, 2)
    as_another_release(older)
    assert kept(worth, 3).series.settings["solver"]["budget"] == 100
    as_another_release(older)
    Path("price.txt").write_text("2")
    with pytest.raises(evomind.InputError, match=REFUSAL.format("evomind's own code")):
        kept(worth, 4)


@pytest.mark.parametrize(
    ("then", "now", "same_code", "finding"),
    [
        ({"budget": 5}, {"budget": 6}, False, "budget was 5, not 6"),
        ({"limit": None}, {"limit": 6}, False, "limit was None, not 6"),
        ({}, {"new": 6}, True, "new was None, not 6"),
        ({}, {"new": 6}, False, None),
        ({"select": "best"}, {"select": {"name": "best"}}, False, None),
        ({"f": "a 0000aaaa"}, {"f": "a 0000bbbb"}, False, "'a' has been edited"),
    ],
)
def test_settings_that_really_differ_never_mix(then, now, same_code, finding):
    task = Bowl().describe()
    stamp = task["stamp"] | ({} if same_code else {"code": "edited"})
    found = difference(task | {"settings": then, "stamp": stamp}, task | {"settings": now})
    assert found is None if finding is None else found.startswith(finding)


def test_a_study_outlives_an_edit_to_evomind_that_changes_no_result(monkeypatch):
    play(bowl_study(trials=4), out="kept")
    describe = Bowl.describe
    edited = {"stamp": Bowl().describe()["stamp"] | {"code": "edited"}}
    monkeypatch.setattr(Bowl, "identity", property(lambda b: {"x": b.x, "n": b.n, "new": 1}))
    monkeypatch.setattr(Bowl, "describe", lambda bowl: describe(bowl) | edited)
    for trials in (6, 8):
        extended = play(bowl_study(trials=trials), out="kept")
    assert contents(extended) == contents(play(bowl_study(trials=8)))


def test_a_folder_of_0_2_0_goes_on_and_is_then_held_to_its_digests():
    def counted(source, runs):
        Path("mine.py").write_text(source)
        sys.modules.pop("mine", None)
        importlib.invalidate_caches()
        return evomind.benchmark("2x3", "mine:Counter", runs=runs, out="kept")[0]

    shutil.copytree(KINDS / "own-solver", "kept")
    source = (KINDS / "mine.py").read_text()
    with pytest.raises(evomind.InputError, match="other results"):
        counted(source.replace("(a, b)", "(b, a)"), 5)
    assert counted(source, 5).series.column("guesses")[:3].sum() == 17
    with pytest.raises(evomind.InputError, match="has been edited"):
        counted(source.replace("pass", "assert guess"), 6)


@pytest.mark.parametrize(
    "name", ["games", "own-solver", "own-problem", "fallout", "sweep", "baseball-study"]
)
def test_every_kind_of_0_2_0_opens_and_exports(name):
    shutil.copytree(KINDS / name, "kept")
    assert evomind.load("kept").finished
    assert "summary.csv" in [path.name for path in evomind.export("kept")]


def test_a_sweep_of_0_2_0_goes_on(cli):
    shutil.copytree(KINDS / "sweep", "kept")
    before = evomind.load("kept")
    runs = before.sweeps[0][0].runs + 2
    outcome = cli(*shlex.split(before.command)[1:], "--runs", runs, "--jobs", 1, "--out", "kept")
    assert outcome.status == 0, outcome.err
    assert {result.runs for result in evomind.load("kept").sweeps[0]} == {runs}


def test_numbas_generators_follow_the_seed():
    noise = numba.njit(lambda: np.random.random() + random.random())

    def bests(seed):
        problem = evomind.Problem(lambda code: noise(), 3)
        (result,) = evomind.benchmark(problem, CLIMBER, runs=3, seed=seed)
        return result.series.column("best").tolist()

    assert bests(1) == bests(1) != bests(2)
    assert len(set(bests(1))) == 3


@pytest.mark.slow
def test_own_generators_are_seeded_for_each_run_and_left_as_they_were(monkeypatch):
    Path("mine.py").write_text(
        "import random, numpy as np\n"
        "NEW, OLD = np.random.default_rng(), np.random.RandomState()\n"
        "def mutate(code, draw=random.Random().random):\n"
        "    code[int((NEW.random() + OLD.rand() + draw()) * 100) % 10] ^= 1\n"
        "    return (code,)\n"
    )

    def evaluations(runs, **options):
        solver = "ga:population=10,budget=500,mutate=mine:mutate"
        (result,) = evomind.benchmark("onemax:length=10", solver, runs=runs, **options)
        return result.series.column("evaluations").tolist()

    state = importlib.import_module("mine").NEW.bit_generator.state
    evaluations(2, out="kept")
    assert evaluations(8, out="kept") == (whole := evaluations(8))
    assert sys.modules["mine"].NEW.bit_generator.state == state
    monkeypatch.setattr(runner, "_SOLO_SECONDS", 0)
    assert evaluations(8, jobs=2) == whole


def test_fixed_data_that_a_cached_function_draws_does_not_depend_on_the_run():
    generator = np.random.default_rng(0)
    height = functools.cache(lambda: generator.random())
    assert kept(lambda code: height(), 2).best == np.random.default_rng(0).random()
