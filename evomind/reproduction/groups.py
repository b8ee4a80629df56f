"""The table of groups, and the call that recomputes them."""

import pkgutil
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from itertools import groupby

from evomind.core.errors import InputError
from evomind.core.parsing import parse_choice
from evomind.core.progress import Progress
from evomind.core.randomness import check_seed
from evomind.core.tabular import Row, Table, Tabular
from evomind.core.textfile import PathLike
from evomind.lab.running.workers import count_jobs
from evomind.reproduction.figures import Agreement, Context, Figure, Value

# Import paths, so that a run loads only the solvers that it measures.
GROUPS = {
    "scoring": "evomind.reproduction.scoring:FIGURES",
    "swaszek": "evomind.reproduction.swaszek:FIGURES",
    "knuth": "evomind.reproduction.knuth:FIGURES",
    "pressure": "evomind.reproduction.pressure:FIGURES",
    "berghman": "evomind.reproduction.berghman:FIGURES",
    "optimal": "evomind.reproduction.optimal:FIGURES",
    "fallout": "evomind.reproduction.fallout:FIGURES",
    "wordle": "evomind.reproduction.wordle:FIGURES",
    "pbo": "evomind.reproduction.pbo:FIGURES",
    "theory": "evomind.reproduction.theory:FIGURES",
}


@dataclass(frozen=True, slots=True)
class ReproducedFigure:
    """A published figure beside our measurement of it."""

    group: str
    figure: str
    source: str
    published: Value
    measured: Value
    verdict: Agreement
    note: str


@dataclass(frozen=True)
class Reproduction(Tabular):
    """The figures that were recomputed, and the slow ones left out, as `group: figure`."""

    rows: tuple[ReproducedFigure, ...]
    left_out: tuple[str, ...]

    @property
    def reproduced(self) -> bool:
        """Whether no figure differs."""
        return all(row.verdict != "differs" for row in self.rows)

    def _rows(self) -> list[Row]:
        return [asdict(row) for row in self.rows]

    @property
    def tables(self) -> list[Table]:
        """A table per group and source, with the notes below so that the rows stay short."""
        tables = []
        for (group, source), members in groupby(self.rows, lambda row: (row.group, row.source)):
            rows = list(members)
            notes = dict.fromkeys(row.note for row in rows if row.note)
            marks = {note: f"[{number}]" for number, note in enumerate(notes, 1)}
            cells = [
                [r.figure, str(r.published), str(r.measured), r.verdict, marks.get(r.note, "")]
                for r in rows
            ]
            headers = [group, "published", "measured", "verdict", ""]
            below = [f"{mark} {note}" for note, mark in marks.items()]
            tables.append(Table(f"From {source}:", headers, cells, (0, 3, 4), notes=below))
        return tables


def figures_of(group: str) -> list[Figure]:
    """Every figure of a group, the slow ones too."""
    return list(pkgutil.resolve_name(GROUPS[group]))


def reproduce(
    groups: str | Iterable[str] = (),
    *,
    slow: bool = False,
    seed: int = 0,
    answers: PathLike | None = None,
    allowed: PathLike | None = None,
    jobs: int | None = 1,
    progress: Progress | None = None,
) -> Reproduction:
    """Recompute published figures, and set each beside our own measurement.

    Args:
        groups: The names of the groups to recompute. By default, all of them.
        slow: Whether to include the figures that take minutes.
        seed: The seed of the sampled figures.
        answers: A file of the original Wordle's answers. The group `wordle` needs it.
        allowed: A file of its allowed words.
        jobs: How many cores to work on, or None for all.
        progress: Called with the figures done and the figures planned.

    Returns:
        A row with a verdict for each figure.

    Example:
        >>> evomind.reproduce("scoring").reproduced
        True
    """
    names = _group_names([groups] if isinstance(groups, str) else groups)
    context = Context(check_seed(seed), count_jobs(jobs), answers, allowed)
    names = names or [name for name in GROUPS if name != "wordle" or answers or allowed]
    if "wordle" in names:
        context.once(pkgutil.resolve_name("evomind.reproduction.wordle:original_game"))
    elif answers or allowed:
        raise InputError("--answers and --allowed serve the group wordle; name it, or drop them")
    figures = [(group, figure) for group in names for figure in figures_of(group)]
    wanted = [(group, figure) for group, figure in figures if slow or not figure.slow]
    rows: list[ReproducedFigure] = []
    for group, figure in wanted:
        if progress:
            progress(len(rows), len(wanted))
        rows.append(ReproducedFigure(group, figure.name, figure.source, *figure.check(context)))
    left_out = (f"{group}: {figure.name}" for group, figure in figures if figure.slow and not slow)
    return Reproduction(tuple(rows), tuple(left_out))


def _group_names(typed: Iterable[str]) -> list[str]:
    words = (word for text in typed for word in str(text).replace(",", " ").split())
    names = [parse_choice("group", word, GROUPS) for word in words]
    return list(dict.fromkeys(names))
