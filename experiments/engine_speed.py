"""Users' code against ours, and this checkout against another release. One core, CPU time.

    python experiments/engine_speed.py --against FOLDER   # a folder with another evomind/
    python experiments/engine_speed.py --against FOLDER --only onemax

Every contender has a process of its own, and they take turns. The lab stores each run, as it does
for a user, and nothing is traced.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import numba
import numpy as np
from deap import base, creator, tools

import evomind

BITS = 100
creator.create("Ones", base.Fitness, weights=(1.0,))
creator.create("Bits", list, fitness=creator.Ones)
compiled = getattr(evomind, "compiled", lambda function: function)


@numba.njit
def ones(code):
    return code.sum()


def plain_ones(code):
    return sum(code)


def climb(self, search):
    population = search.evaluate(search.random(20))
    while True:
        yield population
        changed = search.rng.random(population.genes.shape) < self.step
        children = np.where(changed, search.random(20), population.best(1).genes)
        population = search.evaluate(children)


class Climber(evomind.Algorithm):
    step: float = 0.05
    evolve = compiled(climb)


class OnePlusOne(evomind.Algorithm):
    @compiled
    def evolve(self, search):
        parent, length = search.evaluate(search.random(1)), search.space.length
        while True:
            yield parent
            genes, place = parent.genes.copy(), search.rng.geometric(1 / length) - 1
            while place < length:
                genes[0, place] ^= 1
                place += search.rng.geometric(1 / length)
            child = search.evaluate(genes)
            if child.fitness[0] <= parent.fitness[0]:
                parent = child


def runs(problem, solver, count):
    def work(seed):
        (result,) = evomind.benchmark(problem, solver, runs=count, seed=seed, trace=0)
        return int(result.series.columns()["evaluations"].sum())

    return work


def bare_loop(seed):
    genes = np.random.default_rng(seed).integers(0, 2, (150, BITS), np.uint8)
    for _ in range(1000):
        for code in genes.tolist():
            plain_ones(code)
    return 150_000


def deap_one_plus_one(runs: int) -> int:
    """The evaluations of some runs of the (1+1) EA on OneMax, written as DEAP's tutorials teach."""
    toolbox, evaluations = base.Toolbox(), 0
    toolbox.register("bit", random.randint, 0, 1)
    toolbox.register("individual", tools.initRepeat, creator.Bits, toolbox.bit, BITS)
    toolbox.register("mutate", tools.mutFlipBit, indpb=1 / BITS)
    toolbox.register("evaluate", lambda individual: (sum(individual),))
    for _ in range(runs):
        parent = toolbox.individual()
        parent.fitness.values = toolbox.evaluate(parent)
        evaluations += 1
        while parent.fitness.values[0] < BITS:
            (child,) = toolbox.mutate(toolbox.clone(parent))
            child.fitness.values = toolbox.evaluate(child)
            evaluations += 1
            if child.fitness >= parent.fitness:
                parent = child
    return evaluations


def plain_deap(seed):
    random.seed(seed)
    return deap_one_plus_one(10)


def games(population):
    game, solver = evomind.Game(5, 8), evomind.GeneticSolver(population=population, candidates=60)

    def work(seed):
        rng, evaluations = np.random.default_rng(seed), 0
        for secret in map(tuple, rng.integers(0, 8, (400, 5)).tolist()):
            player = solver.start(game, rng)
            while (guess := player.guess()) != secret:
                player.observe(guess, evomind.score(game, secret, guess))
            evaluations += player.evaluations
        return evaluations

    return work


def onemax(function, length=BITS, **keys):
    return evomind.Problem(function, length, maximize=True, **{"target": length} | keys)


#: Each makes a function that does one round's work, and tells how much that was.
WORK = {
    "ga": lambda: runs("onemax", "ga", 500),
    "ga, compiled fitness": lambda: runs(onemax(ones), "ga", 500),
    "ga, plain fitness": lambda: runs(onemax(plain_ones), "ga", 40),
    "bare loop": lambda: bare_loop,
    "one-plus-one": lambda: runs("onemax", "one-plus-one", 2000),
    "one-plus-one, plain fitness": lambda: runs(onemax(plain_ones), "one-plus-one", 30),
    "a user's (1+1) EA": lambda: runs("onemax", OnePlusOne(), 1000),
    "plain DEAP": lambda: plain_deap,
    "Climber, compiled": lambda: runs(onemax(ones, 30, target=None), Climber(budget=50_000), 10),
    "Climber, plain": lambda: runs(onemax(plain_ones, 30, target=None), Climber(budget=9000), 10),
    "5x8, 150": lambda: games(150),
    "5x8, 20": lambda: games(20),
    "baseball": lambda: (
        lambda seed: (
            evomind.sweep_pressure([0.6], runs=20_000, seed=seed, trace=0, jobs=1).results[0].runs
        )
    ),
}
#: Ratios of speed. A name after "old " is run by the other release.
RATIOS = {
    "fitness": [("ga, compiled fitness", "ga")],
    "algorithm": [
        ("Climber, compiled", "old Climber, plain"),
        ("a user's (1+1) EA", "one-plus-one"),
    ],
    "python": [("one-plus-one, plain fitness", "plain DEAP"), ("ga, plain fitness", "bare loop")],
    "games": [(name, f"old {name}") for name in ("5x8, 150", "5x8, 20")],
    "onemax": [(name, f"old {name}") for name in ("ga", "one-plus-one")],
    "baseball": [("baseball", "old baseball")],
}


def serve(name: str) -> None:
    """For each seed that arrives, print the work done in a CPU second."""
    work = WORK[name]()
    for line in sys.stdin:
        started = time.process_time()
        print(work(int(line)) / (time.process_time() - started), flush=True)


def start(name: str, against: Path | None) -> subprocess.Popen:
    package = {"PYTHONPATH": str(against)} if name.startswith("old ") else {}
    command = [sys.executable, __file__, "--serve", name.removeprefix("old ")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen(command, env=os.environ | package, text=True, **pipes)


def speed(process: subprocess.Popen, seed: int) -> float:
    print(seed, file=process.stdin, flush=True)
    return json.loads(process.stdout.readline())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--against", metavar="FOLDER", type=lambda path: Path(path).resolve())
    parser.add_argument("--only", nargs="+", choices=RATIOS, default=list(RATIOS))
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--serve", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        return serve(options.serve)
    for pair in (pair for group in options.only for pair in RATIOS[group]):
        if options.against or not pair[1].startswith("old "):
            with start(pair[0], options.against) as one, start(pair[1], options.against) as other:
                # The first round compiles.
                seeds = range(options.rounds + 1)
                rounds = [(speed(one, seed), speed(other, seed)) for seed in seeds][1:]
            ratios = sorted(first / second for first, second in rounds)
            rates = " and ".join(f"{median(side):,.0f}" for side in zip(*rounds, strict=True))
            print(
                f"{pair[0]} / {pair[1]}: {median(ratios):,.2f} "
                f"({ratios[0]:,.2f} to {ratios[-1]:,.2f}; {rates} a second)",
                flush=True,
            )
    return None


if __name__ == "__main__":
    main()
