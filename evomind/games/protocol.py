"""What every solver is: settings that start a player for one game."""

import logging
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import field_validator

from evomind.core.errors import InputError, quote
from evomind.core.fingerprint import fingerprint
from evomind.core.import_paths import describe_function, why_unimportable
from evomind.core.parsing import naming
from evomind.core.settings import Key, Named, format_settings
from evomind.games.rules import Answer, Code, Game

#: The turns of a game so far.
History = Sequence[tuple[Code, Answer]]

_ALIAS = re.compile(r"[^=:,\x00-\x1f]{1,80}")

_log = logging.getLogger(__name__)


class Generation(NamedTuple):
    """One point of a convergence curve: the evolving population after one generation."""

    turn: int  #: the guess being searched for, from 1
    generation: int  #: within the turn; 0 is its first population
    evaluations: int  #: spent in this turn so far
    best: float
    mean: float
    diversity: float  #: the chance that two random individuals differ at a random peg
    candidates: int  #: distinct consistent codes held, those carried over from earlier turns too


class Player(ABC):
    """One game's codebreaker. It learns about the secret through `observe` alone."""

    #: Running totals over the game, for players that have a fitness or weigh guesses.
    evaluations: int = 0
    choice_scorings: int = 0
    #: The referee puts a list here when it wants convergence curves.
    trace: list[Generation] | None = None
    #: For each point of the trace, the values of any further curves.
    recorded: Sequence[Mapping[str, float]] = ()
    #: For each turn that searched, the evaluations until it met a consistent code.
    first_hits: Sequence[int] = ()

    @abstractmethod
    def guess(self) -> Code | None:
        """The next guess, or None to give up."""

    @abstractmethod
    def observe(self, guess: Code, feedback: Answer) -> None:
        """Take in the feedback on a guess that did not win. It need not be this player's own."""


class Solver(Named):
    """A strategy's settings. Subclasses declare a `name` and fields, and implement `start`.

    Example:
        >>> class Darts(evomind.Solver):
        ...     name = "darts"
        ...     throws: int = Field(300, ge=1, description="codes drawn per turn")
        ...
        ...     def start(self, game, rng):
        ...         return DartsPlayer(game, rng, self.throws)
    """

    @field_validator("opener", check_fields=False)
    @classmethod
    def _without_commas(cls, opener: object) -> object:
        """In a label, a comma would end the setting."""
        return opener.replace(",", " ") if isinstance(opener, str) else opener

    @abstractmethod
    def start(self, game: Game, rng: np.random.Generator) -> Player:
        """A player for one game, which draws all its randomness from `rng`."""

    def check(self, game: Game) -> None:
        """Raise `InputError`, at once, if these settings cannot play `game`."""

    @property
    def deterministic(self) -> bool:
        """Whether the same turns always lead to the same guess, whatever the seed."""
        return False

    @property
    def text(self) -> str:
        """What `--solver` takes: the label, or for a user's class its import path and keys."""
        if self._is_ours():
            return self.label
        keys = ", ".join(f"{key}={value!r}" for key, value in self.spelled().items())
        return f"{describe_function(type(self))}({keys})".removesuffix("()")

    @property
    def unrepeatable(self) -> str | None:
        """Why `text` would not rebuild this solver in another process, or None if it would."""
        return None if self._is_ours() else why_unimportable(type(self))

    @property
    def alias(self) -> str | None:
        """The short name that outputs show in place of the label, if it was given one."""
        return vars(self).get("_alias")

    def called(self, alias: str, keys: Mapping[str, object] | None = None) -> Self:
        """The same solver under a short name, which may be followed by some of its keys."""
        if not isinstance(alias, str) or not _ALIAS.fullmatch(alias.strip()):
            raise InputError(
                f"a solver's name is up to 80 printable characters without = : or a comma, "
                f"not {quote(alias)}"
            )
        shown = f"{alias.strip()}:{format_settings(keys or {})}".removesuffix(":")
        return self.model_copy(update={"_alias": shown})

    def found_at(self, path: str) -> Self:
        """This solver, knowing that the import path `path` leads to it."""
        return self

    def resolve(self, game: Game) -> dict[str, Any]:
        """Every setting as it applies on `game`, with those that follow from the board filled in.

        It holds all that decides how the solver plays, since a kept run is known by it.
        """
        return self.model_dump(mode="json")

    def check_problem(self, problem: Any) -> None:
        """Raise `InputError`, at once, if these settings cannot be run on a `Problem`."""
        raise InputError(
            f"{self.label} only breaks codes; on a problem, choose an algorithm such as ga"
        )

    def resolve_problem(self, problem: Any) -> dict[str, Any]:
        """Every setting as it applies on a `Problem`."""
        return self.model_dump(mode="json")

    def tunable_keys(self) -> Mapping[str, Key]:
        """All that `with_settings` can change."""
        return self.describe()

    def idle_keys(self, arena: Any) -> Mapping[str, str]:
        """The keys that nothing reads on a game or a problem, each with the reason."""
        return {}

    def notices(self, arena: Any) -> Iterator[str]:
        """What a user should know before this plays a game or a problem."""
        # Varying a key that nothing reads would seem to show that it is harmless.
        idle, changed = self.idle_keys(arena), self.changed()
        return (f"{key} has no effect {idle[key]}" for key in changed if key in idle)

    def warn(self, arena: Any) -> None:
        """Log the notices."""
        for notice in self.notices(arena):
            _log.warning("In %s, %s.", self.label, notice)

    def identity(self, arena: Any) -> dict[str, Any]:
        """What a kept run knows this solver by: its settings, and a digest of a user's class."""
        values = self.resolve(arena) if isinstance(arena, Game) else self.resolve_problem(arena)
        if self._is_ours():
            return values
        return {**values, "code digest": f"{type(self).__qualname__} {fingerprint(type(self))}"}

    def _is_ours(self) -> bool:
        return type(self).__module__.startswith("evomind.")


def parse_opener(game: Game, opener: str) -> Code:
    """A solver's `opener` setting as a code of `game`."""
    with naming("opener"):
        return game.parse_guess(opener)
