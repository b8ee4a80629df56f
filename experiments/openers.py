"""Openers judged by play, with the strong preset's choice on the true consistent codes.

python experiments/openers.py [BOARD ...]

A small board is played out for every secret, which leaves only the choice's own randomness, about
0.002 guesses. A larger one is played for two guesses, and the learned costs estimate the rest:
such figures compare openers, and are not means of play.
"""

import math
import sys

import numpy as np
from listed_play import mean_guesses, play

from evomind import Game
from evomind.codebreaker.choosing.chooser import ChoiceRules
from evomind.codebreaker.choosing.costs import fitted_model
from evomind.codebreaker.presets import PRESETS, spread_colors

BOARDS = ["4x6", "4x8", "5x8", "5x9", "6x9", "6x10", "7x10"]
LARGEST_PLAYED_OUT = 40_000


def main() -> None:
    for game in map(Game.parse, sys.argv[1:] or BOARDS):
        preset, model = PRESETS["strong"](game), fitted_model(game.whites)
        effort = ChoiceRules.pick(preset)
        turns, how = (math.inf, "played") if game.size <= LARGEST_PLAYED_OUT else (2, "estimated")
        ours = len(set(game.parse_code(preset["opener"])))
        for colors in range(max(1, ours - 1), min(ours + 1, game.pegs, game.colors) + 1):
            opener, rng = spread_colors(game.pegs, colors), np.random.default_rng(0)
            positions = play(game, opener, model, effort, game.size, rng, turns)
            mean, _ = mean_guesses(game, positions, model)
            mark = " (the preset's)" if colors == ours else ""
            print(f"{game.name} {game.format_code(opener)}: {mean:.3f} {how}{mark}", flush=True)


if __name__ == "__main__":
    main()
