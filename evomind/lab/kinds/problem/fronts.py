"""What runs on a problem with several objectives measure, and how their fronts are kept.

Kept objectives are all minimized. Without a reference point, a run keeps the history of its front,
and its hypervolume is worked out whenever it is compared.
"""

import functools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar

import numpy as np

from evomind.core.arrays import Floats
from evomind.core.randomness import Purpose
from evomind.lab.columns import Columns, count_rows
from evomind.lab.kind import Blocks, Files, Fitness, Measure, References
from evomind.lab.kinds.problem.kind import (
    Findings,
    ProblemKind,
    read_improvements,
    write_improvements,
)
from evomind.lab.storage.series import Series
from evomind.problems.hypervolume import MOST_EXACT, growth, hypervolume, reference_for
from evomind.spaces.spelling import read_genes, write_genes

_STEP = 0.02
_CHOSEN = "chosen reference"
_VOLUMES = ("hypervolume", "last_hypervolume", "improvements")


class FrontKind(ProblemKind):
    """Algorithms that look for the codes that no other beats in every objective."""

    shown: ClassVar[Mapping[str, str]] = {"mean_cache_hits": "cache hits"}
    pictures = ("pareto", "means", "targets", "curves")
    files = Files("tradeoffs.csv", "tradeoffs-convergence.csv", ("problem",))

    @property
    def measures(self) -> tuple[Measure, ...]:
        volume = Measure("hypervolume", maximize=True, solved_only=False, limits=(0, math.inf))
        both = [volume, replace(volume, name="last_hypervolume")]
        return tuple(
            each for one in super().measures for each in (both if one.is_quality else [one])
        )

    @property
    def fitness(self) -> Fitness:
        return Fitness("hypervolume", maximize=True, has_mean=False)

    @property
    def cases(self) -> Mapping[str, Any]:
        return {key: value for key, value in super().cases.items() if key != _CHOSEN}

    @property
    def signs(self) -> Floats:
        """For each objective, the factor between a kept value and the user's."""
        count = self.settings["definition"]["objectives"]
        return np.where(np.broadcast_to(self.settings["maximize"], count), -1.0, 1.0)

    @property
    def reference(self) -> tuple[float, ...]:
        """The point that the hypervolume is measured from, in the user's own directions."""
        return tuple(self.settings["definition"]["reference"] or self.settings.get(_CHOSEN, ()))

    @property
    def caveat(self) -> str:  # type: ignore[override]
        verb = "measured" if len(self.signs) <= MOST_EXACT else "estimated"
        origin = ", which was chosen just beyond all these fronts" * (_CHOSEN in self.settings)
        point = spelled_point(self.reference)
        return f"Hypervolume is {verb} from the reference point {point}{origin}."

    def together(self, series: tuple[Any, ...]) -> tuple[Any, ...]:
        if self.settings["definition"]["reference"]:
            return series
        fronts = (front for one in series for front in fronts_of(one))
        chosen = {_CHOSEN: (reference_for(fronts, len(self.signs)) * self.signs + 0.0).tolist()}
        measured = []
        for one in series:
            own: dict[str, Any] = {key.name: getattr(one, key.name) for key in fields(one)}
            own["settings"] = {**one.settings, **chosen}
            measured.append(_Measured(**own))
        return tuple(measured)

    def figures(self, common: Mapping[str, Any], blocks: Blocks) -> dict[str, Any]:
        leaders, feasible, nothing = [], 0, np.empty((0, len(self.signs)))
        for block in blocks("hypervolume", "front", "front_genes"):
            sizes = np.array(list(map(len, block["front"])))
            row = np.argmax(np.where(sizes, block["hypervolume"], -1))
            leaders.append([block[name][row] for name in ("hypervolume", "front", "front_genes")])
            feasible += int(np.count_nonzero(sizes))
        _, front, genes = max(leaders, key=lambda one: one[0], default=(0, nothing, nothing))
        return {
            "problem": self.subject,
            "reference": self.reference,
            "front": tuple(map(tuple, (front * self.signs + 0.0).tolist())),
            "front_genes": tuple(read_codes(genes)),
            "feasible": feasible,
            **self._calls(common["runs"], blocks),
        }

    def references(self, label: str) -> References:
        return {}

    def improvements(self, blocks: Blocks, seed: int, purpose: Purpose) -> Iterator[Columns]:
        for block in blocks("evaluations", "improvements"):
            yield {**block, "genes": np.full(count_rows(block), "", object)}


