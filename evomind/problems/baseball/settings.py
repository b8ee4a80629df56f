"""The rules of the number-baseball GA as settings. Every default is the published rule."""

import math
import re
from collections.abc import Iterable
from typing import Any, Literal, Self, TypeVar

from pydantic import Field, field_validator, model_validator

from evomind.core.arrays import Integers
from evomind.core.errors import InputError, quote
from evomind.core.settings import Settings, format_settings, number
from evomind.games.rules import Game
from evomind.problems.baseball.problem import STRIKE, NumberBaseball
from evomind.problems.hidden import BuiltInProblem

BASE = 10
MIN_ELITES = 2  # a child needs two different parents
MAX_POPULATION = 1_000
MAX_GENERATIONS = 100_000
MAX_ATTEMPTS = 10_000
#: Enough to tell apart the pressures of the largest population.
PRESSURE_DECIMALS = 4

Count = TypeVar("Count", int, Integers)

_NUMBER = r"\s*([0-9]{1,9}(?:\.[0-9]{1,9})?)\s*"
_RATIO = re.compile(rf"{_NUMBER}(?:%\s*|/{_NUMBER})")


class PublishedRules(Settings):
    """How the published GA breeds."""

    population: int = Field(
        10, ge=MIN_ELITES + 1, le=MAX_POPULATION, description="genes in a generation"
    )
    pressure: float = Field(0.6, ge=0, le=1, description="share of a generation that is replaced")
    mutation: float = number(11 / 101, 0, 1, "chance that a child is mutated", span="0.02:1")
    parents: Literal["new-list", "elites", "old-list"] = Field(
        "new-list", description="new-list: the elites and the children accepted so far"
    )
    duplicates: Literal["drop", "keep"] = Field(
        "drop", description="what becomes of a child that the new list already holds"
    )
    crossover: Literal["avoid-repeats", "uniform", "one-point", "none"] = Field(
        "avoid-repeats", description="avoid-repeats: uniform, but switch parents on a repeat"
    )
    mutate_to: Literal["absent", "any"] = Field(
        "absent", description="digits that a mutation may write; absent: those the child lacks"
    )
    ties: Literal["oldest", "newest", "random"] = Field(
        "oldest", description="who ranks first among equal scores; oldest is a stable sort"
    )
    max_attempts: int = Field(
        1_000, ge=1, le=MAX_ATTEMPTS, description="tries for a new child before a run is stuck"
    )

    @field_validator("pressure", "mutation", mode="before")
    @classmethod
    def _read_ratio(cls, value: Any) -> Any:
        """Accept `60%` and `11/101` as well."""
        if isinstance(value, str) and re.fullmatch(r"0,[0-9]{1,9}", value):
            raise InputError(f"{quote(value)} has a decimal comma; write {value.replace(',', '.')}")
        if isinstance(value, str) and (ratio := _RATIO.fullmatch(value)):
            denominator = float(ratio[2] or 100)
            return float(ratio[1]) / denominator if denominator else value
        return value

    @model_validator(mode="after")
    def _check_pressure(self) -> Self:
        most = self.population - MIN_ELITES
        miss = abs(self.pressure - self.children / self.population)
        if self.children > most:
            problem = f"keeps fewer than {MIN_ELITES} elites"
        elif miss >= 10.0**-PRESSURE_DECIMALS:
            problem = "gives no whole number of children"
        elif self.children == 0:
            problem = "breeds no children"
        else:
            return self
        wanted = self.pressure * self.population
        nearest = sorted({min(max(1, near(wanted)), most) for near in (math.floor, math.ceil)})
        fixes = " or ".join(str(pressure_of(self.population, count)) for count in nearest)
        raise InputError(
            f"pressure {quote(self.pressure)} {problem} in a population of {self.population}; "
            f"the nearest that works is {fixes}"
        )

    @property
    def children(self) -> int:
        """How many genes each generation breeds."""
        return round(self.pressure * self.population)

    @property
    def elites(self) -> int:
        """How many genes each generation keeps."""
        return self.population - self.children


class BaseballGA(PublishedRules):
    """A small GA that evolves digit strings toward a goal which it may ask about every gene.

    These are the settings of `trace_baseball`, `sweep_pressure` and `tune_baseball`. On other
    problems, the same GA is the solver `baseball-ga`.

    Example:
        >>> evomind.BaseballGA(pressure=0.5).elites
        5
    """

    digits: int = Field(5, ge=1, le=BASE, description="digits in the goal and in a gene")
    scoring: Literal["source", "strike-ball"] = Field(
        "source", description=NumberBaseball.describe()["scoring"].description
    )
    max_generations: int = Field(
        10_000, ge=1, le=MAX_GENERATIONS, description="a run that needs more is unsolved"
    )

    @classmethod
    def key_order(cls) -> Iterable[str]:
        *rules, attempts = PublishedRules.model_fields
        return ["digits", *rules, "scoring", "max_generations", attempts]

    @property
    def game(self) -> Game:
        """The game whose secrets are this GA's goals."""
        return Game(self.digits, BASE, repeats=False, words=("strike", "ball"))

    @property
    def top_score(self) -> int:
        """The score of the goal itself."""
        return STRIKE * self.digits

    @property
    def label(self) -> str:
        """The pressure, and every other setting that differs from the published rule."""
        return format_settings({"pressure": self.pressure, **self.changed()})

    @property
    def problem(self) -> BuiltInProblem:
        """The problem that it runs on."""
        return BuiltInProblem(NumberBaseball(digits=self.digits, scoring=self.scoring))

    @property
    def solver_keys(self) -> dict[str, Any]:
        """The keys under which the solver `baseball-ga` runs in the same way."""
        rules = {key: getattr(self, key) for key in PublishedRules.model_fields}
        return rules | {"restart": False, "budget": self.evaluations(self.max_generations)}

    def evaluations(self, generations: Count) -> Count:
        """The genes scored against the goal by the end of a generation. Elites keep their score."""
        return self.population + self.children * (generations - 1)


def pressure_of(population: int, children: int) -> float:
    """The pressure that breeds this many children, in as few decimals as tell it apart."""
    return round(children / population, PRESSURE_DECIMALS)
