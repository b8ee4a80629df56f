"""Searches on reals and permutations: their results, their speed beside peers, and their growth.

    python experiments/spaces.py [results] [speed] [growth] [--tsplib DIR] [--peers PYTHON]

PYTHON belongs to an environment with pygmo, pymoo and deap. Times are CPU times on one core.
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import time

SEED, LENGTH, POPULATION, ROUNDS = 2027, 10, 50, 5


def results(options):
    import evomind

    def show(problem, solvers, runs):
        print(evomind.benchmark(problem, solvers, runs=runs, seed=SEED, trace=0), end="\n\n")

    show("sphere", ["cma-es", "de", "ga", "ga:mutate=polynomial"], 30)
    show("rosenbrock", ["cma-es", "de", "ga"], 10)
    show("rastrigin", ["de", "ga", "ga:mutate=polynomial"], 10)
    if options.tsplib:
        others = ["ga:stagnation=0", "ga:mutate=inversion", "ga:mate=pmx"]
        show(f"tsp:file={options.tsplib}/berlin52.tsp", ["ga", *others], 30)


def evaluations_of(benchmark):
    return benchmark[0].series.columns()["evaluations"].sum()


# Each of these readies some work, and gives a function that does it and counts its evaluations.


def ours(problem, solver, budget):
    import evomind

    def work(budget=budget):
        text = f"{solver},budget={budget},stagnation=0"
        return evaluations_of(evomind.benchmark(problem, text, runs=1, trace=0))

    work(1000)
    return work


def pygmo_de():
    import pygmo

    def work():  # variant 7 is rand/1/bin
        de = pygmo.de(gen=400, F=0.6, CR=0.9, variant=7, ftol=0, xtol=0, seed=SEED)
        starts = (pygmo.population(pygmo.rosenbrock(LENGTH), POPULATION, seed=n) for n in range(50))
        return sum(pygmo.algorithm(de).evolve(start).problem.get_fevals() for start in starts)

    return work


def our_de():
    """Runs as short as pygmo's, since a population that has converged is quicker to handle."""
    import evomind

    solver = f"de:population={POPULATION},budget={401 * POPULATION}"

    def work(runs=500):
        return evaluations_of(evomind.benchmark("rosenbrock", solver, runs=runs, trace=0))

    work(2)
    return work


def pymoo_on(name):
    from pymoo.algorithms.soo.nonconvex.de import DE
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.optimize import minimize
    from pymoo.problems import get_problem

    de = DE(pop_size=POPULATION, variant="DE/rand/1/bin", F=0.6, CR=0.9)
    algorithm = de if name == "rosenbrock" else GA(pop_size=100, eliminate_duplicates=False)
    problem = get_problem(name, n_var=LENGTH)
    return lambda: minimize(problem, algorithm, ("n_eval", 10_000)).algorithm.evaluator.n_eval


def deap_ga():
    import random

    from deap import algorithms, base, benchmarks, creator, tools

    creator.create("Cost", base.Fitness, weights=(-1.0,))
    creator.create("Point", list, fitness=creator.Cost)
    toolbox, bounds = base.Toolbox(), {"eta": 20, "low": -5.12, "up": 5.12}
    toolbox.register("evaluate", benchmarks.rastrigin)
    toolbox.register("select", tools.selTournament, tournsize=2)
    toolbox.register("mate", tools.cxSimulatedBinaryBounded, **bounds)
    toolbox.register("mutate", tools.mutPolynomialBounded, indpb=1 / LENGTH, **bounds)
    first = [creator.Point(random.uniform(-5, 5) for _ in range(LENGTH)) for _ in range(100)]
    return lambda: sum(
        algorithms.eaSimple(first, toolbox, 0.9, 1, 100, verbose=False)[1].select("nevals")
    )


TEXTBOOK_GA = "ga:population=100,mutate=polynomial,tournament=2,elites=0"
CONTENDERS = {
    "de: evomind": our_de,
    "de: pygmo": pygmo_de,
    "de: pymoo": lambda: pymoo_on("rosenbrock"),
    "ga: evomind": lambda: ours("rastrigin", TEXTBOOK_GA, 1_000_000),
    "ga: pymoo": lambda: pymoo_on("rastrigin"),
    "ga: DEAP": deap_ga,
}


def serve(ready):
    """In a process of its own: for each line of input, evaluations a second and peak megabytes."""
    work = ready()
    for _ in sys.stdin:
        started, evaluations = time.process_time(), work()
        rate = evaluations / (time.process_time() - started)
        print(rate, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, flush=True)


def started(python, *job):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen([python, "-P", __file__, "--serve", *job], env=environment, **pipes)


def measured(server):
    print(file=server.stdin)
    return [*map(float, server.stdout.readline().split())]


def speed(options):
    pythons = {name: sys.executable if "evomind" in name else options.peers for name in CONTENDERS}
    servers = {name: started(python, name) for name, python in pythons.items() if python}
    rounds = [{name: measured(each)[0] for name, each in servers.items()} for _ in range(ROUNDS)]
    for name, server in servers.items():
        server.communicate()
        rate = statistics.median(rates[name] for rates in rounds)
        ratios = sorted(rates[f"{name[:2]}: evomind"] / rates[name] for rates in rounds)
        print(
            f"{name:12} {rate:12,.0f} evaluations a second; evomind is "
            f"{statistics.median(ratios):.1f} times as fast ({ratios[0]:.1f} to {ratios[-1]:.1f})"
        )


def growth(_):
    for problem, solver, length in [
        ("sphere", "ga:", 1000),
        ("sphere", "de:", 1000),
        ("queens", "ga:", 10_000),
        ("queens", "ga:mate=edge,", 10_000),
    ]:
        print(problem, solver.rstrip(":,"))
        for genes, population in [(length, 40), (10 * length, 40), (length, 400)]:
            job = f"{problem}:length={genes}", f"{solver}population={population}"
            server = started(sys.executable, *job, str(25 * population))
            rate, megabytes = max(measured(server) for _ in range(2))
            server.communicate()
            cost = 1e9 / rate / genes
            print(
                f"  {genes:7,} genes by {population:3}: {cost:5.1f} ns a gene, {megabytes:.0f} MB"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["results", "speed", "growth"])
    parser.add_argument("--tsplib", help="a folder with berlin52.tsp")
    parser.add_argument("--peers", help="a Python that has pygmo, pymoo and deap")
    parser.add_argument("--serve", nargs="+", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if job := options.serve:
        serve(CONTENDERS.get(job[0], lambda: ours(*job)))
    else:
        for part in options.parts:
            {"results": results, "speed": speed, "growth": growth}[part](options)
