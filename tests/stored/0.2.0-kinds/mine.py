"""The user's code of the run in `own-code`."""

import evomind


def weighed(code):
    return sum(place * gene for place, gene in enumerate(code))


class Counting(evomind.Player):
    def __init__(self, game):
        self.codes = iter([(a, b) for a in range(game.colors) for b in range(game.colors)])

    def guess(self):
        return next(self.codes)

    def observe(self, guess, feedback):
        pass


class Counter(evomind.Solver):
    name = "counter"

    def start(self, game, rng):
        return Counting(game)
