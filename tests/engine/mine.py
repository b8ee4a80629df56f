"""What a user might write, in a module that an import path can name."""

import numpy as np
from pydantic import Field

import evomind


class Climber(evomind.Algorithm):
    name = "climber"
    step: float = Field(0.3, gt=0, le=1, description="chance per gene of a new value")

    def evolve(self, search):
        population = search.evaluate(search.random(20))
        while True:
            yield population
            genes = np.repeat(population.genes[[population.fitness.argmin()]], 20, axis=0)
            changed = search.rng.random(genes.shape) < self.step
            search.record(changed=changed.mean())
            mixed = np.where(changed, search.random(20), genes)
            population = search.evaluate(search.random(20) if search.space.distinct else mixed)


def fading(search, start=0.4):
    return start / (1 + search.generation)


ones = evomind.Problem(sum, length=12, values=2, maximize=True, target=12)
