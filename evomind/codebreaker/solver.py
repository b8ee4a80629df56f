"""The `ga` solver: the generational algorithm with presets, and with a fitness slot."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from evomind.codebreaker.algorithm import Algorithm
from evomind.codebreaker.fitness import Evidence, WrittenHistory
from evomind.codebreaker.presets import FORMULA_PRESETS, PRESETS, sized_for_formulas
from evomind.codebreaker.setup import Setup
from evomind.codebreaker.turn import TurnAids
from evomind.core.arrays import Floats
from evomind.core.errors import InputError
from evomind.core.randomness import Purpose, kernel_state, solver_rng
from evomind.core.seeding import seeded_globals
from evomind.core.settings import optional_keys
from evomind.evolution.algorithms.generational import Generational
from evomind.evolution.operators.base import Operator
from evomind.evolution.operators.catalog import BUILT_IN, Catalog, by_slot
from evomind.evolution.population import Population
from evomind.evolution.problem import Problem
from evomind.evolution.search import Search
from evomind.evolution.space import Space
from evomind.evolution.toolbox import slot_keys
from evomind.games.rules import Game, as_game

#: Kept runs are known by their labels, so these keys stay in this order, ahead of any others.
_FIRST_KEYS = (
    "preset population elitism mutation swap inversion crossover select mate mutate evaluate "
    "replace tournament temperature stagnation repair candidates budget patience limit interval "
    "carry warm_start choice probes lookahead opener"
)


class _Distance(Operator):
    """The errors in blacks and in whites, summed over past guesses."""

    slot, name = "evaluate", "distance"

    def apply(self, population: Population) -> Floats:
        assert isinstance(population.search, Search)
        return population.search.true_fitness(population)


class _MatchDistance(_Distance):
    """The errors in blacks and in blacks plus whites, so that a misplaced peg counts only once."""

    name = "match-distance"


_FITNESS = by_slot([_Distance, _MatchDistance])
_FitnessKeys: Any = slot_keys(_FITNESS)
_PresetKeys: Any = optional_keys(
    [Generational, TurnAids], without=set(Generational.model_fields) - {"population"}
)


class GeneticSolver(_PresetKeys, _FitnessKeys, Algorithm, Generational):  # type: ignore[misc]
    """Evolves codes consistent with all feedback, and plays the most informative guess.

    A setting left at None follows from the preset and the board; `resolve(game)` shows its value.
    `evomind solvers` lists every key.

    Example:
        >>> solver = evomind.GeneticSolver(population=60, select="ranking", mutation="0.3..0.05")
        >>> evomind.solve("4x6", solver, secret="6514").solved
        True
    """

    name: ClassVar[str] = "ga"
    catalog: ClassVar[Catalog] = {**BUILT_IN, **_FITNESS}

    preset: Literal["default", "frugal", "strong"] = Field(
        "default", description="the rule that fills in the other keys from the board's size"
    )

    @classmethod
    def key_order(cls) -> Iterable[str]:
        return dict.fromkeys([*_FIRST_KEYS.split(), *cls.model_fields])

    def defaults(self, space: Space) -> dict[str, Any]:
        return super().defaults(space) | {"population": Generational().population}

    def resolve(self, game: Game | str) -> dict[str, Any]:
        return super().resolve(game) | ({"elitism": 0.0} if self.replaces_alone() else {})

    def check_problem(self, problem: Problem) -> None:
        super().check_problem(problem)
        if self.evaluate in _FITNESS["evaluate"]:
            raise InputError(
                f"evaluate={self.evaluate} is for games; a problem has its own fitness"
            )

    def generations(
        self, game: Game | str, history: WrittenHistory, *, seed: int = 0
    ) -> Iterator[Population]:
        """Evolve one population for ever against given feedback.

        Args:
            game: A `Game` or its name.
            history: The `(guess, (black, white))` pairs so far.
            seed: The same seed gives the same generations.

        Returns:
            An endless iterator of populations, each a copy that you may keep.
        """
        self.check(game := as_game(game))
        setup, rng = self.on_game(game), solver_rng(seed, Purpose.BENCHMARK, 0)
        search = setup.search(Evidence(game, history), rng, kernel_state(rng))
        populations = setup.algorithm.evolve(search)

        def step() -> Population:
            with seeded_globals(rng, needed=not setup.algorithm.built_in):
                search.true_to_fitness = True  # nothing is collected, so nothing needs proof
                population = next(populations)
            search.generation += 1
            return population.take(np.arange(len(population)))

        return iter(step, None)

    def _set_up(self, game: Game) -> Setup:
        setup = super()._set_up(game)
        values = vars(setup.algorithm)
        by_matches = values["evaluate"] == _MatchDistance.name
        return replace(setup, aids=TurnAids.pick(values), by_matches=by_matches)

    def _values_on(self, game: Game) -> dict[str, Any]:
        values = PRESETS[self.preset](game)
        if values.get("choice") == "learned" and self.changed().get("choice") not in (
            None,
            "learned",
        ):
            values = sized_for_formulas(values, FORMULA_PRESETS[self.preset](game))
        return {**self._neutral_values(), "stagnation": 0, **values}

    def _game_keys(self) -> tuple[str, ...]:
        return (*super()._game_keys(), "preset", *TurnAids.model_fields)
