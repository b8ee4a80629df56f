import os
import signal
import threading

import pytest

import evomind
from evomind.baselines.board import listed
from evomind.baselines.optimal import memo, minmax, reach, search
from evomind.baselines.optimal.solve import Goal, solve_board
from evomind.baselines.optimal.tables import IMPOSSIBLE, UNLIMITED
from evomind.games.rules import Game
from evomind.lab import optimal
from evomind.lab.optimal import find_optimal
from tests.naive.baselines import optimum


def figures(result):
    return result.total_guesses, result.max_guesses, result.minmax_average


@pytest.mark.parametrize("criterion", ["average", "minimum"])
@pytest.mark.parametrize("pool", ["all", "consistent"])
@pytest.mark.parametrize(
    "board",
    [
        *["1x1", "3x1", "1x4", "2x2", "2x3", "3x2", "2x4-norepeat", "3x3-norepeat"],
        *["1x3-blacks", "2x3-blacks", "3x2-blacks", "2x4-norepeat-blacks", "3x3-norepeat-blacks"],
        *(
            pytest.param(board, marks=pytest.mark.slow)
            for board in ["3x3", "2x5", "4x2", "5x2", "4x4-norepeat"]
        ),
    ],
)
def test_matches_exhaustive_recursion(board, criterion, pool):
    result = find_optimal(board, criterion=criterion, pool=pool)
    assert figures(result) == optimum(result.game, criterion, pool == "all")
    assert result.minmax_proven
    assert result.verification.valid


@pytest.mark.slow
@pytest.mark.parametrize("board", ["3x4", "4x3"])
def test_matches_exhaustive_recursion_where_classes_are_counted(board):
    result = find_optimal(board, criterion="minimum", pool="consistent")
    assert figures(result) == optimum(result.game, "minimum", any_code=False)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "options", "expected"),
    [
        ("4x6", {"criterion": "minimum"}, (5626, 5, 3127 / 720)),
        ("4x6", {}, (5625, 6, 521 / 120)),
        ("4x7", {"jobs": 2}, (11228, 6, 3929 / 840)),
        ("4x6", {"pool": "consistent"}, (5660,)),
        ("3x6", {}, (854,)),
        ("4x4", {}, (905,)),
        ("4x5", {}, (2463,)),
        ("5x3", {}, (816,)),
        ("4x6-norepeat", {}, (1446,)),
        ("4x7-norepeat", {}, (3639,)),
        ("4x8-norepeat", {}, (7817,)),
    ],
)
def test_published_and_checked_figures(board, options, expected):
    assert figures(find_optimal(board, **options))[: len(expected)] == expected


@pytest.mark.slow
@pytest.mark.parametrize("balanced", [True, False])
def test_the_strategy_depends_on_neither_threads_nor_memory(balanced):
    goal = Goal(Game(4, 5), "average", minmax=balanced)
    forgetful = memo.make_memo(16)
    assert solve_board(goal) == solve_board(goal, jobs=3) == solve_board(goal, forgetful)


@pytest.mark.slow
def test_an_unbalanced_strategy_claims_no_proof():
    result = find_optimal("4x5", minmax=False)
    assert (result.total_guesses, result.minmax_proven) == (2463, False)


@pytest.mark.slow
def test_running_out_of_steps_gives_the_best_found(monkeypatch):
    fit = minmax.Balancer._fit

    def fit_loose_caps_only(self, slack):
        if slack[-1] < 200:
            raise minmax._OutOfStepsError
        return fit(self, slack)

    monkeypatch.setattr(minmax.Balancer, "_fit", fit_loose_caps_only)
    result = find_optimal("4x5")
    assert (result.total_guesses, result.minmax_proven) == (2463, False)
    assert result.minmax_average > 71 / 18


@pytest.mark.slow
def test_an_interrupted_search_resumes_with_less_to_do(tmp_path, monkeypatch):
    tried = []
    share = search.TreeSearch._share

    def counted(self, members, turns, branching, guesses, limit, improve):
        tried.append(len(guesses))
        return share(self, members, turns, branching, guesses, limit, improve)

    def interrupt(done, total):
        if len(tried) == 20:
            raise KeyboardInterrupt

    monkeypatch.setattr(search.TreeSearch, "_share", counted)
    whole, steps = find_optimal("4x6"), len(tried)
    tried.clear()
    with pytest.raises(KeyboardInterrupt):
        find_optimal("4x6", out=tmp_path, progress=interrupt)
    tried.clear()
    assert find_optimal("4x6", out=tmp_path).strategy == whole.strategy
    assert len(tried) <= steps - 15
    with pytest.raises(evomind.InputError, match="criterion was 'average', not 'minimum'"):
        find_optimal("4x6", criterion="minimum", out=tmp_path)


@pytest.mark.slow
def test_ctrl_c_ends_a_search_that_is_out_of_reach():
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    started = []

    def arm(done, total):
        if not started:
            started.append(True)
            timer.start()

    with pytest.raises(KeyboardInterrupt):
        find_optimal("8x3", force=True, jobs=2, progress=arm)
    assert not any(thread.name.startswith("ThreadPool") for thread in threading.enumerate())


def test_a_table_beyond_the_address_space_is_refused(monkeypatch):
    monkeypatch.setattr(reach.psutil, "RLIMIT_AS", 9, raising=False)
    monkeypatch.setattr(reach.psutil.Process, "rlimit", lambda *_: (4 * 10**9,) * 2, raising=False)
    with pytest.raises(evomind.InputError, match=r"cannot fit 10x3: .* takes 3\.5 GB"):
        find_optimal("10x3", force=True)


def test_running_out_of_memory_is_a_refusal(monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr(search, "make_tables", fail)
    with pytest.raises(evomind.InputError, match="the memory ran out"):
        find_optimal("2x2")


def test_a_stopped_search_leaves_nothing_in_the_memo():
    table = memo.make_memo(256)
    with search.TreeSearch(listed(Game(4, 4), "lex"), True, table, 1, print) as stopped:
        stopped._stop[0] = True
        stopped._split(table, 1, UNLIMITED, 13, IMPOSSIBLE)
    assert not table.any()


def test_a_damaged_checkpoint_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(optimal.zlib, "compress", lambda data, level: b"rubbish")
        find_optimal("2x2", out=tmp_path)
    with pytest.raises(evomind.InputError, match="damaged"):
        find_optimal("2x2", out=tmp_path)


@pytest.mark.parametrize(
    ("board", "options", "message"),
    [
        ("5x8", {}, "not known to finish.*--force"),
        ("4x6-blacks", {}, "not known to finish.*--width"),
        ("8x12", {"width": 2}, "cannot fit 8x12"),
        ("4x6", {"width": 0}, "width must be"),
        ("8x12", {"force": True}, "cannot fit 8x12"),
        ("4x6", {"criterion": "best"}, "unknown criterion 'best'"),
        ("4x6", {"pool": "some"}, "unknown pool 'some'"),
        ("4x6", {"jobs": 0}, "jobs must be"),
    ],
)
def test_refusals(board, options, message):
    with pytest.raises(evomind.InputError, match=message):
        find_optimal(board, **options)
