"""The GA's choice of guesses, played on the true consistent codes in place of a search for them.

All secrets then share one tree of positions, so that its mean needs no luck removed. On a large
board only a random part of the tree is visited, and the learned costs stand in for the rest.
`learn_costs.py` and `openers.py` are built on this.
"""

import functools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from evomind import Game
from evomind.codebreaker.choosing.chooser import ChoiceRules, Chooser
from evomind.codebreaker.choosing.costs import (
    LAST_TURN,
    CostModel,
    feedback_features,
    reach,
    size_features,
)
from evomind.core.arrays import Bytes, Floats, Genes, Integers
from evomind.games.enumeration import all_codes
from evomind.games.rules import Code
from evomind.games.scoring import encode, feedbacks_by_outcome, outcomes_against

CANDIDATES, KEPT_CODES = 4000, 30_000
SMALL_CLASS = 12  # smaller classes are quick to play, and are visited as often as these


class Position(NamedTuple):
    """The codes that fit some feedback, and how the next guess splits them."""

    turn: int  #: guesses played so far
    outcome: int  #: of the last guess
    size: int
    codes: Genes  #: all, or a sample of a large position, in random order
    chance: float  #: of being visited
    classes: Integers  #: their sizes, without the win


def outcomes_of(game: Game, guess: Code, codes: Genes) -> Bytes:
    return outcomes_against(
        guess, encode(codes, game.colors, game.whites), game.colors, game.whites
    )


def play(
    game: Game,
    opener: Code,
    model: CostModel,
    effort: ChoiceRules,
    games: int,
    rng: np.random.Generator,
    turns: float = math.inf,
) -> list[Position]:
    """About the positions that so many games would visit, each once, in their first `turns`.

    The whole board comes first.
    """
    win, chooser = len(feedbacks_by_outcome(game.pegs)) - 1, Chooser(game, effort, model)

    def visit(codes: Genes, turn: int, outcome: int, chance: float) -> Iterator[Position]:
        sample = codes[rng.choice(len(codes), min(len(codes), KEPT_CODES), replace=False)]
        guess = opener
        if turn:
            guess = chooser.choose(sample[:CANDIDATES], range(turn), rng)[0]
        outcomes = outcomes_of(game, guess, codes)
        classes = np.bincount(outcomes, minlength=win)[:win]
        yield Position(turn, outcome, len(codes), sample, chance, classes)
        due = rng.random()
        for result in np.flatnonzero(classes > 2) if turn + 1 < turns else ():
            onward = min(chance, games * max(classes[result], SMALL_CLASS) / game.size)
            if (due := due + onward / chance) >= 1:
                due -= 1
                yield from visit(codes[outcomes == result], turn + 1, result, onward)

    return list(visit(all_codes(game), 0, 0, 1.0))


def features(game: Game, turns: Integers, outcomes: Integers, sizes: Integers) -> Floats:
    """For each class, what the weights multiply to give the guesses beyond 2 * size - 1."""
    by_feedback = reach(sizes)[:, None] * _by_turn(game)[np.minimum(turns, LAST_TURN), outcomes]
    return sizes[:, None] * np.hstack((size_features(game, sizes), by_feedback))


@functools.cache
def _by_turn(game: Game) -> Floats:
    return np.array([feedback_features(game, max(1, turn)) for turn in range(LAST_TURN + 1)])


def equations(game: Game, positions: list[Position]) -> tuple[Floats, Floats, Floats]:
    """Each position's `own` and `next` features and a `rest`: own @ w = next @ w + rest, ideally.

    That is, a position costs one guess for each of its codes, plus the classes that are left.
    """
    rows = ((p.turn, p.outcome, p.size, p.classes) for p in positions)
    turns, outcomes, sizes, classes = map(np.array, zip(*rows, strict=True))
    parents, results = np.nonzero(classes > 2)
    children = features(game, turns[parents] + 1, results, classes[parents, results])
    onward = np.zeros((len(sizes), children.shape[1]))
    np.add.at(onward, parents, children)
    rest = np.maximum(2 * classes - 1, 0).sum(axis=1) - (sizes - 1)
    return features(game, turns, outcomes, sizes), onward, rest


def mean_guesses(game: Game, positions: list[Position], model: CostModel) -> tuple[float, float]:
    """The tree's mean and its standard error, which is zero if every position was visited.

    The model only decides how small the error is.
    """
    own, onward, rest = equations(game, positions)
    weights = np.concatenate((model.size_weights, model.feedback_weights))
    chances = np.array([position.chance for position in positions])
    surprises = (rest + (onward - own) @ weights) / chances
    total = 2 * game.size - 1 + own[0] @ weights + surprises.sum()
    return total / game.size, np.sqrt(surprises**2 @ (1 - chances)) / game.size
