"""A constraint: pack the items of most worth that stay within a weight."""

import numpy as np

import evomind

WEIGHTS, WORTHS = np.random.default_rng(1).integers(1, 30, (2, 24))
CAPACITY = 100


def worth(packed):
    return WORTHS @ packed


def overweight(packed):
    return WEIGHTS @ packed - CAPACITY  # feasible where this is at most 0


knapsack = evomind.Problem(worth, length=24, maximize=True, constraints=overweight, name="knapsack")
results = evomind.benchmark(knapsack, ["ga:patience=2000", "annealing:patience=2000"], runs=5)
print(results)
print("items:", np.flatnonzero(results[0].best_genes), "weight:", WEIGHTS @ results[0].best_genes)
