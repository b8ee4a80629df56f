import numpy as np

from evomind import GeneticSolver
from evomind.codebreaker import turn
from evomind.codebreaker.fitness import Evidence
from evomind.engine.population import unevaluated


def population_of(game, genes, fitness=(), history=(), seed=0, **keys):
    """A population of a turn, with the given genes or with that many random ones."""
    search = (
        GeneticSolver(**{"repair": False, "evaluate": "distance"} | keys).on_game(game).new_search()
    )
    driver, rng = search.driver, np.random.default_rng(seed)
    search.begin(Evidence(game, history), seed, rng, trace=False, carried=driver.seeds)
    genes = driver.random(genes).genes if isinstance(genes, int) else genes
    population = unevaluated(driver, np.array(genes, np.uint8))
    if len(fitness):
        population.fitness[:] = fitness
    return population


def applied(operator, population, *arguments):
    """What an operator gives, or else the population that it has changed."""
    return operator.bound(population.search)(population, *arguments) or population


def rows(population):
    return list(map(tuple, population.genes.tolist()))


def count_distances(monkeypatch):
    """A list that gets the size of every batch that an interpreted turn measures."""
    sizes, measure = [], turn._Distances.measure

    def counting(self, population):
        sizes.append(len(population))
        measure.__get__(self)(population)
        vars(self).pop("measure", None)

    monkeypatch.setattr(turn._Distances, "measure", counting)
    return sizes
