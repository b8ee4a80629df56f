import math
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evomind
from evomind import Feedback, Game
from evomind.codebreaker.choosing.chooser import ChoiceRules, Chooser
from evomind.codebreaker.choosing.costs import GRAIN, cost_table, fitted_model
from evomind.codebreaker.choosing.replies import costs_after_replies
from evomind.codebreaker.choosing.weighing import Scale, weigh, with_repeats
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
    by_size, reach, by_feedback = table.by_size, table.reach, table.by_feedback
    sizes = {outcome: len(each) for outcome, each in classes(game, guess, candidates).items()}
    if len(candidates) in sizes.values():
        return math.inf
    return sum(
        2 * n - 1 + n * max(0, by_size[n] + reach[n] * by_feedback[outcome])
        for outcome, n in sizes.items()
    )


def genes(some):
    return np.array(some, np.uint8)


def choose(game, candidates, turn, **keys):
    chooser = Chooser(game, ChoiceRules(**{"choice": "learned"} | keys))
    return chooser.choose(genes(candidates), range(turn - 1), np.random.default_rng(0))


def table_of(game, turn, largest, choice="learned"):
    return cost_table(
        fitted_model(game.whites) if choice == "learned" else choice, game, turn, largest
    )


CHOICES = ["learned", "expected-guesses", "entropy", "expected-size", "most-parts"]


@settings(max_examples=40)
@given(st.data(), games(), st.booleans(), st.sampled_from(CHOICES))
def test_the_costs_before_and_after_replies_match_their_twins(data, game, whites, choice):
    game = Game(game.pegs, game.colors, repeats=game.repeats, whites=whites)
    candidates = data.draw(st.lists(codes(game), min_size=1, max_size=20, unique=True))
    guesses = data.draw(st.lists(codes(game), min_size=1, max_size=3))
    now, later = (table_of(game, turn, 20, choice) for turn in (2, 3))
    listed = with_repeats(genes(candidates))
    scale, next_scale = (Scale(game).load(table, listed) for table in (now, later))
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
        table_of(game, 2, count),
    )
    scale = Scale(game).load(table, with_repeats(genes(candidates)))
    weigh(genes(guesses), scale.sample, scale)
    assert scale.costs[:3].tolist() == [cost(game, guess, candidates, table) for guess in guesses]


@pytest.mark.parametrize("board", ["1x2", "4x6", "2x26", "16x2", "16x26", "8x6-blacks"])
def test_a_class_costs_the_least_up_to_two_codes_and_more_with_every_code(board):
    game = Game.parse(board)
    for turn in (2, 5, 40):
        costs = table_of(game, turn, 5000).listed * GRAIN
        assert (costs[:, :3] == [0, 1, 3]).all()
        assert (np.diff(costs[:, 2:]) >= 2).all()


@pytest.mark.parametrize("board", ["4x5", "4x6-norepeat", "4x4-blacks"])
def test_a_shortlist_holds_legal_guesses_that_split_differently_and_the_best_comes_first(board):
    game = Game.parse(board)
    everything = list(map(tuple, all_codes(game).tolist()))
    candidates = max(classes(game, everything[7], everything).values(), key=len)
    table = table_of(game, 2, len(candidates))
    chooser = Chooser(game, ChoiceRules(choice="learned", shortlist=8, probes=1000))

    shortlist = chooser.shortlist(genes(candidates), 2, np.random.default_rng(1))
    ranked = list(map(tuple, shortlist.tolist()))
    splits = [classes(game, guess, candidates).items() for guess in ranked]
    costs = [cost(game, guess, candidates, table) for guess in ranked]
    assert set(ranked) <= set(everything)
    assert (
        len({frozenset((key, len(each)) for key, each in split) for split in splits})
        == len(ranked)
        >= 4
    )
    assert costs == sorted(costs)
    assert costs[0] == min(cost(game, guess, candidates, table) for guess in everything)


@pytest.mark.parametrize("choice", CHOICES)
@pytest.mark.parametrize("lookahead", [0, 10])
def test_a_probe_is_played_when_it_tells_more_and_only_if_probes_are_allowed(choice, lookahead):
    game, candidates = Game(4, 9), [(0, 0, 0, color) for color in range(1, 9)]
    keys = {"choice": choice, "lookahead": lookahead}

    assert choose(game, candidates, 3, **keys)[0] in candidates
    guess, scorings = choose(game, candidates, 3, probes=300, **keys)
    assert len(classes(game, guess, candidates)) >= 3
    assert scorings >= 308 * len(candidates)
    assert lookahead or scorings == 308 * len(candidates)


@pytest.mark.parametrize(
    ("choice", "costs"),
    [
        ("expected-guesses", [0, 1, 3, 5 + 0.38 * math.log(27 / 16)]),
        ("entropy", [0, 1, 2 + 128 * math.log(2), 3 + 192 * math.log(3)]),
        ("expected-size", [0, 1, 4, 9]),
        ("most-parts", [0, 1, 66, 131]),
    ],
)
def test_a_formula_depends_on_the_size_alone(choice, costs):
    for row in table_of(Game(), 2, 3, choice).listed[:, :4] * GRAIN:
        assert row == pytest.approx(costs, abs=1e-3)


@pytest.mark.parametrize("choice", CHOICES)
def test_of_guesses_that_split_alike_one_that_can_win_is_played(choice):
    game, candidates = Game(1, 9), [(1,), (4,), (7,)]
    assert choose(game, candidates, 2, choice=choice, probes=50, lookahead=9)[0] in candidates


def test_over_all_secrets_the_choice_comes_close_to_the_optimum():
    game, effort = Game(), {"probes": 600, "shortlist": 40, "lookahead": 1000}

    def total(candidates, turn):
        if len(candidates) <= 2:
            return 2 * len(candidates) - 1
        guess = (0, 0, 1, 2) if turn == 1 else choose(game, candidates, turn, **effort)[0]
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
