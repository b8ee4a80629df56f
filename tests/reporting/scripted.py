"""Kept runs whose every number is written down, so that no solver has to play."""

from dataclasses import dataclass

import numpy as np

from evomind.games.protocol import Generation
from evomind.lab.execution import execute
from evomind.lab.running.plans import ComparisonPlan
from evomind.lab.task import Chunk, Task

AWKWARD_LABELS = ["<b>", "$x_", "$\\frac{$", "=1+1", "_hidden|[a]"]


@dataclass(frozen=True)
class Scripted(Task):
    """Game i takes `guesses[i]` guesses (0: unsolved), and each turn's search `3 * i` generations.

    The best distance falls by one a generation and ends at `i`.
    """

    kind = "game"

    name: str
    guesses: tuple[int, ...] = (3, 4, 4)
    evolves: bool = True

    @property
    def label(self):
        return self.name

    @property
    def identity(self):
        return {"game": "4x6", "secrets": "3 listed"}

    def run(self, seed, purpose, indices, trace):
        guesses = np.array(self.guesses)[indices]
        text = np.full(len(indices), "1234", object)
        results = {
            "secret": text,
            "moves": text,
            "solved": guesses > 0,
            "guesses": np.where(guesses > 0, guesses, 9),
            "evaluations": 100 * (indices + 1) * self.evolves,
            "choice_scorings": 0 * indices,
            "seconds": 0.5 + indices,
        }
        rows = [
            (run, turn, step, 10 * (step + 1), 4 * run - step, 9 - step, 0.5, 0)
            for run in indices[(indices < trace) & self.evolves]
            for turn in range(2, self.guesses[run] + 1)
            for step in range(3 * run + 1)
        ]
        columns = map(np.array, zip(*rows, strict=True))
        return Chunk(results, dict(zip(["run", *Generation._fields], columns, strict=False)))


def keep(*tasks, out=None, trace=9, progress=None, name="4x6"):
    plan = ComparisonPlan(name, tasks, len(tasks[0].guesses), trace=trace)
    return execute([plan], command=["evomind", "bench"], out=out, progress=progress)
