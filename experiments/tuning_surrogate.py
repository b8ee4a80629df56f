"""A cheap stand-in for the default GA on 6x9, so that whole studies can be repeated by the hundred.

It is made from 9,000 real games: 30 at each of 300 settings. A Gaussian process through their means
gives each setting its true mean. A game is that mean plus the noise, and the luck, of a real game
with the same first feedback, so that all settings share the luck of the opener, as real ones do.
"""

import functools
import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import linalg, optimize
from scipy.spatial import distance

import evomind
from evomind.core.arrays import Floats, Integers
from evomind.core.randomness import Purpose
from evomind.core.settings import Key
from evomind.games.luck.rule import luck_rule
from evomind.lab.execution import execute
from evomind.lab.studies.plan import StudyPlan
from evomind.lab.studies.subject import Subject
from evomind.lab.task import Chunk, Task

GAME = evomind.Game(6, 9)
SPACE = {
    "population": "10:1000:log",
    "elitism": "0:0.5",
    "mutation": "0:0.5",
    "swap": "0:1",
    "inversion": "0:1",
}
START = {key: evomind.GeneticSolver().resolve(GAME)[key] for key in SPACE}
KEPT_GAMES = Path("runs/tuning-surrogate.json")
SETTINGS, GAMES = 300, 30


def real_games() -> list[dict[str, Any]]:
    """Random settings and their games, with the start as every twentieth. Played once, and kept."""
    if not KEPT_GAMES.exists():
        rng, played = np.random.default_rng(1), []
        for place in range(SETTINGS):
            population = int(np.exp(rng.uniform(np.log(10), np.log(1000))))
            rates = [round(rng.uniform(0, high), 3) for high in (0.5, 0.5, 1, 1)]
            params = dict(zip(SPACE, [population, *rates], strict=True)) if place % 20 else START
            solver = evomind.GeneticSolver(**params)
            games = (evomind.solve(GAME, solver, seed=1000 * place + k) for k in range(GAMES))
            moves = [[turn.guess for turn in game.turns] for game in games]
            played.append({"params": params, "moves": moves})
        KEPT_GAMES.parent.mkdir(exist_ok=True)
        KEPT_GAMES.write_text(json.dumps(played))
    return list(json.loads(KEPT_GAMES.read_text()))


def place_of(params: Mapping[str, Any]) -> Floats:
    """A setting as a point of the unit cube."""
    population, elitism, mutation, swap, inversion = ({**START, **params}[key] for key in SPACE)
    return np.array([np.log10(population / 10) / 2, 2 * elitism, 2 * mutation, swap, inversion])


class Surrogate:
    """The true mean of every setting, and games around it."""

    def __init__(self) -> None:
        played = real_games()
        games = [[GAME.parse_code(move) for move in game] for s in played for game in s["moves"]]
        plain = np.array(list(map(len, games)))
        moves = np.array([game + game[-1:] * (plain.max() - len(game)) for game in games], np.uint8)
        rule = luck_rule(GAME)
        assert rule
        adjusted = rule.adjust(moves[:, -1].copy(), moves, plain).reshape(SETTINGS, GAMES)
        means = adjusted.mean(axis=1)
        self._points = np.array([place_of(each["params"]) for each in played])
        self._spread = np.poly1d(np.polyfit(means, adjusted.std(axis=1, ddof=1), 1))
        self._fit(means, self._spread(means) ** 2 / GAMES)
        noise = ((adjusted - means[:, None]) / self._spread(means)[:, None]).ravel()
        self._noise = noise * np.sqrt(GAMES / (GAMES - 1))
        self._luck = plain - adjusted.ravel()
        feedback = [evomind.score(GAME, game[-1], game[0]) for game in games]
        self._openings = np.array([10 * black + white for black, white in feedback])
        self._by_opening = np.argsort(self._openings, kind="stable")

    def mean(self, params: Mapping[str, Any]) -> float:
        """The true mean guesses of a setting."""
        return float(self._level + (self._kernel(place_of(params)[None]) @ self._weights)[0])

    def games(self, params: Mapping[str, Any], seed: int, runs: int, adjust: bool) -> Floats:
        """The guesses in a setting's games, with a row for each purpose."""
        openings = np.random.default_rng(seed).choice(self._openings, (len(Purpose), runs))
        ordered = self._openings[self._by_opening]
        first, end = (np.searchsorted(ordered, openings, side) for side in ("left", "right"))
        salt = zlib.crc32(json.dumps(params, sort_keys=True).encode())
        real = self._by_opening[np.random.default_rng([seed, salt]).integers(first, end)]
        mean = self.mean(params)
        luck = 0 if adjust else self._luck[real]
        return np.asarray(mean + self._spread(mean) * self._noise[real] + luck)

    def _kernel(self, points: Floats) -> Floats:
        lengths, height = self._scales[:-1], self._scales[-1]
        distances = distance.cdist(points / lengths, self._points / lengths, "sqeuclidean")
        return np.asarray(height**2 * np.exp(-distances / 2))

    def _fit(self, means: Floats, noise: Floats) -> None:
        self._level = means.mean()

        def surprise(log_scales: Floats) -> float:
            self._scales = np.exp(log_scales)
            root = linalg.cho_factor(self._kernel(self._points) + np.diag(noise))
            self._weights = linalg.cho_solve(root, means - self._level)
            return float((means - self._level) @ self._weights + 2 * np.log(np.diag(root[0])).sum())

        bounds = [(-2, 3)] * len(SPACE) + [(-5, 0)]
        surprise(optimize.minimize(surprise, [0, -1, 0, 0, 0, -2.5], bounds=bounds).x)


@functools.cache
def surrogate() -> Surrogate:
    """The one stand-in."""
    return Surrogate()


@dataclass(frozen=True)
class DrawnGames(Task):
    """One setting's games on the stand-in, with a row for each purpose."""

    kind = "surrogate"
    label = "ga"
    params: Mapping[str, Any]
    guesses: Floats

    @property
    def identity(self) -> Mapping[str, Any]:
        return self.params

    def run(self, seed: int, purpose: Purpose, indices: Integers, trace: int) -> Chunk:
        return Chunk({"solved": indices >= 0, "guesses": self.guesses[purpose, indices]})


def study(
    runs: int, holdout: int, seed: int, *, race: bool = True, adjust: bool = True, placebos: int = 0
) -> evomind.Study:
    """A study of 40 trials by the real tuner. `placebos` are keys that only redraw the noise."""
    idle = {
        f"placebo{place}": Key(f"placebo{place}", float, 0.5, 0, 1) for place in range(placebos)
    }
    start = START | dict.fromkeys(idle, 0.5)

    def build(changes: Mapping[str, Any]) -> DrawnGames:
        params = {**start, **changes}
        return DrawnGames(params, surrogate().games(params, seed, max(runs, holdout), adjust))

    subject = Subject(
        build,
        start,
        {**evomind.GeneticSolver.describe(), **idle},
        SPACE | dict.fromkeys(idle, "0:1"),
        cost="guesses",
    )
    plan = StudyPlan(
        "surrogate",
        subject,
        objectives=["guesses"],
        trials=40,
        runs=runs,
        holdout=holdout,
        race=race,
        seed=seed,
    )
    return execute([plan], command=[]).studies[0]
