"""Selection: which individuals become parents. Lower fitness is better."""

import math

import numpy as np

from evomind.core.arrays import Floats, Integers, Words
from evomind.core.jit import kernel, kernel_part, lean_kernel
from evomind.core.lanes import copy_row
from evomind.core.members import allocating_method, kernel_method
from evomind.core.randomness import GOLDEN_GAMMA, mix, random_below, random_share, scale_word
from evomind.core.settings import number
from evomind.engine.population import INFEASIBLE, Population
from evomind.engine.ranks import find_best, rank_rows
from evomind.engine.rates import Rate
from evomind.operators.base import Selection


class Tournament(Selection):
    """Each parent is the best of a few individuals drawn at random."""

    name = "tournament"
    tournament: int = number(2, 1, 100, "individuals per tournament")

    @kernel_method
    def choose(self, population: Population, parents: Population) -> None:
        fitness, origins, state = population.fitness, parents.origins, population.search.state
        counter = state[0]  # in a register, rather than stored after every draw
        for met in range(0, self.tournament, 2):  # a random word serves two entrants
            shift = np.uint64(32 * (met + 1 < self.tournament))
            for place in range(len(origins)):
                counter += GOLDEN_GAMMA
                word = mix(counter)
                one, other = scale_word(word, len(fitness)), scale_word(word << shift, len(fitness))
                rival = other if fitness[other] < fitness[one] else one
                winner = np.uint64(origins[place]) if met else rival
                origins[place] = rival if fitness[rival] < fitness[winner] else winner
        state[0] = counter
        _gather(population, parents)


class Roulette(Selection):
    """Parents are drawn with weights that grow with their fitness."""

    name = "roulette"

    @allocating_method
    def choose(self, population: Population, parents: Population) -> None:
        _spin_wheel(_wheel_of(population), population.search.state, parents.origins)
        _gather(population, parents)


class Universal(Selection):
    """Roulette's weights, but one spin of evenly spaced pointers (Baker, 1987)."""

    name = "universal"

    @allocating_method
    def choose(self, population: Population, parents: Population) -> None:
        edges, origins, state = _wheel_of(population), parents.origins, population.search.state
        gap, first, row = edges[len(edges) - 1] / len(origins), random_share(state), 0
        for pointer in range(len(origins)):
            while edges[row] <= (first + pointer) * gap and row < len(edges) - 1:
                row += 1
            _shuffle_in(origins, pointer, row, state)
        _gather(population, parents)


class Ranking(Selection):
    """Weights fall in a straight line from the best to the worst. Equal ones share their ranks."""

    name = "ranking"
    ranking: Rate = number(1.5, 1, 2, "expected children of the best, under select=ranking")

    @allocating_method
    def choose(self, population: Population, parents: Population) -> None:
        best, fitness, size = (
            self.ranking.at(population.search),
            population.fitness,
            len(population),
        )
        order, edges, first = rank_rows(fitness), np.empty(size), 0
        for last in range(size):
            if last == size - 1 or fitness[order[last + 1]] > fitness[order[last]]:
                for rank in range(first, last + 1):  # these are equally fit
                    edges[order[rank]] = best - (best - 1) * (first + last) / max(size - 1, 1)
                first = last + 1
        for row in range(1, size):
            edges[row] += edges[row - 1]
        _spin_wheel(edges, population.search.state, parents.origins)
        _gather(population, parents)


class Truncation(Selection):
    """Parents are drawn uniformly from the best share."""

    name = "truncation"
    truncation: Rate = number(0.25, 0.00001, 1, "share that may breed, under select=truncation")

    @allocating_method
    def choose(self, population: Population, parents: Population) -> None:
        search = population.search
        best = np.empty(share_of(len(population), self.truncation.at(search)), np.int64)
        find_best(population.fitness, best)
        for place in range(len(parents)):
            parents.origins[place] = best[random_below(search.state, len(best))]
        _gather(population, parents)


class Everyone(Selection):
    """Each individual is a parent once, which leaves all the pressure to `replace`."""

    name = "everyone"

    @kernel_method
    def choose(self, population: Population, parents: Population) -> None:
        size, origins, state = len(population), parents.origins, population.search.state
        if len(origins) == size:
            for row in range(size):
                origins[row] = row
        else:  # all of them as often as they fit, and a random few once more
            place, rounds, wanted = 0, len(origins) // size, len(origins) % size
            for row in range(size):
                is_lucky = int(random_below(state, size - row) < wanted)
                for _ in range(rounds + is_lucky):
                    _shuffle_in(origins, place, row, state)
                    place += 1
                wanted -= is_lucky
        _gather(population, parents)


@kernel_part
def share_of(size: int, share: float) -> int:
    """A share of a population, rounded up. The margin keeps 0.07 of 100 from becoming 8."""
    return max(1, math.ceil(share * size - 1e-9))


@kernel_part
def _gather(population: Population, parents: Population) -> None:
    source, target, origins = population.genes, parents.genes, parents.origins
    for row in range(len(origins)):
        copy_row(target, row, source, origins[row])


@kernel_part
def _shuffle_in(origins: Integers, count: int, row: int, state: Words) -> None:
    """Add a row at a random place, since neighbors mate and must not be copies of each other."""
    place = random_below(state, count + 1)
    origins[count] = origins[place]
    origins[place] = row


@kernel
def _wheel_of(population: Population) -> Floats:
    """Where each individual's sector ends."""
    edges, search = np.empty(len(population)), population.search
    weigh_for_wheel(population.fitness, search.by_distance, search.maximizes, edges)
    for row in range(1, len(edges)):
        edges[row] += edges[row - 1]
    return edges


@lean_kernel
def weigh_for_wheel(fitness: Floats, by_distance: bool, maximizes: bool, weights: Floats) -> None:
    """Fill in the weights of a wheel. An infeasible code has none, unless all are.

    A distance weighs 1 / (1 + distance), and a maximized score that is never negative weighs
    itself. Anything else weighs its lead over the worst, plus a share of the spread.
    """
    best, worst = math.inf, -math.inf
    for value in fitness:
        if value < INFEASIBLE:
            best, worst = min(best, value), max(worst, value)
    for row, value in enumerate(fitness):
        if value >= INFEASIBLE:
            weights[row] = 1.0 if best > worst else 0.0
        elif by_distance:
            weights[row] = 1 / (1 + value - min(best, 0.0))
        elif best == worst:
            weights[row] = 1.0
        elif maximizes and worst <= 0:
            weights[row] = value / best
        else:
            weights[row] = (worst - value) / (worst - best) + 1 / len(fitness)


@kernel_part
def _spin_wheel(edges: Floats, state: Words, winners: Integers) -> None:
    """Fill `winners` with the sector that each ball lands in, by bisection."""
    for place in range(len(winners)):
        ball, low, span = random_share(state) * edges[len(edges) - 1], 0, len(edges)
        while span > 1:
            half = span // 2
            low += half * int(edges[low + half - 1] <= ball)
            span -= half
        winners[place] = low
