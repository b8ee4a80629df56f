import math
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evomind
from evomind import Feedback, Game
from evomind.codebreaker.learned.chooser import Effort, LearnedChooser
from evomind.codebreaker.learned.costs import GRAIN, fitted_model
from evomind.codebreaker.learned.replies import costs_after_replies
from evomind.codebreaker.learned.shortlist import Shortlist
from evomind.codebreaker.learned.weighing import scale_for, weigh, with_repeats
from evomind.games.enumeration import all_codes
from evomind.games.scoring import outcome_of
from tests.naive import game as naive
from tests.strategies import codes, games


def classes(game, guess, candidates):
    by_outcome = defaultdict(list)
    for code in candidates:
        black, white = naive.score(code, guess)
        if black < game.pegs:
            by_outcome[outcome_of(Feedback(black, white * game.whites))].append(code)
    return by_outcome


def cost(game, guess, candidates, table):
    by_size, reach, by_feedback, _ = table
    sizes = {outcome: len(each) for outcome, each in classes(game, guess, candidates).items()}
    if len(candidates) in sizes.values():
        return math.inf
    return sum(
        2 * n - 1 + n * max(0, by_size[n] + reach[n] * by_feedback[outcome])
        for outcome, n in sizes.items()
    )


def genes(some):
    return np.array(some, np.uint8)


def choose(game, candidates, turn, effort):
    rng = np.random.default_rng(0)
    chooser = LearnedChooser(game, genes(candidates), turn, fitted_model(game.whites), rng)
    return chooser.choose(effort), chooser.scorings


@settings(max_examples=30)
@given(st.data(), games(), st.booleans())
def test_the_costs_before_and_after_replies_match_their_twins(data, game, whites):
    game = Game(game.pegs, game.colors, repeats=game.repeats, whites=whites)
    candidates = data.draw(st.lists(codes(game), min_size=1, max_size=20, unique=True))
    guesses = data.draw(st.lists(codes(game), min_size=1, max_size=3))
    now, later = (fitted_model(whites).table(game, turn, 20) for turn in (2, 3))
    scale, next_scale = (scale_for(game, len(candidates), table) for table in (now, later))
    listed = with_repeats(genes(candidates))
    weigh(genes(guesses), listed, scale)
    costs = (
        scale.costs[: len(guesses)],
        costs_after_replies(scale, len(guesses), listed, genes(guesses), next_scale)[0],
    )

    def after_reply(members):
        return len(members) + min(cost(game, reply, members, later) for reply in members + guesses)

    assert costs[0].tolist() == [cost(game, guess, candidates, now) for guess in guesses]
    assert costs[1].tolist() == [
        sum(map(after_reply, classes(game, guess, candidates).values())) for guess in guesses
    ]


@pytest.mark.parametrize("count", [255, 256, 510, 511, 1100])
def test_classes_are_counted_beyond_what_a_lane_holds(count):
    game = Game(4, 6)
    candidates = list(map(tuple, all_codes(game)[-count:].tolist()))
    guesses, table = (
        [(0, 0, 0, 0), (5, 5, 5, 5), (0, 1, 4, 5)],
        fitted_model(True).table(game, 2, count),
    )
    scale = scale_for(game, count, table)
    weigh(genes(guesses), with_repeats(genes(candidates)), scale)
    assert scale.costs[:3].tolist() == [cost(game, guess, candidates, table) for guess in guesses]


@pytest.mark.parametrize("board", ["1x2", "4x6", "2x26", "16x2", "16x26", "8x6-blacks"])
def test_a_class_costs_the_least_up_to_two_codes_and_more_with_every_code(board):
    game = Game.parse(board)
    for turn in (2, 5, 40):
        costs = fitted_model(game.whites).table(game, turn, 5000).listed * GRAIN
        assert (costs[:, :3] == [0, 1, 3]).all()
        assert (np.diff(costs[:, 2:]) >= 2).all()


@pytest.mark.parametrize("board", ["4x5", "4x6-norepeat", "4x4-blacks"])
def test_a_shortlist_holds_legal_guesses_that_split_differently_and_the_best_comes_first(board):
    game = Game.parse(board)
    everything = list(map(tuple, all_codes(game).tolist()))
    candidates = max(classes(game, everything[7], everything).values(), key=len)
    table = fitted_model(game.whites).table(game, 2, len(candidates))
    shortlist = Shortlist(
        8, with_repeats(genes(candidates)), scale_for(game, len(candidates), table)
    )
    shortlist.offer(genes(candidates[:3]))
    shortlist.evolve(1000, game.repeats, np.array([1], np.uint64))

    ranked = list(map(tuple, shortlist.ranked().tolist()))
    splits = [classes(game, guess, candidates).items() for guess in ranked]
    costs = [cost(game, guess, candidates, table) for guess in ranked]
    assert shortlist.scorings == 1003 * len(candidates)
    assert set(ranked) <= set(everything)
    assert (
        len({frozenset((key, len(each)) for key, each in split) for split in splits})
        == len(ranked)
        >= 4
    )
    assert costs == sorted(costs)
    assert costs[0] == min(cost(game, guess, candidates, table) for guess in everything)


@pytest.mark.parametrize("lookahead", [0, 10])
def test_a_probe_is_played_when_it_tells_more_and_only_if_probes_are_allowed(lookahead):
    game, candidates = Game(4, 9), [(0, 0, 0, color) for color in range(1, 9)]

    assert choose(game, candidates, 3, Effort(0, 12, lookahead))[0] in candidates
    guess, scorings = choose(game, candidates, 3, Effort(300, 12, lookahead))
    assert len(classes(game, guess, candidates)) >= 3
    assert scorings >= 300 * len(candidates)


def test_over_all_secrets_the_choice_comes_close_to_the_optimum():
    game, effort = Game(), Effort(600, 40, 1000)

    def total(candidates, turn):
        if len(candidates) <= 2:
            return 2 * len(candidates) - 1
        guess = (0, 0, 1, 2) if turn == 1 else choose(game, candidates, turn, effort)[0]
        left = classes(game, guess, candidates).values()
        return len(candidates) + sum(total(members, turn + 1) for members in left)

    # The proven optimum, and the total of the best published one-step rule (Gür, 2025).
    assert 5625 <= total(list(map(tuple, all_codes(game).tolist())), 1) < 5636


@pytest.mark.parametrize("board", ["1x9", "2x12", "12x2", "5x5-norepeat", "5x4-blacks", "6x7"])
@pytest.mark.parametrize("keys", ["lookahead=0", "shortlist=1", "probes=0"])
def test_games_are_won_without_repeating_a_guess(board, keys):
    record = evomind.solve(board, f"ga:preset=frugal,{keys}", seed=3)
    guesses = [turn.guess for turn in record.turns]
    assert record.solved
    assert len(set(guesses)) == len(guesses)
