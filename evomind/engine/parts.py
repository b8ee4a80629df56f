"""Parts: the validated settings of an algorithm or an operator, with methods that kernels run."""

from collections.abc import Iterator
from typing import Any, ClassVar

from pydantic import ConfigDict

from evomind.core.members import KernelMethod
from evomind.core.settings import Settings
from evomind.core.structs import bind
from evomind.engine.driver import Driver
from evomind.engine.rates import Rate, UsersSchedule
from evomind.spaces.space import Space


class Part(Settings):
    """Its keys are its fields, and so are the parts that it holds.

    What runs is its `bound` form. There a rate is live, a choice is its place among the choices,
    and a key that is None is -1.
    """

    # A default such as "2..0.2" is a Rate too.
    model_config = ConfigDict(validate_default=True, ignored_types=(KernelMethod,))

    #: The `traits` of which a space must have one. Without any, it works in every space.
    fits: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def suits(cls, space: Space) -> bool:
        """Whether it can work on the genes of a space."""
        return not cls.fits or not space.traits.isdisjoint(cls.fits)

    def bound(self, search: Driver) -> Any:
        """This part as it runs in one search."""
        fields = {}
        for name, key in self.describe().items():
            value = getattr(self, name)
            if isinstance(value, Part):
                value = value.bound(search)
            elif isinstance(value, Rate):
                value = value.bound(search.space.length)
            elif key.choices:
                value = key.choices.index(value)
            if not isinstance(value, str):  # kernels read no text
                fields[name] = -1 if value is None else value
        return bind(self, fields | self.workspace(search.space.subject))

    def workspace(self, space: Space) -> dict[str, Any]:
        """Further fields of the bound form: numbers that follow from the space, and arrays."""
        return {}

    def check_space(self, space: Space) -> None:
        """Raise `InputError`, at once, if this part cannot work in `space`."""
        for part in self._parts():
            part.check_space(space)

    def users_code(self) -> Iterator[tuple[str, bool]]:
        """Each function of a user's in it, in words, and whether that is plain Python."""
        for part in self._parts():
            yield from part.users_code()
        for name, rate in vars(self).items():
            if isinstance(rate, UsersSchedule):
                yield f"the {name} schedule {rate}", True

    def _parts(self) -> Iterator["Part"]:
        return (value for value in vars(self).values() if isinstance(value, Part))
