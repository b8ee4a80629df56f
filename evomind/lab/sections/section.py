"""One table of an experiment file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evomind.core.errors import InputError, quote, unknown, whole_number
from evomind.core.parsing import naming
from evomind.core.randomness import check_seed
from evomind.games.protocol import Solver
from evomind.games.rules import Game
from evomind.lab.grids import expand_grid
from evomind.lab.kinds.problem.benchmark import refuse_game_options
from evomind.lab.running.plans import DEFAULT_TRACE
from evomind.problems.problem import Problem
from evomind.solvers import make_problems, make_solvers

MAX_REPLICATIONS = 1000

#: Keys that every section has, and those of a section that plays games. The top may set both.
SHARED_KEYS = ("runs", "seed", "replications", "trace")
GAME_KEYS = ("games", "symbols", "answers", "allowed", "max_turns")
_COUNTS = (*SHARED_KEYS, "max_turns", "trials", "holdout")


@dataclass(frozen=True)
class Section:
    """One table of the file, with the values that it takes over from the top."""

    values: Mapping[str, Any]
    folder: Path

    def get(self, key: str, kind: type, default: Any) -> Any:
        value = self.values.get(key, default)
        if value is not default and not isinstance(value, kind):
            wanted = "a table" if kind is dict else "text in quotes"
            raise InputError(f"{key} must be {wanted}, not {quote(value)}")
        return value

    def texts(self, key: str, default: str) -> list[str]:
        texts = as_list(key, self.values.get(key, default))
        if wrong := [text for text in texts if not isinstance(text, str)]:
            raise InputError(f"{key} must hold text in quotes, not {quote(wrong[0])}")
        return texts

    def pick(self, *keys: str) -> dict[str, Any]:
        return {key: self.values[key] for key in keys if key in self.values}

    def solvers(self) -> list[Solver]:
        """The section's solvers: a list, or a table from short names to solvers."""
        if not isinstance(table := self.values.get("solvers"), dict):
            return make_solvers(self.texts("solvers", "ga"))
        if not table:
            raise InputError("the table is empty; give at least one solver")
        return make_solvers(table)

    def in_grid(self) -> tuple[list[Solver], list[Problem]]:
        """The solvers and the problems, each with every combination of the grid's values."""
        with naming("solvers"):
            solvers = self.solvers()
        grid, problems = self.get("grid", dict, {}), self.problems()
        with naming("grid"):
            return expand_grid(grid, solvers, problems)

    def problems(self) -> list[Problem]:
        """The problems that the section names, if any."""
        if "problems" not in self.values:
            return []
        with naming("problems"):
            return [one for text in self.texts("problems", "") for one in make_problems(text)]

    def games(self) -> list[Game]:
        """The games that the section names. It plays 4x6 if it names no game and no problem."""
        if "problems" in self.values and "games" not in self.values:
            refuse_game_options(**self.pick(*GAME_KEYS, "secrets"))
            return []
        symbols = self.values.get("symbols")
        if not isinstance(symbols, str | list | None):
            raise InputError(f"symbols must be text or a list of names, not {quote(symbols)}")
        lists = {
            key: self.folder / self.get(key, str, "") for key in self.pick("answers", "allowed")
        }
        with naming("games"):
            return [Game.parse(name, symbols, **lists) for name in self.texts("games", "4x6")]

    def cases(self, subjects: Mapping[Any, str]) -> Iterator[tuple[Any, dict[str, Any]]]:
        """Each subject in each replication, with the name, seed and trace of its plan."""
        first = check_seed(self.values.get("seed", 0))
        count = whole_number(
            "replications", self.values.get("replications", 1), 1, MAX_REPLICATIONS
        )
        title, trace = self.get("name", str, ""), self.values.get("trace", DEFAULT_TRACE)
        for subject, usual_name in subjects.items():
            words = [title, usual_name] if title and len(subjects) > 1 else [title or usual_name]
            for seed in range(first, first + count):
                name = ", ".join([*words, f"seed {seed}"] if count > 1 else words)
                yield subject, {"name": name, "seed": seed, "trace": trace}


def check_keys(table: Mapping[str, Any], known: tuple[str, ...]) -> None:
    """Refuse unknown keys, and counts in quotes."""
    for key, value in table.items():
        if key not in known:
            raise unknown("key", key, known)
        if key in _COUNTS and isinstance(value, str) and value.strip().isdecimal():
            raise InputError(f"{key} is a number, so drop the quotes around {quote(value)}")


def as_list(key: str, value: Any) -> list[Any]:
    """A list, for which one value may stand."""
    if value == []:
        raise InputError(f"{key} is empty; give at least one value")
    return value if isinstance(value, list) else [value]
