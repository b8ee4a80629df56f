"""Rastrigin's function in ten dimensions, which has a local optimum at every whole point."""

import numpy as np

import evomind


@evomind.compiled
def rastrigin(x):
    return np.sum(x * x + 10 * (1 - np.cos(2 * np.pi * x)))


problem = evomind.Problem(rastrigin, space=evomind.Reals(-5.12, 5.12, length=10), target=1e-8)
results = evomind.benchmark(problem, ["ga", "de", "de:crossover=0.1"], runs=10)
print(results)
