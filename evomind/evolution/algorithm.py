"""What every algorithm is: validated settings and a generator of generations."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, Self

from pydantic import ConfigDict

from evomind.core.import_paths import Function
from evomind.core.settings import Key, Named, number
from evomind.evolution.population import Population
from evomind.evolution.rates import Schedule, UsersSchedule
from evomind.evolution.search import Search
from evomind.evolution.space import MAX_POPULATION, Space

MAX_EVALUATIONS = 10_000_000_000
MAX_GENERATIONS = 1_000_000


def individuals(default: int, description: str, *, least: int = 1, span: str = "1:300:log") -> Any:
    """Declare a key that counts individuals."""
    return number(default, least, MAX_POPULATION, description, span=span)


class Heuristic(Named):
    """An algorithm apart from what it is run on. `evomind.Algorithm` adds the keys of a game."""

    model_config = ConfigDict(validate_default=True)  # a default such as "2..0.2" is a Rate too

    budget: int | None = number(None, 1, MAX_EVALUATIONS, "evaluations per turn, or per run")
    stagnation: int | None = number(
        None, 0, MAX_GENERATIONS, "generations without progress before a restart; 0 for never"
    )

    @abstractmethod
    def evolve(self, search: Search) -> Iterator[Population]:
        """Yield one evaluated population for each generation, for as long as the search asks."""

    def defaults(self, space: Space) -> dict[str, Any]:
        """Values for the keys that are left at None because they follow from the space."""
        return {}

    def check_space(self, space: Space) -> None:
        """Raise `InputError`, at once, if these settled keys cannot work in `space`."""
        space.check_population(self.size)

    def idle(self) -> Mapping[str, str]:
        """The settled keys that nothing reads, each with the reason."""
        return {}

    def doubts(self, space: Space) -> Iterator[str]:
        """Ways in which these settled keys work, but hardly as their user meant them to."""
        return iter(())

    @property
    def size(self) -> int:
        """The most codes that one population holds, as far as the keys tell."""
        return 1

    @property
    def trusted(self) -> bool:
        """Whether `evolve` is ours, and so hands in nothing but legal codes."""
        return type(self).__module__.startswith("evomind.")

    @property
    def built_in(self) -> bool:
        """Whether no code of a user's takes part."""
        return self.trusted and not self.users_functions()

    def users_functions(self) -> dict[str, Function]:
        """The operators and schedules that are not ours, by key."""
        rates = vars(self).items()
        return {key: rate.function for key, rate in rates if type(rate) is UsersSchedule}

    def settled(self, values: Mapping[str, Any]) -> Self:
        """A copy in which `values` fill the keys that are None."""
        keys = [key for key in self.describe() if getattr(self, key) is None and key in values]
        filled = self._rebuilt({key: values[key] for key in keys} | self.changed())
        return self.model_copy(update={key: getattr(filled, key) for key in keys})

    def inner_keys(self) -> dict[str, Key]:
        """The parameters of schedules and of users' operators, as `key.parameter`."""
        return {
            inner.name: inner
            for name, key in self.describe().items()
            if isinstance(rate := getattr(self, name), Schedule)
            for inner in rate.parameters(key)
        }

    def with_inner(self, key: str, parameters: Mapping[str, Any]) -> Self:
        """A copy in which the schedule or the operator under `key` has other parameters."""
        return self.with_settings(**{key: getattr(self, key).with_parameters(parameters)})
