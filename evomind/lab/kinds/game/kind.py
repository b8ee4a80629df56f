"""What games measure."""

import functools
import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from evomind.games.luck.rule import Told, luck_rule
from evomind.games.luck.weighted import MAX_WEIGHTED_CODES, WeightedLuck
from evomind.games.protocol import Generation
from evomind.games.rules import Game
from evomind.lab.columns import Columns
from evomind.lab.kind import SECONDS, Blocks, Files, Fitness, Kind, Luck, Measure
from evomind.lab.kinds.game.spelling import read_games

ADJUSTED_GUESSES = "adjusted_guesses"
_COUNT = (0, math.inf)
GUESSES = Measure("guesses", effort=True, adjusted=ADJUSTED_GUESSES)
EVALUATIONS = Measure("evaluations", solved_only=False, effort=True, limits=_COUNT)
CHOICE_SCORINGS = Measure("choice_scorings", solved_only=False, limits=_COUNT)
#: The mean over a game's turns that searched.
FIRST_HIT = Measure(
    "first_hit", solved_only=False, spelled="evaluations to a consistent code", limits=_COUNT
)
DISTANCE = Fitness("distance", zero_means="consistent", by_turn=True)

_GAMES = ("solver", "game", "secret", "solved", "guesses", "evaluations", "seconds", "moves")
_CURVES = ("solver", "run", *Generation._fields[:7])
_UNIFORM_SECRETS = ("random", "all")


class GameKind(Kind):
    """Solvers that break codes."""

    run = "game"
    shown: ClassVar[Mapping[str, str]] = {
        "max_guesses": "worst",
        "worst_secret": "its secret",
        "first_unsolved": "first unsolved",
    }
    files = Files("games.csv", "convergence.csv", ("game",), (_GAMES, _CURVES))

    @property
    def measures(self) -> tuple[Measure, ...]:
        guesses = replace(GUESSES, limits=(1, self.settings.get("max_turns") or math.inf))
        if self.on_terminals:  # whose strategies count no work
            return (replace(guesses, adjusted=None),)
        return guesses, EVALUATIONS, CHOICE_SCORINGS, FIRST_HIT, SECONDS

    @property
    def on_terminals(self) -> bool:
        """Whether each game has words of its own, as in Fallout."""
        return self.settings.get("secrets") == "terminals"

    @property
    def pictures(self) -> tuple[str, ...]:  # type: ignore[override]
        usual = "means", "cost", "guesses", "ecdf", "curves"
        return ("means", "guesses") if self.on_terminals else usual

    @property
    def subject(self) -> str:
        return str(self.settings["game"])

    @property
    def sizes(self) -> Mapping[str, float]:
        return {"codes": float(self._size), "bits": math.log2(self._size)}

    @property
    def information_bound(self) -> float:
        """On a board, the guesses that it takes to tell the secret's bits, and else NaN."""
        if {"list", "rule"} & self.settings.keys():
            return math.nan
        game = self._game or Game.parse(self.subject)
        answers = (game.pegs + 1) * (game.pegs + 2) // 2 - 1 if game.whites else game.pegs + 1
        return math.log(game.size) / math.log(answers)

    @property
    def fitness(self) -> Fitness:
        return DISTANCE

    def figures(self, common: Mapping[str, Any], blocks: Blocks) -> dict[str, Any]:
        if self.on_terminals:
            return {"strategy": common["solver"], "worst_secret": None, "first_unsolved": None}
        games, longest = Counter[int](), -math.inf
        firsts: dict[int | None, str] = {}  # by the guesses that a secret took
        for block in blocks("secret", "solved", "guesses", "seconds"):
            taken = np.where(block["solved"], block["guesses"], 0)
            found = np.unique(taken, return_index=True, return_counts=True)
            for guesses, row, count in zip(*(each.tolist() for each in found), strict=True):
                games[guesses] += count
                firsts.setdefault(guesses, str(block["secret"][row]))
            longest = max(longest, float(block["seconds"].max()))
        del games[0]
        most, first_hit = max(games, default=None), common["mean_first_hit"]
        return {
            "game": self.subject,
            "total_guesses": sum(guesses * count for guesses, count in games.items()),
            "max_guesses": most,
            "worst_secret": firsts.get(most),
            "first_unsolved": firsts.get(0),
            "distribution": dict(sorted(games.items())),
            "max_seconds": longest if common["runs"] else math.nan,
            "mean_first_hit": None if math.isnan(first_hit) else first_hit,
        }

    @functools.cached_property
    def luck(self) -> Luck:
        if self.on_terminals:
            return Luck()
        if (secrets := self.settings["secrets"]) not in _UNIFORM_SECRETS:
            return Luck(why_not="the secrets were chosen, not drawn at random")
        fewest = self._size if secrets == "all" else 0
        if (game := self._game) and (rule := luck_rule(game)):
            return Luck(rule.name, None, fewest, functools.partial(without_luck, game))
        if not game and self._size <= MAX_WEIGHTED_CODES:  # its task works the luck out as it plays
            return Luck(WeightedLuck.name, None, fewest)
        return Luck(why_not=f"the board {self.subject} is too large to remove luck")

    @property
    def _size(self) -> int:
        return self._game.size if self._game else int(self.settings["size"])

    @functools.cached_property
    def _game(self) -> Game | None:
        """A plain game. Any other may need files or code that are gone."""
        settings = self.settings
        return None if "size" in settings else Game.parse(settings["game"], settings["symbols"])


def without_luck(game: Game, runs: Columns, told: Told | None = None) -> Columns:
    """The adjusted guesses of some games, where they can be worked out."""
    if (rule := luck_rule(game)) is None:
        return {}
    secrets, moves = read_games(game, runs["secret"], runs["moves"], runs["guesses"])
    # Rounding errors must not pass for a difference between solvers that play alike.
    return {ADJUSTED_GUESSES: rule.adjust(secrets, moves, runs["guesses"], told).round(12)}
