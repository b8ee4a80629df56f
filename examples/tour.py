"""A round trip through 40 towns, from random tours and from a greedy one."""

import numpy as np

import evomind

PLACES = np.random.default_rng(1).uniform(0, 100, (40, 2))
DISTANCES = np.linalg.norm(PLACES[:, None] - PLACES, axis=2)


@evomind.compiled
def tour_length(tour):
    total = 0.0
    for stop in range(len(tour)):
        total += DISTANCES[tour[stop - 1], tour[stop]]
    return total


def greedy_tour():
    tour, left = [0], set(range(1, len(PLACES)))
    while left:
        tour.append(min(left, key=lambda town: DISTANCES[tour[-1], town]))
        left.remove(tour[-1])
    return tour


trip = evomind.Problem(tour_length, space=evomind.Permutation(len(PLACES)))
ga = evomind.make_solver("ga:budget=10000")
solvers = {"random": ga, "greedy": ga.with_settings(start_from=[greedy_tour()])}
results = evomind.benchmark(trip, solvers, runs=20)
print(results)
print("shortest:", results[1].best_genes)
