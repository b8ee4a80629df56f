import numpy as np

from evomind.games.protocol import Player, Solver
from evomind.games.referee import play_game
from evomind.games.rules import Game


class _Recording(Player):
    recorded = ({"heat": 2.0}, {"heat": 1.0, "moved": 5.0})
    first_hits = (17,)

    def guess(self):
        return (0, 1)

    def observe(self, guess, feedback):
        raise AssertionError("the first guess wins")


class Recording(Solver):
    def start(self, game, rng):
        return _Recording()


def test_a_record_holds_what_the_player_recorded():
    record = play_game(Game(2, 2), Recording(), (0, 1), np.random.default_rng(0))
    assert record.first_hits == (17,)
    np.testing.assert_equal(record.curves, {"heat": (2, 1), "moved": (np.nan, 5)})
