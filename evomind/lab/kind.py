"""What a kind of task measures, and the words and files in which its results are shown.

Statistics, tuning, tables, plots and exports work from this declaration alone. A new kind is a
`Task`, a `Kind`, and a line in `KINDS`.
"""

import math
import pkgutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple

from evomind.core.randomness import Purpose
from evomind.lab.columns import Columns

#: Import paths, so that a command loads only the kinds that it meets.
KINDS = {
    "game": "evomind.lab.kinds.game.kind:GameKind",
    "problem": "evomind.lab.kinds.problem.kind:ProblemKind",
    "front": "evomind.lab.kinds.problem.fronts:FrontKind",
    "baseball": "evomind.lab.kinds.baseball.kind:BaseballKind",
    "selection": "evomind.lab.kinds.selection.kind:SelectionKind",
}


@dataclass(frozen=True)
class Measure:
    """A column of numbers by which runs are compared. NaN means that a run has no such number."""

    name: str  #: the column's
    maximize: bool = False
    solved_only: bool = True  #: whether its mean leaves out the unsolved runs
    effort: bool = False  #: whether it counts what a run spends on its way to the solution
    adjusted: str | None = None  #: the column that holds the same with luck removed
    spelled: str | None = None  #: in sentences, if not the name with spaces
    #: What no run can pass. No interval reaches further.
    limits: tuple[float, float] = field(default=(-math.inf, math.inf), compare=False)
    #: A `share` is yes or no in each run. `statistics` derives the other two from a plain measure.
    form: Literal["plain", "share", "expected", "feasible"] = "plain"

    @property
    def key(self) -> str:
        """The name of this form of the measure."""
        derived = {"expected": f"expected_{self.name}", "feasible": "feasible"}
        return derived.get(self.form, self.name)

    @property
    def is_share(self) -> bool:
        """Whether its mean is a share of the runs."""
        return self.form in ("share", "feasible")

    @property
    def is_timing(self) -> bool:
        """Whether it depends on the machine, and not on the seed alone."""
        return self.name == "seconds"

    @property
    def is_quality(self) -> bool:
        """Whether it says how near a run came to its target."""
        return self.name in ("best", "hypervolume")

    @property
    def words(self) -> str:
        """The name in headers and sentences."""
        return self.spelled or self.name.replace("_", " ")

    def improves(self, difference: float) -> bool:
        """Whether a difference of this sign is for the better."""
        return difference > 0 if self.maximize else difference < 0


SECONDS = Measure("seconds", solved_only=False, limits=(0, math.inf))

#: Reads the named columns of some runs, a block at a time.
Blocks = Callable[..., Iterator[Columns]]
#: Figures from elsewhere, by measure and then by their header, such as `published` or `exact`.
References = Mapping[str, Mapping[str, tuple[float, ...]]]


@dataclass(frozen=True)
class Fitness:
    """What the convergence curves of a kind show."""

    name: str
    maximize: bool = False
    zero_means: str | None = None  #: if no fitness is below zero, what zero stands for
    by_turn: bool = False  #: whether a run holds a search for each turn, or is one search
    has_mean: bool = True  #: whether a population has a mean of it


@dataclass(frozen=True)
class Luck:
    """How the adjusted form of a measure comes about."""

    estimate: str | None = None  #: its name, or None if luck cannot be removed
    why_not: str | None = None
    #: How many runs it takes to favor no case, if the cases are not drawn at random.
    fewest_runs: int = 0
    #: Gives the adjusted columns of some runs, from their other columns.
    adjust: Callable[[Columns], Columns] = lambda _: {}


class Files(NamedTuple):
    """The CSV files of a kind."""

    runs: str  #: with a row per run
    curves: str  #: with a row per traced generation
    keys: tuple[str, ...] = ()  #: the settings that are columns too
    leading: tuple[tuple[str, ...], ...] = ()  #: the columns that each file begins with


class FitnessFunction(NamedTuple):
    """A fitness that stays the same during a run, as IOHprofiler names it."""

    number: int
    name: str
    dimension: int


class Kind:
    """The declaration for one task, made from the settings that a store keeps of it."""

    #: The nouns of tables and sentences.
    contender: ClassVar[str] = "solver"
    run: ClassVar[str] = "run"
    #: A sentence that every reader of these results needs.
    caveat: ClassVar[str | None] = None
    #: Whether the first measure is a merit, by which contenders are ranked across subjects.
    has_merit: ClassVar[bool] = True
    #: Those of the `figures` that the main table shows, with their headers.
    shown: ClassVar[Mapping[str, str]] = {}
    #: The groups of pictures that a comparison gets, by their names in the gallery.
    pictures: ClassVar[tuple[str, ...]] = ("means", "ecdf", "curves")
    files: ClassVar[Files] = Files("runs.csv", "runs-convergence.csv")

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self.settings = settings

    @property
    def measures(self) -> tuple[Measure, ...]:
        """The one that contenders are compared by comes first."""
        return ()

    @property
    def subject(self) -> str:
        """What was played, for a title."""
        return ""

    @property
    def cases(self) -> Mapping[str, Any]:
        """The settings that decide, with the seed, which case each run meets."""
        own = (self.contender.lower(), "symbols")
        return {key: value for key, value in self.settings.items() if key not in own}

    @property
    def sizes(self) -> Mapping[str, float]:
        """The numbers in which what was played may be larger or smaller, the likeliest first."""
        return {}

    @property
    def solvable(self) -> bool:
        """Whether a run has a goal. Without one, no run counts as solved, and none as failed."""
        return True

    @property
    def fitness(self) -> Fitness | None:
        """What the curves show, or None if nothing evolves."""
        return None

    @property
    def luck(self) -> Luck:
        """How the luck of a run is removed, if it has any."""
        return Luck()

    def measure(self, name: str) -> Measure:
        """The measure of this name. Any other column is minimized over the solved runs."""
        return next((each for each in self.measures if each.name == name), Measure(name))

    def figures(self, common: Mapping[str, Any], blocks: Blocks) -> dict[str, Any]:
        """What a result holds besides the `common` figures, which follow from the measures."""
        return {}

    def together(self, series: tuple[Any, ...]) -> tuple[Any, ...]:
        """The series of one comparison, with any measure that depends on all of them."""
        return series

    def references(self, label: str) -> References:
        """What others have published for this very contender, or what theory gives."""
        return {}

    @property
    def function(self) -> FitnessFunction | None:
        """The fitness function, if it is a fixed one."""
        return None

    def improvements(self, blocks: Blocks, seed: int, purpose: Purpose) -> Iterator[Columns]:
        """Blocks of each run's `evaluations`, best `genes` and `improvements` of the `function`."""
        return blocks("evaluations", "genes", "improvements")


def kind_named(name: str) -> type[Kind]:
    """The declaration of a kind. An unknown one declares nothing, but its columns can be read."""
    return pkgutil.resolve_name(KINDS[name]) if name in KINDS else Kind
