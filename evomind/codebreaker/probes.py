"""Evolving a turn's guess: a short search whose fitness is the cost of a guess."""

import functools
import itertools
import threading
from typing import Any, NamedTuple

import numpy as np

from evomind.codebreaker.splitting import weigh_guesses
from evomind.core.arrays import Floats, Genes, Integers, Words
from evomind.core.jit import lean_kernel
from evomind.core.lanes import copy_row
from evomind.core.randomness import kernel_state
from evomind.evolution.algorithms.generational import Generational
from evomind.evolution.loop import begin_call, begin_search, breed, is_running, replace
from evomind.evolution.population import Population
from evomind.evolution.runs import Run, is_compiling, program_of
from evomind.evolution.search import Search, Stagnation
from evomind.evolution.space import Space
from evomind.evolution.state import SearchState
from evomind.games.scoring import encode, encode_into, words_per_bitset

_POPULATION = 48
_SEEDS = _POPULATION // 2
_SCORINGS_PER_CALL = 1 << 24


class Scales(NamedTuple):
    """What a guess is weighed with."""

    candidates: Words  #: encoded
    colors: int
    whites: bool
    win: int  #: the outcome of a win
    by_size: Floats  #: the cost of a class of each size


def evolve_probes(
    guesses: Genes, costs: Floats, scales: Scales, probes: int, turn: SearchState
) -> tuple[Genes, Floats]:
    """Some guesses and their costs, followed by `probes` or so that are bred from the best."""
    generations, known = -(-probes // _POPULATION), len(guesses)
    all_guesses = np.empty((known + generations * _POPULATION, guesses.shape[1]), np.uint8)
    all_costs = np.empty(len(all_guesses))
    all_guesses[:known], all_costs[:known] = guesses, costs
    order = costs.argsort(kind="stable")
    if is_compiling():
        run, encoded = _workspace(turn.space, threading.get_ident())
        run.state[0], count, finished = turn.rng.bit_generator.random_raw(), 0, False
        while not finished:
            finished, count = _advance_probes(
                run, scales, generations, order, encoded, all_guesses, all_costs, count
            )
        return all_guesses[: known + count], all_costs[: known + count]

    def weigh(population: Population) -> Floats:
        end = known + search.evaluations
        rows = slice(end - len(population), end)
        encoded = encode(population.genes, scales.colors, scales.whites)
        weigh_guesses(encoded, scales.candidates, scales.win, scales.by_size, all_costs[rows])
        all_guesses[rows] = population.genes
        return all_costs[rows].copy()

    search = Search(turn.space, weigh, turn.rng, kernel_state(turn.rng))
    search.seeds = guesses[order[:_SEEDS]]
    for _ in itertools.islice(_prober(turn.space.length).evolve(search), generations):
        pass  # `weigh` keeps every guess that it sees
    return all_guesses[: known + search.evaluations], all_costs[: known + search.evaluations]


@lean_kernel
def _advance_probes(
    run: Run,
    scales: Scales,
    generations: int,
    order: Integers,
    encoded: Words,
    guesses: Genes,
    costs: Floats,
    count: int,
) -> tuple[bool, int]:
    """Evolve for one call, after `count` probes. Gives whether that was all, and the new count.

    The first rows of `guesses` and `costs` are known, and `order` ranks them. Each probe gets a row
    after those. `encoded` has a column for each individual.
    """
    tally = run.tallies[0]
    if not count:
        begin_search(run, 0, 0.0)
        tally.seeds = min(len(order), _SEEDS)
        for seed in range(tally.seeds):
            copy_row(run.genes, seed, guesses, order[seed])
    begin_call(run, _SCORINGS_PER_CALL // scales.candidates.size + 1)
    while is_running(run):
        born, first = breed(run), len(order) + tally.evaluations
        children, fitness = run.children[:born], run.child_fitness[:born]
        encode_into(children, scales.colors, encoded, scales.whites)
        weigh_guesses(encoded, scales.candidates, scales.win, scales.by_size, fitness)
        for row in range(born):
            copy_row(guesses, first + row, children, row)
            costs[first + row] = fitness[row]
        replace(run, born)
        tally.finished = tally.age == generations
    return tally.finished, tally.evaluations


@functools.cache
def _prober(pegs: int) -> Generational:
    rates: dict[str, Any] = {"elitism": 0.08, "mutation": 1 / pegs, "swap": 0.5, "crossover": 0.3}
    operators: dict[str, Any] = {"select": "truncation", "mutate": "single"}
    return Generational(population=_POPULATION, **rates, **operators)


@functools.lru_cache(maxsize=64)
def _workspace(space: Space, thread: int) -> tuple[Run, Words]:
    """A thread's arrays for `_advance_probes`. New ones would cost more than the search."""
    program = program_of(_prober(space.length), space, 1, Stagnation())
    assert program
    words = 2 * words_per_bitset(space.length, space.values)
    return program.new_run(np.empty(1, np.uint64)), np.empty((words, _POPULATION), np.uint64)
