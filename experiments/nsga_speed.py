"""NSGA-II on ZDT1 and ZDT2, beside pygmo, pymoo and DEAP: hypervolume, and CPU time for a run.

    python -m venv PEERS && PEERS/bin/pip install pygmo pymoo deap
    python experiments/nsga_speed.py --peers PEERS/bin/python

All have 100 individuals, 25,000 evaluations, SBX at 0.9 and polynomial mutation at 1/30, both with
the index 20. The sides take turns, so the ratios hold on a busy machine. Our time is that of
`benchmark`, with each run's whole front, its curves and its storage.
"""

import argparse
import json
import random
import subprocess
import sys
import time
from collections import defaultdict

import moocore
import numpy as np

SIZE, GENERATIONS, GENES = 100, 250, 30


def run_pygmo(name, seed):
    import pygmo

    population = pygmo.population(pygmo.zdt(int(name[-1]), GENES), SIZE, seed=seed)
    nsga = pygmo.nsga2(GENERATIONS - 1, cr=0.9, eta_c=20, m=1 / GENES, eta_m=20, seed=seed)
    return pygmo.algorithm(nsga).evolve(population).get_f()


def run_pymoo(name, seed):
    from pymoo.algorithms.moo.nsga2 import NSGA2
    from pymoo.operators.crossover.sbx import SBX
    from pymoo.operators.mutation.pm import PM
    from pymoo.optimize import minimize
    from pymoo.problems import get_problem

    nsga = NSGA2(SIZE, crossover=SBX(prob=0.9, eta=20), mutation=PM(prob=1, eta=20))
    return minimize(get_problem(name), nsga, ("n_gen", GENERATIONS), seed=seed).pop.get("F")


def run_deap(name, seed):
    from deap import algorithms, base, benchmarks, creator, tools

    if not hasattr(creator, "Code"):
        creator.create("Objectives", base.Fitness, weights=(-1.0, -1.0))
        creator.create("Code", list, fitness=creator.Objectives)
    random.seed(seed)
    toolbox, bounds = base.Toolbox(), {"eta": 20, "low": 0.0, "up": 1.0}
    toolbox.register("mate", tools.cxSimulatedBinaryBounded, **bounds)
    toolbox.register("mutate", tools.mutPolynomialBounded, indpb=1 / GENES, **bounds)
    population = []
    children = [creator.Code(random.random() for _ in range(GENES)) for _ in range(SIZE)]
    for _ in range(GENERATIONS):
        for child in children:
            child.fitness.values = getattr(benchmarks, name)(child)
        population = tools.selNSGA2(population + children, SIZE)
        children = algorithms.varAnd(tools.selTournamentDCD(population, SIZE), toolbox, 0.9, 1)
    return [each.fitness.values for each in population]


def peer(tool, name, seed, runs):
    """The seconds of a run and the mean hypervolume, in the peers' own Python."""
    run = globals()[f"run_{tool}"]
    __import__({"pymoo": "pymoo.algorithms.moo.nsga2"}.get(tool, tool))
    started = time.process_time()
    lasts = [run(name, seed + number) for number in range(runs)]
    seconds = (time.process_time() - started) / runs
    return seconds, np.mean([moocore.hypervolume(last, [1, 1]) for last in lasts])


def ours(name, seed, runs, keys=""):
    import evomind

    started = time.process_time()
    (result,) = evomind.benchmark(name, f"nsga-ii:{keys or 'budget=25000'}", runs=runs, seed=seed)
    return (time.process_time() - started) / runs, result.mean_last_hypervolume


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--peers", metavar="PYTHON", help="one that has pygmo, pymoo and DEAP")
    parser.add_argument("--tools", nargs="*", default=["pygmo", "pymoo", "deap"])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--as-peer", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.as_peer:
        print(json.dumps(peer(*json.loads(options.as_peer))))
        return
    for name in ("zdt1", "zdt2"):
        ours(name, 0, 1)  # compiles
        rounds = defaultdict(list)
        for number in range(options.rounds):
            seed = 1000 * options.seed + 20 * number
            rounds["evomind"].append(ours(name, seed, 20))
            for tool in options.tools if options.peers else ():
                job = json.dumps([tool, name, seed, 6 if tool == "pygmo" else 1])
                words = [options.peers, __file__, "--as-peer", job]
                rounds[tool].append(json.loads(subprocess.check_output(words).splitlines()[-1]))
        own = np.array(rounds["evomind"])[:, 0]
        for tool, results in rounds.items():
            seconds, volumes = np.transpose(results)
            pace = (
                f"{1000 * np.median(seconds):7.1f} ms, {np.median(seconds / own):6.1f} times ours"
            )
            print(f"{name}  {tool:8} hypervolume {volumes.mean():.4f}  {pace}")
    usual = ours("zdt1", 1, 5)[0]
    for words, name, keys in [
        ("genes", "zdt1:length=300", "budget=25000"),
        ("population and evaluations", "zdt1", "population=1000,budget=250000"),
    ]:
        print(f"ten times the {words}: {ours(name, 1, 2, keys)[0] / usual:.1f} times as long")


if __name__ == "__main__":
    sys.exit(main())
