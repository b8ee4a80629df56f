import math
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evomind import Feedback, Game
from evomind.codebreaker.choice import ChoiceRules, GuessChooser, Position
from evomind.codebreaker.lookahead import weigh_two_guesses
from evomind.codebreaker.probes import Prober
from evomind.codebreaker.splitting import class_costs, weigh_guesses
from evomind.games.scoring import encode, outcome_of
from tests.codebreaker.helpers import population_of
from tests.naive import game as naive
from tests.strategies import codes, games


def classes(guess, candidates):
    by_feedback = defaultdict(list)
    for code in set(candidates) - {guess}:
        by_feedback[naive.score(code, guess)].append(code)
    return by_feedback.values()


def cost(guess, candidates, by_size):
    return sum(by_size[len(members)] for members in classes(guess, candidates))


@settings(max_examples=30)
@given(st.data(), games(), st.sampled_from(["expected-guesses", "entropy", "most-parts"]))
def test_the_costs_of_one_and_two_guesses_match_their_twins(data, game, choice):
    candidates = data.draw(st.lists(codes(game), min_size=1, max_size=14, unique=True))
    probes = data.draw(st.lists(codes(game), min_size=1, max_size=3))
    by_size, win = class_costs(choice, 14), outcome_of(Feedback(game.pegs, 0))
    guesses = encode(np.array(probes + candidates, np.uint8), game.colors)
    encoded, costs = encode(np.array(candidates, np.uint8), game.colors), np.empty(len(probes))

    weigh_guesses(guesses, encoded, win, by_size, costs)
    assert costs == pytest.approx([cost(probe, candidates, by_size) for probe in probes])

    def after_reply(members):
        replies = (cost(reply, members, by_size) for reply in members + probes)
        return len(members) * by_size[1] + min(replies)

    weigh_two_guesses(guesses, encoded, win, by_size, costs)
    assert costs == pytest.approx([sum(map(after_reply, classes(p, candidates))) for p in probes])


def test_class_costs():
    assert class_costs("expected-guesses", 2) == pytest.approx([0, 1, 3])
    assert class_costs("entropy", 3)[3] == pytest.approx(3 * math.log(3))
    assert class_costs("expected-size", 3).tolist() == [0, 1, 4, 9]


@pytest.mark.parametrize("lookahead", [0, 10])
def test_a_probe_that_cannot_win_is_played_when_it_tells_more(lookahead):
    candidates = [(0, 0, 0, color) for color in range(1, 6)]

    def choose(probes):
        population = population_of(Game(), candidates)
        rules = ChoiceRules(probes=probes, lookahead=lookahead)
        chooser = GuessChooser(
            population.genes, rules, Position(Game(), 2, population.rng, Prober(Game()))
        )
        return chooser.choose(), chooser.scorings

    assert choose(0)[0] in candidates
    guess, scorings = choose(200)
    assert len(classes(guess, candidates)) >= 3
    assert scorings >= 200 * len(candidates)
