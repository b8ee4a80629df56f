"""What every algorithm is: validated settings, operators, and a generator of generations."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar

from pydantic import Field, PlainValidator

from evomind.algorithms.starting import read_starting_codes
from evomind.core.errors import InputError
from evomind.core.settings import Settings, number
from evomind.engine.driver import Driver
from evomind.engine.parts import Part
from evomind.engine.population import Population
from evomind.spaces.space import MAX_POPULATION, Space

MAX_EVALUATIONS = 10_000_000_000
MAX_GENERATIONS = 1_000_000


def individuals(default: int, description: str, *, least: int = 1, span: str = "1:300:log") -> Any:
    """Declare a key that counts individuals."""
    return number(default, least, MAX_POPULATION, description, span=span)


class Limits(Settings):
    """The keys of the driver, which every algorithm has."""

    budget: int | None = number(None, 1, MAX_EVALUATIONS, "evaluations per turn, or per run")
    stagnation: int | None = number(
        None, 0, MAX_GENERATIONS, "generations without progress before a restart; 0 for never"
    )
    start_from: Annotated[str, PlainValidator(read_starting_codes)] | None = Field(
        None, description="on a problem, codes to begin each run with, or a file of them"
    )


class Heuristic(Part):
    """An algorithm apart from what it is run on. `evomind.Algorithm` holds one, and spells it.

    A field that holds an operator is a slot. If its type is a kind of operator, such as
    `Selection`, the key of the same name chooses among the catalog's.
    """

    name: ClassVar[str]
    #: Whether `evolve` gets the driver itself, since it hands in nothing but legal codes.
    trusted: ClassVar[bool] = True
    #: Whether it can run on a problem with several objectives.
    multi_objective: ClassVar[bool] = False

    @abstractmethod
    def evolve(self, search: Driver) -> Iterator[Population]:
        """Yield one evaluated population for each generation, for as long as the search asks."""

    @classmethod
    def defaults(cls, space: Space) -> dict[str, Any]:
        """Values for keys that follow from the space, or differ from their operator's default."""
        return {}

    def check_space(self, space: Space) -> None:
        if not self.suits(space):
            other = "de" if "real" in space.traits else "ga"
            raise InputError(f"{self.name} does not fit the genes of {space}; use {other}")
        space.check_population(self.size)
        super().check_space(space)

    def idle(self) -> Mapping[str, str]:
        """Those of its own keys that nothing reads, each with the reason."""
        return {}

    def notices(self, limits: Limits) -> Iterator[str]:
        """Ways in which these keys work, but hardly as their user meant them to."""
        return iter(())

    @property
    def first_size(self) -> int:
        """The codes in its first generation."""
        return getattr(self, "population", 1)

    @property
    def size(self) -> int:
        """The most codes that one population holds, as far as the keys tell."""
        return getattr(self, "population", 1)
