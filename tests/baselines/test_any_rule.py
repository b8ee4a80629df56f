"""Whole strategies in games with another rule, or a list of codes."""

import functools
import math
from collections import defaultdict

import pytest

import evomind
from evomind import Game, InputError
from tests.games.examples import (
    COMPILED,
    HARD,
    JOTTO,
    OFFICIAL,
    OTHERS,
    TRICKY,
    WORDLE,
    needs_official_lists,
)
from tests.naive.game import obeys_hard_mode, wordle_marks


def naive_total(secrets, words, hard, turns):
    @functools.cache
    def least(possible, pool, turns):
        best = math.inf
        for guess in pool if turns else ():
            classes = defaultdict(list)
            for secret in set(possible) - {guess}:
                classes[wordle_marks(secret, guess)].append(secret)
            if all(len(part) < len(possible) for part in classes.values()):
                total = len(possible)
                for marks, part in classes.items():
                    left = tuple(w for w in pool if not hard or obeys_hard_mode(w, guess, marks))
                    total += least(tuple(sorted(part)), left, turns - 1)
                best = min(best, total)
        return best

    return least(tuple(secrets), tuple(words), turns)


@pytest.mark.slow
@pytest.mark.parametrize("hard", [False, True])
@pytest.mark.parametrize("turns", [3, 4, 9])
@pytest.mark.parametrize("secrets", [TRICKY[::2], TRICKY[1::3] + OTHERS[:6]])
def test_the_optimal_total_is_the_naive_one(secrets, hard, turns):
    game = Game.of_words(secrets, OTHERS[:25], hard=hard)
    expected = naive_total(secrets, sorted({*secrets, *OTHERS[:25]}), hard, turns)
    if expected == math.inf:
        with pytest.raises(InputError, match=f"no strategy finds .* within {turns} guesses"):
            evomind.find_optimal(game, max_turns=turns)
    else:
        found = evomind.find_optimal(game, max_turns=turns)
        assert (found.total_guesses, found.verification.valid) == (expected, True)


@pytest.mark.parametrize("solver", ["knuth", "most-parts", "expected-size", "entropy"])
def test_mastermind_as_a_users_rule_plays_as_mastermind(solver):
    plain = Game(3, 4)
    own = Game(3, 4, rule=plain.rule.score)
    assert evomind.build_strategy(own, solver).root == evomind.build_strategy(plain, solver).root


@pytest.mark.slow
def test_mastermind_as_a_users_rule_has_the_same_optimum():
    own = Game(3, 4, rule=Game(3, 4).rule.score)
    assert evomind.find_optimal(own, force=True).total_guesses == 206
    assert evomind.find_optimal("3x4").total_guesses == 206


def test_an_opener_and_a_turn_limit_on_a_board():
    assert evomind.find_optimal("3x3", opener="111").strategy.root.guess == (0, 0, 0)
    assert evomind.find_optimal("3x3", opener="111").total_guesses > 73
    assert (
        evomind.find_optimal("4x6", opener="1123", max_turns=5, minmax=False).total_guesses == 5626
    )


def test_a_rule_that_tells_nothing_leaves_trying_each_code():
    assert evomind.find_optimal(Game(2, 5, rule=lambda *_: 0)).total_guesses == 25 * 26 // 2
    with pytest.raises(InputError, match="within 63 guesses"):
        evomind.find_optimal(Game(2, 9, rule=lambda *_: 0), width=2, criterion="minimum")


@pytest.mark.parametrize("game", [WORDLE, HARD, JOTTO, COMPILED], ids=lambda game: game.name)
def test_a_strategy_is_saved_as_a_list_of_games(tmp_path, game):
    found = evomind.find_optimal(game, width=3)
    evomind.write_strategy(found.strategy, file := tmp_path / "tree.txt")
    assert evomind.verify_strategy(file, game=game) == found.verification
    assert evomind.solve(game, f"strategy:file={file}").solved
    file.write_text("\n".join(file.read_text().splitlines()[1:]))
    assert not evomind.verify_strategy(file, game=game).valid


def test_a_normal_strategy_fails_in_hard_mode(tmp_path):
    evomind.write_strategy(evomind.build_strategy(WORDLE, "entropy"), file := tmp_path / "tree.txt")
    assert "does not allow" in evomind.verify_strategy(file, game=HARD).failure


@needs_official_lists
@pytest.mark.slow
def test_the_published_figures_of_wordle():
    figures = evomind.reproduce("wordle", **OFFICIAL).rows
    assert [row.verdict for row in figures] == ["exact"] * 10
