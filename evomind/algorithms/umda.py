"""The univariate marginal distribution algorithm (Mühlenbein and Paaß, 1996)."""

from collections.abc import Iterator

from evomind.algorithms.heuristic import Heuristic, individuals
from evomind.core.compiled import compiled
from evomind.core.members import kernel_method
from evomind.core.randomness import occurs_before, random_below, random_share
from evomind.core.settings import number
from evomind.engine.driver import Driver
from evomind.engine.population import Population
from evomind.engine.rates import Rate
from evomind.operators.selection import share_of


class Umda(Heuristic):
    """Draws each gene of a new generation from that gene's frequencies among the best codes."""

    name, fits = "umda", ("symbols",)
    population: int = individuals(100, "individuals", least=2, span="10:1000:log")
    truncation: Rate = number(0.5, 0.00001, 1, "share that sets the frequencies", span="0.05:0.9")
    margin: float = number(
        1.0, 0, 10_000, "values that a gene has lost return with the chance margin/length in all"
    )

    @compiled
    def evolve(self, search: Driver) -> Iterator[Population]:
        population = search.evaluate(search.initial(self.population))
        while True:
            yield population
            best = population.best(share_of(self.population, self.truncation.at(search)))
            self.sample(best, population)
            search.evaluate(population)

    @kernel_method
    def sample(self, best: Population, population: Population) -> None:
        """Copying a gene from a random row is drawing it from its frequencies."""
        search, genes, models = population.search, population.genes, best.genes
        state, values, distinct = search.state, search.space.values, search.space.distinct
        # A uniform draw gives another value only (values - 1) times in `values`.
        noise = self.margin / search.space.length * values / max(values - 1, 1)
        for row in range(len(genes)):
            for place in range(genes.shape[1]):
                value = int(models[random_below(state, len(models)), place])
                if random_share(state) < noise:
                    value = random_below(state, values)
                while distinct and occurs_before(genes, row, place, value):
                    value = random_below(state, values)
                genes[row, place] = value
            search.pulse(genes.shape[1])
