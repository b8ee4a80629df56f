"""The search of limited width."""

from collections import Counter

import numpy as np
import pytest

import evomind
from evomind.baselines.board import listed
from evomind.baselines.optimal import bounds, memo
from evomind.baselines.optimal.search import TreeSearch
from evomind.baselines.optimal.shortlist import shortlist
from evomind.baselines.optimal.solve import Goal, solve_board
from evomind.baselines.optimal.tables import UNLIMITED
from evomind.games.rules import Game
from evomind.lab.optimal import find_optimal
from tests.naive import game as naive
from tests.naive.baselines import score


@pytest.mark.parametrize("board", ["4x5", "4x4-blacks"])
def test_the_shortlist_holds_the_cheapest_partitions(board):
    game, width = Game.parse(board), 5
    codes = naive.all_codes(game)
    members = np.sort(np.random.default_rng(1).choice(game.size, 60, False)).astype(np.uint16)
    with TreeSearch(listed(game, "lex"), True, memo.make_memo(1), 1, print) as search:
        search.narrow(width)
        tables, scratch, guesses = search.tables, search._scratch, np.zeros(game.size, np.int64)
        bounds.bound_guesses(tables, scratch, members, UNLIMITED)
        kept = guesses[: shortlist(tables, scratch, members, 0, guesses)].tolist()
    splits = [
        frozenset(Counter(score(codes[code], guess, game.whites) for code in members).items())
        for guess in codes
    ]
    costs = {
        split: sum(tables.class_costs[size] for (black, _), size in split if black < game.pegs)
        for split in splits
    }
    chosen = {splits[guess] for guess in kept}
    assert sorted(map(costs.get, chosen)) == sorted(costs.values())[:width]
    if game.whites:
        assert kept == [guess for guess, split in enumerate(splits) if split in chosen]
    else:
        assert kept == sorted(map(splits.index, chosen))


@pytest.mark.slow
def test_a_wider_search_closes_in_on_the_optimum_and_claims_no_proof():
    results = [find_optimal("4x6", width=width) for width in (1, 4, 16)]
    totals = [result.total_guesses for result in results]
    assert totals[0] > totals[1] > totals[2] == 5625
    for result in results:
        assert result.verification.valid
        assert (result.proven, result.minmax_proven) == (False, False)
        assert 5300 < result.lower_bound == results[0].lower_bound <= 5625


@pytest.mark.parametrize("pool", ["all", "consistent"])
@pytest.mark.parametrize("criterion", ["average", "minimum"])
@pytest.mark.parametrize("board", ["1x1", "1x3", "4x3", "3x5-norepeat", "3x3-blacks"])
def test_the_widest_search_finds_the_optimum(board, criterion, pool):
    exact = find_optimal(board, criterion=criterion, pool=pool, minmax=False)
    wide = find_optimal(board, criterion=criterion, pool=pool, width=65_535)
    assert (exact.proven, exact.width, exact.lower_bound) == (True, None, None)
    assert (wide.total_guesses, wide.max_guesses) == (exact.total_guesses, exact.max_guesses)
    assert wide.lower_bound <= exact.total_guesses


@pytest.mark.slow
@pytest.mark.parametrize(("board", "width"), [("4x6", 4), ("3x4-blacks", 2)])
def test_the_strategy_depends_on_neither_threads_nor_memory(board, width):
    goal = Goal(Game.parse(board), "average", width=width)
    assert solve_board(goal) == solve_board(goal, jobs=3) == solve_board(goal, memo.make_memo(16))


@pytest.mark.slow
def test_a_proof_never_recalls_what_a_narrow_search_remembered():
    game, shared = Game(4, 6), memo.make_memo(1296)
    solve_board(Goal(game, "average", width=1), shared)
    exact = solve_board(Goal(game, "average", minmax=False), shared)
    assert evomind.verify_strategy(exact.strategy).total_guesses == 5625


@pytest.mark.slow
def test_a_checkpoint_resumes_at_its_own_width_only(tmp_path):
    calls = []

    def interrupt(done, total):
        calls.append(done)
        if len(calls) == 10:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        find_optimal("4x6", width=2, out=tmp_path, progress=interrupt)
    resumed, whole = find_optimal("4x6", width=2, out=tmp_path), find_optimal("4x6", width=2)
    assert (resumed.strategy, resumed.lower_bound) == (whole.strategy, whole.lower_bound)
    for other in (None, 3):
        with pytest.raises(evomind.InputError, match=f"width was 2, not {other}"):
            find_optimal("4x6", width=other, out=tmp_path)
