"""Repair: redraw the pegs whose colors a single past feedback already rules out."""

import numpy as np

from evomind.codebreaker.fitness import Evidence
from evomind.core.arrays import Genes, Integers, Words
from evomind.core.jit import kernel_part
from evomind.core.randomness import random_below
from evomind.operators.mutation import write_value


def allowed_colors(evidence: Evidence) -> Integers:
    """For each peg, a bit for every color that no single turn excludes there."""
    game = evidence.game
    allowed = [(1 << game.colors) - 1] * game.pegs
    for guess, (black, white) in evidence.history:
        played = sum(1 << color for color in set(guess))
        # Played more often than there are blacks, these would earn a white in any other place.
        unspent = sum(1 << color for color in set(guess) if guess.count(color) > black)
        for peg, color in enumerate(guess):
            if black == 0:
                allowed[peg] &= ~(1 << color)
            if white == 0 and game.whites:
                allowed[peg] &= ~unspent | 1 << color
            if black + white == game.pegs:
                allowed[peg] &= played
    return np.array(allowed, np.int64)


@kernel_part
def redraw_excluded(
    genes: Genes, allowed: Integers, colors: int, repeats: bool, state: Words
) -> None:
    """Give each peg of an excluded color an allowed one. `allowed` is from `allowed_colors`."""
    for row in range(len(genes)):
        for peg in range(genes.shape[1]):
            # Contradictory feedback can leave a peg with no color at all.
            while not allowed[peg] >> int(genes[row, peg]) & 1 and allowed[peg]:
                write_value(genes, row, peg, random_below(state, colors), repeats)
