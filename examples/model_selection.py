"""Choosing a regression model. Each score comes from random folds, so it is noisy."""

import numpy as np
from numpy.polynomial.polynomial import polyvander

import evomind

X = np.linspace(-1, 1, 80)
Y = np.sin(7 * X) + np.random.default_rng(0).normal(0, 0.2, len(X))


def features(basis, size):
    if basis == "powers":
        return polyvander(X, size - 1)
    return np.cos(np.outer((X + 1) * np.pi / 2, np.arange(size)))


def validation_error(model):
    """Ridge regression, cross-validated on five shuffled folds."""
    table, errors = features(model["basis"], model["size"]), []
    penalty = model["ridge"] * np.eye(model["size"])
    for test in np.split(np.random.permutation(len(X)), 5):
        rows, targets = np.delete(table, test, axis=0), np.delete(Y, test)
        weights = np.linalg.solve(rows.T @ rows + penalty, rows.T @ targets)
        errors.append(np.mean((table[test] @ weights - Y[test]) ** 2))
    return np.mean(errors)


models = evomind.Mixed(
    basis=["powers", "cosines"],
    size=evomind.Integers(1, 40),
    ridge=evomind.Reals(1e-6, 100, log=True),
)
problem = evomind.Problem(validation_error, space=models)
solvers = ["ga:population=20,budget=400", "random-search:budget=400"]
results = evomind.benchmark(problem, solvers, runs=10)
print(results)
print("chosen:", results[0].best_genes)
