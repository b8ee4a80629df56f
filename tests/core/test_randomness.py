import numpy as np
import pytest
from scipy import stats

from evomind import Game, InputError
from evomind.core.randomness import Purpose, solver_rng
from evomind.games.drawing import draw_secrets


def test_a_secret_depends_on_seed_purpose_and_run_alone():
    game, runs = Game(12, 12), np.arange(50)
    secrets = draw_secrets(game, 3, Purpose.BENCHMARK, runs)
    assert (draw_secrets(game, 3, Purpose.BENCHMARK, runs[::-7]) == secrets[::-7]).all()
    others = [(4, Purpose.BENCHMARK), (3, Purpose.TUNING), (3, Purpose.RETEST)]
    everything = np.vstack([secrets, *(draw_secrets(game, *other, runs) for other in others)])
    assert len(np.unique(everything, axis=0)) == 200


@pytest.mark.parametrize("board", ["3x3", "3x4-norepeat"])
def test_secrets_are_uniform_over_the_legal_codes(board):
    game = Game.parse(board)
    secrets = draw_secrets(game, 0, Purpose.BENCHMARK, np.arange(3000))
    _, counts = np.unique(secrets, axis=0, return_counts=True)
    assert len(counts) == game.size
    assert stats.chisquare(counts).pvalue > 1e-4


@pytest.mark.parametrize("seed", [-1, 2**63, 0.5, None])
def test_bad_seeds(seed):
    with pytest.raises(InputError, match="seed"):
        solver_rng(seed, Purpose.BENCHMARK, 0)