@dataclass(frozen=True)
class _Measured(Series):
    """Runs that were kept without a reference point, as measured from the chosen one."""

    def trace_blocks(self) -> Iterator[Columns]:
        for block in super().trace_blocks():
            best = np.empty(count_rows(block))
            for run in np.unique(block["run"]):
                rows, gains = block["run"] == run, self._volumes["improvements"][run]
                best[rows] = _volume_after(block["evaluations"][rows], str(gains))
            yield {**block, "best": best}

    def _stored(self, names: Sequence[str]) -> Iterator[tuple[int, Columns]]:
        wanted = [name for name in _VOLUMES if name in names or not names]
        for start, chunk in super()._stored(names):
            # Runs past those that are asked for may share a chunk with them.
            rows = np.arange(start, start + count_rows(chunk)).clip(max=self.runs - 1)
            yield start, {**chunk, **{name: self._volumes[name][rows] for name in wanted}}

    @functools.cached_property
    def _volumes(self) -> Columns:
        kind: Any = self.declared
        reference, names = kind.signs * kind.reference, ("front", "last_front", "front_history")
        found = [
            _volumes(front, last, history, reference)
            for block in self.blocks(*names)
            for front, last, history in zip(*block.values(), strict=True)
        ]
        columns = zip(_VOLUMES, zip(*found, strict=True), (float, float, object), strict=True)
        return {name: np.array(values, dtype) for name, values, dtype in columns}


def findings_of(record: Any, problem: Any) -> Findings:
    """The columns for a `FrontRecord`."""
    space, curves = problem.space, dict(record.curves)
    texts = {"front": record.front, "front_genes": record.genes}
    if len(record.genes) and isinstance(space.reported(record.genes[0]), dict):
        texts["front_genes"] = np.array([write_genes(space.reported(c)) for c in record.genes])
    if not problem.reference:
        texts |= {"last_front": record.last, "front_history": record.history}
        return {}, texts, curves
    reference = np.multiply(problem.signs, problem.reference)
    whole, last, gains = _volumes(record.front, record.last, record.history, reference)
    if curves:
        curves["best"] = _volume_after(curves["evaluations"], gains)
    return {"hypervolume": whole, "last_hypervolume": last}, texts | {"improvements": gains}, curves


def fronts_of(series: Series) -> Iterator[Floats]:
    """Each run's front."""
    return (front for block in series.blocks("front") for front in block["front"])


def read_codes(cell: np.ndarray) -> Iterable[Any]:
    """A cell of `front_genes`: a tuple for each code, or a dict of its named genes."""
    return map(read_genes if cell.dtype.kind == "U" else tuple, cell.tolist())


def spelled_point(point: Iterable[float]) -> str:
    """As in `(1, 0.5)`."""
    return f"({', '.join(f'{value:.12g}' for value in point)})"


def _volumes(
    front: Floats, last: Floats, history: Floats, reference: Floats
) -> tuple[float, float, str]:
    """The values of `_VOLUMES`. No earlier front counts for more than the final one."""
    whole, (counts, volumes) = hypervolume(front, reference), growth(history, reference)
    volumes = np.maximum.accumulate(np.minimum(np.append(volumes[:-1], whole), whole))
    # The last of every few percent of the evaluations is enough for a curve.
    counts, volumes = np.append(1, counts), np.append(0, volumes[: len(counts)])
    rows = np.flatnonzero(np.diff(np.log(counts) // _STEP, append=math.inf))
    rows = rows[np.diff(volumes[rows], prepend=-1) > 0]
    gains = list(zip(counts[rows].astype(int).tolist(), volumes[rows].tolist(), strict=True))
    return whole, hypervolume(last, reference), write_improvements(gains)


def _volume_after(evaluations: Any, improvements: str) -> Floats:
    counts, volumes = np.transpose(read_improvements(improvements))
    return np.asarray(volumes[np.searchsorted(counts, evaluations, "right") - 1])
