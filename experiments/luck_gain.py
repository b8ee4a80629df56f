"""What removing luck gains and costs, and whether its intervals are right.

python experiments/luck_gain.py gain [GAMES [BOARD ...]]   the games that it saves
python experiments/luck_gain.py time                       the added time, in under a minute
python experiments/luck_gain.py coverage                   95% intervals against exact means
"""

import resource
import sys
import time

import numpy as np
from luck_games import STRONG, Games, play
from scipy import stats

from evomind.baselines.tree import TreeSolver
from evomind.core.arrays import Floats
from evomind.games.enumeration import all_codes
from evomind.games.luck.rule import LuckRule
from evomind.games.rules import Game
from evomind.solvers import make_solver

SEED = 7
BOARDS = ["4x6", "5x8", "6x9", "7x10", "8x12"]
CENSUSES = [("4x6", "knuth"), ("4x6", "swaszek"), ("5x8", "entropy"), ("6x6", "entropy")]
SAMPLE_SIZES, SAMPLES = (10, 30, 100, 400), 10_000


def adjust(game: Game, games: Games) -> tuple[Floats, float]:
    """The adjusted guesses, and the CPU seconds a game that a warm process takes for them."""
    rule, warming = LuckRule(game), len(games.guesses) // 5
    first = rule.adjust(*(column[:warming] for column in games))
    started = time.process_time()
    rest = rule.adjust(*(column[warming:] for column in games))
    return np.concatenate((first, rest)), (time.process_time() - started) / len(rest)


def coverage(values: Floats, mean: float) -> str:
    """How often the t intervals of random samples of each size hold the mean."""
    rng, shares = np.random.default_rng(SEED), []
    for size in SAMPLE_SIZES:
        samples = rng.choice(values, (SAMPLES, size))
        margins = stats.t.ppf(0.975, size - 1) * stats.sem(samples, axis=1)
        shares.append(np.mean(abs(samples.mean(1) - mean) <= margins))
    return " ".join(f"{share:.1%}" for share in shares)


def print_gain(board: str, solver: str, count: int) -> None:
    game = Game.parse(board)
    games, playing = play(game, solver, SEED, count)
    adjusted, adjusting = adjust(game, games)
    again = np.random.default_rng(SEED).integers(count, size=(1000, count))
    low, high = np.quantile(games.guesses[again].var(1) / adjusted[again].var(1), (0.025, 0.975))
    print(
        f"{board} {solver}: {games.guesses.var() / adjusted.var():.0f} times fewer games "
        f"({low:.0f} to {high:.0f}); mean {games.guesses.mean():.3f}, adjusted "
        f"{adjusted.mean():.3f}; {adjusting * 1000:.2f} ms a game, {adjusting / playing:.0%} more; "
        f"resampled coverage {coverage(adjusted, adjusted.mean())}",
        flush=True,
    )


def print_coverage(board: str, name: str) -> None:
    game, solver = Game.parse(board), make_solver(name)
    assert isinstance(solver, TreeSolver)
    played = solver.tree(game).play(secrets := all_codes(game))
    adjusted = LuckRule(game).adjust(secrets, played.moves, played.guesses)
    exact = played.guesses.mean()
    print(
        f"{board} {name}: exact mean {exact:.6f}, adjusted off by {adjusted.mean() - exact:.0e}; "
        f"{played.guesses.var() / adjusted.var():.0f} times fewer games; at {SAMPLE_SIZES} games "
        f"plain covers {coverage(played.guesses, exact)}, adjusted {coverage(adjusted, exact)}",
        flush=True,
    )


def main() -> None:
    match sys.argv[1:]:
        case ["gain", *rest]:
            for board in rest[1:] or BOARDS:
                for solver in ("ga", STRONG):
                    print_gain(board, solver, int(rest[0]) if rest else 400)
        case ["time"]:
            for board, count in zip(BOARDS, (400, 300, 200, 100, 50), strict=True):
                print_gain(board, STRONG, count)
        case ["coverage"]:
            for board, name in CENSUSES:
                print_coverage(board, name)
        case _:
            sys.exit(__doc__)
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main()
