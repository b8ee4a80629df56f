"""Fit the network that estimates V, and write it to evomind/games/luck/value.json.

python experiments/luck_fit.py NAME FOLDER

NAME names the new V; kept runs record it, so new weights need a new name. FOLDER keeps the sample
games. The fit makes the adjusted guesses of each sample vary as little as it can, by damped
Gauss-Newton steps on the sum of the logarithms of the variances. Every fifth game is held out.
"""

import json
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from luck_games import FRUGAL, STRONG, Games, kept_games
from scipy import sparse

from evomind.core.arrays import Floats, Integers
from evomind.games.luck import value
from evomind.games.luck.rule import histories_of
from evomind.games.luck.splits import Splitter
from evomind.games.rules import Game

SEED = 20_261_225  # kept for this fit, so that V is independent of the games that it adjusts
#: Boards of every shape, so that V also suits those that it has never seen.
OTHER_BOARDS = [
    *("2x12", "3x5", "3x16", "4x10", "4x20", "5x5", "5x14", "6x4", "6x6", "8x3", "8x6", "10x2"),
    *("12x4", "4x10-norepeat", "5x12-norepeat", "7x7-norepeat", "7x10-norepeat"),
    *("4x6-blacks", "5x10-blacks", "8x6-blacks", "12x2-blacks", "4x10-norepeat-blacks"),
]
SAMPLES = [
    *((board, solver, 600) for board in ("4x6", "5x8", "6x9") for solver in ("ga", STRONG)),
    ("7x10", "ga", 200),
    ("7x10", STRONG, 600),
    ("8x12", STRONG, 300),
    *((board, FRUGAL, 200) for board in OTHER_BOARDS),
]
HIDDEN, STEPS, RIDGE = 14, 25, 10.0


class Design(NamedTuple):
    """The adjusted guesses of the games are `guesses - weights @ V(inputs)`."""

    inputs: Floats
    weights: sparse.csr_array
    guesses: Integers


def design_of(game: Game, games: Games) -> Design:
    splitter, inputs, weights, ends = Splitter(game), [], [], [0]
    for history in histories_of(game, *games):
        ends.append(ends[-1])
        for draw, outcome in splitter.draws(history):
            split = splitter.split(draw)
            inputs.append(split.inputs)
            weights.append((split.outcomes == outcome) - split.shares)
            ends[-1] += len(split.outcomes)
    distinct, columns = np.unique(np.concatenate(inputs), axis=0, return_inverse=True)
    matrix = sparse.csr_array((np.concatenate(weights), columns.ravel(), ends))
    return Design(distinct, matrix, games.guesses)


def unpack(flat: Floats, center: Floats, spread: Floats) -> value.Network:
    """The network on raw inputs, from parameters on standardized ones. The last input is 1."""
    layers = flat[:-HIDDEN].reshape(HIDDEN + 1, -1) / spread
    layers[:, -1] -= layers @ center
    return value.Network("", layers[0], layers[1:].T, flat[-HIDDEN:])


def slopes(design: Design, network: value.Network, center: Floats, spread: Floats) -> Floats:
    """How the luck of each game changes with each parameter."""
    gate = value.openness(design.inputs)[:, None]
    scaled = gate * (design.inputs - center) / spread
    active = np.tanh(design.inputs @ network.hidden)
    gains = network.output * (1 - active**2)
    blocks = [scaled, *(scaled * gain[:, None] for gain in gains.T), gate * active]
    return np.hstack([design.weights @ block for block in blocks])


def adjusted(design: Design, network: value.Network) -> Floats:
    return design.guesses - design.weights @ network(design.inputs)


def fit(designs: list[Design]) -> value.Network:
    inputs = np.concatenate([design.inputs for design in designs])
    center, spread = inputs.mean(0), np.maximum(inputs.std(0), 0.1)
    center[-1], spread[-1] = 0, 1
    flat = np.random.default_rng(SEED).normal(0, 0.15, (HIDDEN + 1) * len(center) + HIDDEN)
    flat[: len(center)] = flat[-HIDDEN:] = 0

    def loss(flat: Floats) -> float:
        network = unpack(flat, center, spread)
        logs = (len(d.guesses) * np.log(adjusted(d, network).var()) for d in designs)
        return float(sum(logs) + RIDGE * flat @ flat)

    damping, least = 100.0, loss(flat)
    for _ in range(STEPS):
        network = unpack(flat, center, spread)
        curvature, downhill = RIDGE * np.eye(len(flat)), -RIDGE * flat
        for design in designs:
            errors, jacobian = adjusted(design, network), slopes(design, network, center, spread)
            jacobian -= jacobian.mean(0)
            curvature += jacobian.T @ jacobian / errors.var()
            downhill += jacobian.T @ errors / errors.var()
        while damping < 1e9:
            trial = flat + np.linalg.solve(curvature + damping * np.eye(len(flat)), downhill)
            if (reached := loss(trial)) < least:
                flat, least, damping = trial, reached, damping / 3
                break
            damping *= 4
    return unpack(flat, center, spread)


def part(design: Design, held_out: bool) -> Design:
    chosen = (np.arange(len(design.guesses)) % 5 == 0) == held_out
    weights = design.weights[chosen]
    used = np.unique(weights.indices)
    return Design(design.inputs[used], weights[:, used], design.guesses[chosen])


def main() -> None:
    name, folder = sys.argv[1], Path(sys.argv[2])
    designs = []
    for board, solver, count in SAMPLES:
        game = Game.parse(board)
        designs.append(design_of(game, kept_games(folder, game, solver, SEED, count)))
    network = fit([part(design, held_out=False) for design in designs])
    weights = {key: np.round(getattr(network, key), 6).tolist() for key in network._fields[1:]}
    Path(value.__file__).with_suffix(".json").write_text(
        json.dumps({"name": name, **weights}) + "\n"
    )
    for (board, solver, _), design in zip(SAMPLES, designs, strict=True):
        fitted, held = (adjusted(part(design, out), network).var() for out in (False, True))
        plain = design.guesses.var()
        print(f"{board} {solver}: {plain / fitted:.0f} times, held out {plain / held:.0f}")


if __name__ == "__main__":
    main()
