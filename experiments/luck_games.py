"""Sample games for the two luck experiments, played once and then kept in a folder."""

import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from evomind.core.arrays import Genes, Integers
from evomind.core.randomness import Purpose, solver_rng
from evomind.games.drawing import draw_secrets
from evomind.games.referee import play_game
from evomind.games.rules import Game
from evomind.solvers import make_solver

STRONG, FRUGAL = "ga:preset=strong", "ga:preset=frugal"


class Games(NamedTuple):
    secrets: Genes
    moves: Genes
    guesses: Integers


def play(game: Game, solver: str, seed: int, count: int) -> tuple[Games, float]:
    """The first games of a benchmark, and the CPU seconds that each took."""
    player = make_solver(solver)
    secrets = draw_secrets(game, seed, Purpose.BENCHMARK, np.arange(count))
    records, clock = [], []
    for run, secret in enumerate(secrets.tolist()):
        rng = solver_rng(seed, Purpose.BENCHMARK, run)
        records.append(play_game(game, player, tuple(secret), rng))
        clock.append(time.process_time())
    guesses = np.array([record.guesses for record in records])
    moves = np.zeros((count, guesses.max(), game.pegs), np.uint8)
    for played, record in zip(moves, records, strict=True):
        played[: record.guesses] = [game.parse_code(turn.guess) for turn in record.turns]
    warm = np.diff(clock)[count // 5 :]  # the first games load the kernels
    return Games(secrets, moves, guesses), float(warm.mean())


def kept_games(folder: Path, game: Game, solver: str, seed: int, count: int) -> Games:
    """Like `play`, but from the folder if the games are there."""
    path = folder / f"{game.name}_{solver.rpartition('=')[2]}_{seed}_{count}.npz"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(path, **play(game, solver, seed, count)[0]._asdict())
    with np.load(path) as kept:
        return Games(*(kept[name] for name in Games._fields))
