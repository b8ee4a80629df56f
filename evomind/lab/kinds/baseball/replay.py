"""Playing kept runs again, for the very evaluation at which each improvement came.

A store keeps only totals, so the runs are played from their seed and checked against those.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from evomind.core.errors import InputError
from evomind.engine.population import Population
from evomind.lab.columns import Columns
from evomind.lab.kind import Draws, Progression
from evomind.lab.kinds.baseball.task import BaseballTask
from evomind.problems.baseball.settings import BaseballGA


def replay(
    settings: Mapping[str, Any], label: str, blocks: Iterable[Columns], draws: Draws
) -> Iterator[Progression]:
    """How each of the runs in `blocks` improved."""
    ga = BaseballGA(**settings)
    totals = [total for block in blocks for total in block["evaluations"].tolist()]
    runs = BaseballTask(ga).watch(*draws, np.arange(len(totals)))
    for total, populations in zip(totals, runs, strict=True):
        if (progression := _progression(ga, populations)).evaluations != total:
            raise InputError(
                f"this version of evomind plays {label} differently from the one that kept it; "
                "run it again into a new folder"
            )
        yield progression


def _progression(ga: BaseballGA, populations: Iterable[Population]) -> Progression:
    improvements, best, best_gene = [], -1, []
    for generation, population in enumerate(populations, 1):
        if -population.fitness.min() <= best:
            continue
        # Members are scored in order and elites cannot beat the best, so count back from the end.
        first = ga.evaluations(generation) - ga.population + 1
        genes, scores = population.genes.tolist(), (-population.fitness).astype(int).tolist()
        for evaluation, (gene, score) in enumerate(zip(genes, scores, strict=True), first):
            if score > best:
                best, best_gene = score, gene
                improvements.append((evaluation, score))
    return Progression(ga.evaluations(generation), improvements, best_gene)
