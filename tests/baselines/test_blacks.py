"""The baselines on boards that tell only the blacks."""

import numpy as np
import pytest

import evomind
from evomind.baselines.stored import BestKnown, Optimal
from evomind.baselines.strategy import Step, Strategy
from evomind.games.rules import Feedback, Game
from tests.naive import game as naive
from tests.naive.baselines import COSTS, best_guesses, score

CARD = """\
         -- X- XX
000 1 00 11 >001 00
001 2 01 10 -- 01
"""


def positions(step, possible):
    yield step.guess, possible
    for feedback, reply in step.replies.items():
        part = [code for code in possible if score(code, step.guess, False) == feedback]
        yield from positions(reply, part)


@pytest.mark.parametrize("rule", COSTS)
@pytest.mark.parametrize("board", ["3x4-blacks", "3x4-norepeat-blacks", "5x2-blacks"])
def test_every_one_step_choice_matches_the_naive_one(board, rule):
    game = Game.parse(board)
    codes, strategy = naive.all_codes(game), evomind.build_strategy(game, rule)
    for guess, possible in positions(strategy.root, codes):
        assert guess == best_guesses(rule, codes, possible, whites=False)[0]
    assert evomind.verify_strategy(strategy).valid


@pytest.mark.parametrize(
    "solver", ["swaszek", "swaszek-next", "swaszek-random", "knuth-random", "optimal"]
)
def test_the_other_baselines_find_every_secret(solver):
    game = Game.parse("3x3-blacks")
    for secret in naive.all_codes(game):
        assert evomind.solve(game, solver, secret=secret).solved


@pytest.mark.parametrize("solver", [Optimal(), BestKnown()])
@pytest.mark.parametrize("board", ["4x6-blacks", "4x10-norepeat-blacks", "5x8-blacks"])
def test_no_shipped_tree_is_played(board, solver):
    with pytest.raises(evomind.InputError, match=board):
        solver.start(Game.parse(board), np.random.default_rng(0))


def test_a_punch_card_has_no_columns_for_whites(tmp_path):
    evomind.write_strategy(evomind.build_strategy("2x2-blacks", "knuth"), tmp_path / "card")
    assert (tmp_path / "card").read_text() == CARD


@pytest.mark.parametrize("name", ["card.txt", "tree.yml"])
@pytest.mark.parametrize("board", ["3x3-blacks", "3x4-norepeat-blacks", "1x3-blacks", "2x1-blacks"])
def test_a_saved_strategy_is_played_on_its_board(tmp_path, board, name):
    strategy, file = evomind.build_strategy(board, "entropy"), tmp_path / name
    evomind.write_strategy(strategy, file)
    assert evomind.build_strategy(board, f"strategy:file={file}") == strategy
    assert evomind.verify_strategy(file).valid
    assert evomind.verify_strategy(file, game=board).valid


@pytest.mark.parametrize("name", ["card.txt", "tree.yml"])
@pytest.mark.parametrize(("own", "other"), [("3x3", "3x3-blacks"), ("3x3-blacks", "3x3")])
def test_a_file_is_not_played_under_the_other_rules(tmp_path, own, other, name):
    evomind.write_strategy(evomind.build_strategy(own, "knuth"), file := tmp_path / name)
    with pytest.raises(evomind.InputError, match=f"for {own}, not {other}"):
        evomind.solve(other, f"strategy:file={file}")
    if own == "3x3":
        with pytest.raises(evomind.InputError, match="whites, which 3x3-blacks does not tell"):
            evomind.verify_strategy(file, game=other)
    else:
        assert not evomind.verify_strategy(file, game=other).valid


def test_a_strategy_too_deep_for_a_file_is_refused(tmp_path):
    game, step = Game.parse("1x2-blacks"), Step((1,), {})
    for _ in range(99):
        step = Step((0,), {Feedback(0, 0): step})
    evomind.write_strategy(Strategy(game, step), file := tmp_path / "card.txt")
    with pytest.raises(evomind.InputError, match="up to 100 turns"):
        evomind.write_strategy(Strategy(game, Step((0,), {Feedback(0, 0): step})), file)
    assert evomind.verify_strategy(file).max_guesses == 100
