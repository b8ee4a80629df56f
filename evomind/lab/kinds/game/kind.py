"""What games measure."""

import functools
from typing import Any

from evomind.games.luck.rule import luck_rule
from evomind.games.protocol import Generation
from evomind.games.rules import Game
from evomind.lab.columns import Columns
from evomind.lab.kind import Fitness, Kind, Measure
from evomind.lab.kinds.game.spelling import read_games

ADJUSTED_GUESSES = "adjusted_guesses"
GUESSES = Measure("guesses", effort=True, adjusted=ADJUSTED_GUESSES)
EVALUATIONS = Measure("evaluations", solved_only=False, effort=True)
CHOICE_SCORINGS = Measure("choice_scorings", solved_only=False)
SECONDS = Measure("seconds", solved_only=False)
#: The mean over a game's turns that searched.
FIRST_HIT = Measure("first_hit", solved_only=False, spelled="evaluations to a consistent code")
DISTANCE = Fitness("distance", zero_means="consistent", by_turn=True)

# Scripts read these files by position, so these are fixed, and only an export has further columns.
_GAMES = ("solver", "game", "secret", "solved", "guesses", "evaluations", "seconds", "moves")
_CURVES = ("solver", "run", *Generation._fields[:7])
_UNIFORM_SECRETS = ("random", "all")


class GameKind(Kind):
    """Solvers that break codes."""

    heading = "Solvers on {}"
    run = "game"
    case = "secret"
    pictures = ("means", "cost", "guesses", "ecdf", "curves")
    runs_file, curves_file = "games.csv", "convergence.csv"
    late_columns = (FIRST_HIT.name,)

    @property
    def measures(self) -> tuple[Measure, ...]:
        return GUESSES, EVALUATIONS, SECONDS, CHOICE_SCORINGS, FIRST_HIT

    @property
    def subject(self) -> str:
        return str(self.settings["game"])

    @property
    def fitness(self) -> Fitness:
        return DISTANCE

    def keys(self, label: str) -> dict[str, Any]:
        return {"solver": label, "game": self.subject}

    def kept_header(self, *, curves: bool, parts: int, subjects: int) -> list[str]:
        header = [*_CURVES, *["game"] * (subjects > 1)] if curves else [*_GAMES]
        return header + ["part"] * (parts > 1)

    @property
    def adjustment(self) -> str | None:
        rule = luck_rule(self._game) if self.settings["secrets"] in _UNIFORM_SECRETS else None
        return rule.name if rule else None

    @property
    def why_no_adjustment(self) -> str | None:
        if self.settings["secrets"] not in _UNIFORM_SECRETS:
            return "the secrets were chosen, not drawn at random"
        return None if self.adjustment else f"the board {self.subject} is too large to remove luck"

    def is_fair_sample(self, runs: int) -> bool:
        return self.settings["secrets"] != "all" or runs == self._game.size

    def adjust(self, runs: Columns) -> Columns:
        if (rule := luck_rule(self._game)) is None:
            return {}
        secrets, moves = read_games(self._game, runs["secret"], runs["moves"], runs["guesses"])
        # Rounding errors must not pass for a difference between solvers that play alike.
        return {ADJUSTED_GUESSES: rule.adjust(secrets, moves, runs["guesses"]).round(12)}

    @functools.cached_property
    def _game(self) -> Game:
        return Game.parse(self.settings["game"], self.settings["symbols"])
