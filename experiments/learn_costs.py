"""Learns the class costs of `choice=learned` from play, and writes them into the package.

python experiments/learn_costs.py

Games are played under the `expected-guesses` formula, and give two kinds of equations. A position
costs what its guess and the classes left by that guess cost. And where one guess of a shortlist
costs more than another, it costs as much more after the best reply to each class. Least-squares
temporal-difference learning (Bradtke and Barto, 1996) finds the weights that fit them on average.

Only the second kind sets the weights of the feedback. Across positions, a feedback goes with
particular boards and guesses, and weights that are fitted to that play worse than none.
"""

import json
from pathlib import Path

import numpy as np
from listed_play import Position, equations, features, outcomes_of, play

from evomind import Game
from evomind.codebreaker.choosing import costs
from evomind.codebreaker.choosing.chooser import ChoiceRules, Chooser
from evomind.codebreaker.choosing.costs import CostModel, feedback_features
from evomind.codebreaker.presets import default_opener
from evomind.core.arrays import Floats, Genes
from evomind.games.scoring import feedbacks_by_outcome

BOARDS = {
    "whites": "4x6 4x10 5x8 5x12 6x6 6x9 7x10 8x5 10x4 5x9-norepeat",
    "blacks": "4x6-blacks 3x9-blacks 5x8-blacks 6x4-blacks 8x4-blacks 12x2-blacks "
    "5x8-norepeat-blacks",
}
GAMES, COMPARED_GAMES = 300, 90  # on each board
PLAY = ChoiceRules(probes=1200, shortlist=24, lookahead=1000)
REPLY = ChoiceRules(probes=400, shortlist=6, lookahead=0)
MOST_COMPARED_CODES, MOST_CODES_FOR_A_REPLY = 30_000, 500
SAY_OF_POSITIONS = 0.1  # against that of comparisons, which are what a choice rests on
RIDGE = 0.1  # how firmly the weights are held to those of the formula

#: `expected-guesses`: 0.38 (ln(n / 2) - (1 - 2 / n) ln 2) guesses a code, beyond the least.
FORMULA = CostModel(
    (0.38, 0, 0, 0, -0.38 * np.log(2), 0, 0), (0,) * feedback_features(Game(), 1).shape[1]
)
Equations = tuple[Floats, Floats, Floats]


def split(game: Game, guess: Genes, codes: Genes, turn: int) -> tuple[Floats, int]:
    """The features of all the classes that a guess leaves, and the least that they can cost."""
    win = len(feedbacks_by_outcome(game.pegs)) - 1
    sizes = np.bincount(outcomes_of(game, guess, codes), minlength=win)[:win]
    summed = features(game, np.full(win, turn), np.arange(win), sizes).sum(axis=0)
    return summed, np.maximum(2 * sizes - 1, 0).sum()


def compare(game: Game, position: Position, rng: np.random.Generator) -> Equations:
    """An equation for every third guess of the shortlist, less the mean of them all."""
    codes, turn, rows = position.codes[:MOST_COMPARED_CODES], position.turn + 1, []
    player, replier = Chooser(game, PLAY, FORMULA), Chooser(game, REPLY, FORMULA)
    for guess in player.shortlist(codes[:1500], turn, rng)[::3]:
        own, _ = split(game, guess, codes, turn)
        onward, rest, outcomes = np.zeros(len(own)), 0, outcomes_of(game, guess, codes)
        for outcome in np.flatnonzero(np.bincount(outcomes) > 2):
            members = codes[outcomes == outcome]
            reply, _ = replier.choose(members[:MOST_CODES_FOR_A_REPLY], range(turn), rng)
            summed, least = split(game, reply, members, turn + 1)
            onward, rest = onward + summed, rest + least - (len(members) - 1)
        rows.append((own, onward, rest))
    return tuple((part - part.mean(axis=0)) for part in map(np.array, zip(*rows, strict=True)))


def normal_form(own: Floats, onward: Floats, rest: Floats, codes: Floats) -> Floats:
    """The equations' matrix, with their right side as a last column."""
    # Per code, a larger position's cost is less a matter of chance, up to a point.
    trusted = own.T * np.minimum(codes, 1000) ** 0.8 / codes**2.0
    return trusted @ np.column_stack((own - onward, rest))


def learn(boards: str) -> CostModel:
    prior = np.concatenate((FORMULA.size_weights, FORMULA.feedback_weights))
    system, by_size = (
        RIDGE * np.column_stack((np.eye(len(prior)), prior)),
        len(FORMULA.size_weights),
    )
    rng = np.random.default_rng(0)
    for game in map(Game.parse, boards.split()):
        # The opener is left out: it was not chosen by these costs.
        _, *positions = play(game, default_opener(game), FORMULA, PLAY, GAMES, rng)
        sizes = np.array([position.size for position in positions])
        of_positions = normal_form(*equations(game, positions), sizes)
        system[:by_size] += SAY_OF_POSITIONS * of_positions[:by_size]
        for position in positions:
            wanted = COMPARED_GAMES * position.size / game.size
            if position.size >= 10 and rng.random() * position.chance < wanted:
                compared = compare(game, position, rng)
                system += normal_form(*compared, min(position.size, MOST_COMPARED_CODES))
        print(f"{game.board}: {len(positions)} positions", flush=True)
    weights = np.linalg.solve(system[:, :-1], system[:, -1]).round(3).tolist()
    return CostModel(tuple(weights[:by_size]), tuple(weights[by_size:]))


def main() -> None:
    models = {rules: vars(learn(boards)) for rules, boards in BOARDS.items()}
    Path(costs.__file__).with_suffix(".json").write_text(json.dumps(models, indent=1) + "\n")


if __name__ == "__main__":
    main()
