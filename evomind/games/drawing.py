"""The random secrets of a seed."""

import numpy as np

from evomind.core.arrays import Genes, Integers
from evomind.core.randomness import Purpose, Role, draw_codes, stream_states
from evomind.games.rules import Code, Game


def draw_secrets(game: Game, seed: int, purpose: Purpose, runs: Integers) -> Genes:
    """The uniformly random secret of each run."""
    if game.lexicon:
        draws = stream_states(seed, purpose, Role.SECRET, runs) % np.uint64(game.size)
        return game.lexicon.secrets.take(draws.astype(np.int64), axis=0)
    return draw_codes(game.pegs, game.colors, game.repeats, seed, purpose, runs)


def draw_secret(game: Game, seed: int) -> Code:
    """The secret of a single game: the first of a benchmark with this seed."""
    return tuple(draw_secrets(game, seed, Purpose.BENCHMARK, np.arange(1))[0].tolist())
