"""V: an estimate of the guesses that a class of codes still needs, from its traits.

One small network serves every board. experiments/luck_fit.py fits its weights.
"""

import functools
import json
import math
from importlib import resources
from typing import NamedTuple

import numpy as np

from evomind.core.arrays import Floats
from evomind.core.randomness import Purpose
from evomind.games.drawing import draw_secrets
from evomind.games.rules import Game
from evomind.games.scoring import encode, outcomes_against


class Network(NamedTuple):
    """A linear term plus one hidden layer, over a class's traits followed by the board's."""

    name: str
    linear: Floats
    hidden: Floats
    output: Floats

    def __call__(self, inputs: Floats) -> Floats:
        """V for each row of inputs."""
        learned = inputs @ self.linear + np.tanh(inputs @ self.hidden) @ self.output
        return 2 - inputs[:, 1] + openness(inputs) * learned


def openness(inputs: Floats) -> Floats:
    """How much of V is learned: none for one or two codes, which need 2 - 1 / size guesses."""
    return np.maximum(1 - 2 * inputs[:, 1], 0)


@functools.cache
def fitted_network() -> Network:
    """The network that evomind ships."""
    fields = json.loads(resources.files(__package__).joinpath("value.json").read_bytes())
    return Network(fields["name"], *(np.array(fields[key]) for key in Network._fields[1:]))


def board_traits(game: Game) -> Floats:
    """The guesses that a nat of information takes at the start, then the rules, and a 1."""
    codes = draw_secrets(game, 0, Purpose.BENCHMARK, np.arange(2048))
    bitsets = encode(codes, game.colors, game.whites)
    outcomes = [outcomes_against(guess, bitsets, game.colors, game.whites) for guess in codes[:32]]
    shares = np.unique(outcomes, return_counts=True)[1] / np.size(outcomes)
    nats = max(float(-shares @ np.log(shares)), 0.1)  # a board of one code tells nothing
    rules = math.log(game.pegs), math.log(game.colors), game.repeats, game.whites
    return np.array([1 / nats, *rules, 1])
