"""The GA of Berghman, Goossens and Leus (2009), built from the same operators as ours.

"Efficient solutions for Mastermind using genetic algorithms", Computers & Operations Research 36.
"""

import functools
from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from evomind.algorithms.evolution import Configuration
from evomind.algorithms.heuristic import MAX_GENERATIONS, Heuristic
from evomind.codebreaker.candidates import claim_row, empty_table, forget_rows
from evomind.codebreaker.choosing.chooser import ChoiceRules
from evomind.codebreaker.player import EvolvingPlayer, Setup
from evomind.codebreaker.presets import PRESETS, default_opener
from evomind.codebreaker.turn import MAX_CANDIDATES, TurnRules
from evomind.core.compiled import compiled
from evomind.core.members import kernel_method
from evomind.core.randomness import randomize_code
from evomind.engine.driver import Driver
from evomind.engine.population import Population
from evomind.games.protocol import Player, Solver, parse_opener
from evomind.games.rules import Game
from evomind.operators.base import Variation
from evomind.operators.crossover import OneOrTwoPoint
from evomind.operators.mutation import PerCode
from evomind.operators.selection import Roulette
from evomind.spaces.space import Space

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
        return EvolvingPlayer(_set_up(self, game), rng)


class _Distinct(Variation):
    """Replace each code that occurred earlier in the population by a random one."""

    name = "distinct"

    def workspace(self, space: Space) -> dict[str, Any]:
        return {"table": empty_table(_POPULATION)}

    @kernel_method
    def vary(self: Any, codes: Population) -> None:
        genes, space, state = codes.genes, codes.search.space, codes.search.state
        forget_rows(self.table)
        for row in range(len(genes)):
            for _ in range(_REDRAWS):
                if claim_row(genes, row, self.table):
                    break
                randomize_code(genes, row, space.values, not space.distinct, state)


class _OneLifetime(Heuristic):
    """One population of distinct codes, replaced whole in each of its generations."""

    generations: int
    select: Roulette = Roulette()
    mate: OneOrTwoPoint = OneOrTwoPoint(crossover=1.0)
    mutate: PerCode = PerCode(mutation=0.03, swap=0.03, inversion=0.02)
    thin: _Distinct = _Distinct()

    def workspace(self, space: Space) -> dict[str, Any]:
        return {"firstborn": np.arange(0, 2 * _POPULATION, 2)}

    @compiled
    def evolve(self: Any, search: Driver) -> Iterator[Population]:
        population = search.evaluate(self.thin(search.random(_POPULATION)))
        for _ in range(self.generations - 1):
            yield population
            children = self.mate(self.select(population, 2 * _POPULATION)).take(self.firstborn)
            population = search.evaluate(self.thin(self.mutate(children)))
        yield population


@functools.lru_cache(maxsize=64)
def _set_up(solver: Berghman, game: Game) -> Setup:
    board = next((board for board in _PUBLISHED if board.size >= game.size), Game(8, 12))
    published_opener, candidates, generations = _PUBLISHED[board]
    opener = board.parse_code(published_opener) if board.board == game.board else None
    generations = solver.generations or generations
    limit = {} if game.is_plain else {"limit": PRESETS["default"](game)["limit"]}
    return Setup(
        game=game,
        chosen=Configuration(_OneLifetime(generations=generations), generations * _POPULATION),
        turn=TurnRules(candidates=solver.candidates or candidates, **limit),
        choice=ChoiceRules(choice="expected-size"),
        opener=parse_opener(game, solver.opener)
        if solver.opener
        else opener or default_opener(game),
        lifetime=generations,
    )
