"""Every run's front, with a row for each code."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from evomind.lab.csv_files import Entry
from evomind.lab.kinds.problem.fronts import read_codes
from evomind.spaces.spelling import write_genes


def front_rows(entries: Sequence[Entry]) -> Iterator[dict[str, Any]]:
    """A block for each run. The objectives are in the user's own directions."""
    kinds: list[Any] = [entry.series.declared for entry in entries]
    names = [f"objective_{n + 1}" for n in range(max(len(kind.signs) for kind in kinds))]
    for (part, series, *_), kind in zip(entries, kinds, strict=True):
        blocks = series.blocks("front", "front_genes")
        cells = (pair for block in blocks for pair in zip(*block.values(), strict=True))
        for run, (front, genes) in enumerate(cells):
            if len(points := front * kind.signs + 0.0):
                yield {
                    **{"part": part, "solver": series.label, "run": run},
                    **dict.fromkeys(names) | dict(zip(names, points.T, strict=False)),
                    "genes": np.array(list(map(write_genes, read_codes(genes))), object),
                }
