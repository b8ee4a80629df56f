"""The GA of Berghman, Goossens and Leus (2009), built from the same operators as ours.

"Efficient solutions for Mastermind using genetic algorithms", Computers & Operations Research 36.
"""

import functools
from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from evomind.codebreaker.candidates import claim_row, empty_table
from evomind.codebreaker.choice import ChoiceRules
from evomind.codebreaker.player import EvolvingPlayer
from evomind.codebreaker.presets import default_opener
from evomind.codebreaker.setup import Setup, space_of
from evomind.codebreaker.turn import MAX_CANDIDATES, TurnRules
from evomind.core.arrays import Genes, Integers, Words
from evomind.core.jit import lean_kernel
from evomind.core.randomness import randomize_code
from evomind.evolution.algorithm import MAX_GENERATIONS, Heuristic
from evomind.evolution.operators.crossover import OneOrTwoPoint
from evomind.evolution.operators.mutation import mutate_each_code, vary
from evomind.evolution.operators.selection import Roulette
from evomind.evolution.population import Population
from evomind.evolution.search import Search, Stagnation
from evomind.evolution.steps import Step
from evomind.games.protocol import Player, Solver, parse_opener
from evomind.games.rules import Game

#: The chances per child of recoloring a peg, of swapping two, and of inverting a stretch.
_MUTATION = Step.of(mutate_each_code, 0.03, 0.03, 0.02)
_POPULATION = 150
_REDRAWS = 8  # bounded, because a small board has fewer codes than a generation has places
#: The paper's opener, candidates and generations. Other boards take the limits of the next larger.
_PUBLISHED = {
    Game(4, 6): ("1123", 60, 100),
    Game(5, 8): ("11234", 60, 100),
    Game(6, 9): ("112234", 80, 100),
    Game(8, 12): ("AABBCCDE", 100, 200),
}


class Berghman(Solver):
    """The published GA of Berghman, Goossens and Leus, as the reference point."""

    name: ClassVar[str] = "berghman"

    candidates: int | None = Field(
        None, ge=1, le=MAX_CANDIDATES, description="consistent codes that end a turn"
    )
    generations: int | None = Field(
        None, ge=1, le=MAX_GENERATIONS, description="generations that end a turn, or restart it"
    )
    opener: str | None = Field(None, description="the first guess")

    def check(self, game: Game) -> None:
        _set_up(self, game)

    def resolve(self, game: Game) -> dict[str, Any]:
        setup = _set_up(self, game)
        limits = {"candidates": setup.turn.candidates, "generations": setup.lifetime}
        return {**limits, "opener": game.format_code(setup.opener)}

    def start(self, game: Game, rng: np.random.Generator) -> Player:
        return EvolvingPlayer(game, _set_up(self, game), rng)


class _OneLifetime(Heuristic):
    """One population of distinct codes, replaced whole in each of its generations."""

    generations: int

    def evolve(self, search: Search) -> Iterator[Population]:
        select, mate = Roulette().apply, OneOrTwoPoint(crossover=1.0).apply
        population = search.evaluate(make_distinct(Population(search.random(_POPULATION), search)))
        for _ in range(self.generations - 1):
            yield population
            couples = mate(select(population, 2 * _POPULATION))
            children = Population(couples.genes[::2].copy(), search)
            population = search.evaluate(make_distinct(vary(children, _MUTATION)))
        yield population


@functools.lru_cache(maxsize=64)
def _set_up(solver: Berghman, game: Game) -> Setup:
    board = next((board for board in _PUBLISHED if board.size >= game.size), Game(8, 12))
    published_opener, candidates, generations = _PUBLISHED[board]
    opener = board.parse_code(published_opener) if board.board == game.board else None
    generations = solver.generations or generations
    return Setup(
        algorithm=_OneLifetime(generations=generations, budget=generations * _POPULATION),
        space=space_of(game),
        turn=TurnRules(candidates=solver.candidates or candidates),
        choice=ChoiceRules(choice="expected-size"),
        opener=parse_opener(game, solver.opener)
        if solver.opener
        else opener or default_opener(game),
        stagnation=Stagnation(),
        lifetime=generations,
    )


def make_distinct(codes: Population) -> Population:
    """Replace each code that occurred earlier in the population by a random one."""
    space, table = codes.space, empty_table(len(codes))
    _redraw_copies(codes.genes, table, space.values, not space.distinct, codes.search.state)
    return codes


@lean_kernel
def _redraw_copies(genes: Genes, table: Integers, colors: int, repeats: bool, state: Words) -> None:
    for row in range(len(genes)):
        for _ in range(_REDRAWS):
            if claim_row(genes, row, table):
                break
            randomize_code(genes, row, colors, repeats, state)
