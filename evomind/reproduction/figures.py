"""A published figure, and how one without sampling error is compared with our measurement."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar, cast

from evomind.core.textfile import PathLike

Agreement = Literal["exact", "within-noise", "explained", "inconclusive", "differs"]
Value = int | float | str
Result = TypeVar("Result")


@dataclass(frozen=True)
class Context:
    """What a measurement is given: the user's options, and a memory for the length of one run."""

    seed: int = 0
    jobs: int = 1
    answers: PathLike | None = None
    allowed: PathLike | None = None
    _results: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    def once(self, work: Callable[..., Result], *arguments: Hashable) -> Result:
        """`work(self, *arguments)`, computed once for all the figures that share it."""
        if (work, arguments) not in self._results:
            self._results[work, arguments] = work(self, *arguments)
        return cast(Result, self._results[work, arguments])


class Finding(NamedTuple):
    """The outcome of one comparison."""

    published: Value
    measured: Value
    verdict: Agreement
    note: str


@dataclass(frozen=True)
class Figure(ABC):
    """A published figure.

    Where the source is known to be off, a figure has a `checked` value, computed independently
    from the source's rules, and a `note` with the reason. We must then match that value instead.
    """

    name: str
    source: str
    _: KW_ONLY
    note: str = ""
    slow: bool = False

    @abstractmethod
    def check(self, context: Context) -> Finding:
        """Measure the figure and judge it."""

    def _remarks(self, *details: str) -> str:
        return "; ".join(filter(None, (*details, self.note)))


@dataclass(frozen=True, kw_only=True)
class ExactFigure(Figure):
    """A figure without sampling error. A float is compared at the `decimals` that were printed."""

    published: Value
    measure: Callable[[Context], Value]
    decimals: int | None = None
    checked: Value | None = None

    def check(self, context: Context) -> Finding:
        measured = self.measure(context)
        if self.decimals is not None:
            measured = round(float(measured), self.decimals)
        if self.checked is None:
            verdict: Agreement = "exact" if measured == self.published else "differs"
            return Finding(self.published, measured, verdict, self.note)
        verdict = "explained" if measured == self.checked else "differs"
        return Finding(self.published, measured, verdict, self._remarks(f"checked: {self.checked}"))
