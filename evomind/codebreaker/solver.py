"""The `ga` solver: the generational algorithm with presets, and with a fitness slot."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Literal

from pydantic import Field

from evomind.algorithms.generational import Generational
from evomind.algorithms.keys import choice_key, read_choice
from evomind.codebreaker.breeder import Breeder
from evomind.codebreaker.fitness import Evidence, WrittenHistory
from evomind.codebreaker.presets import PRESETS
from evomind.codebreaker.turn import TurnAids
from evomind.core.errors import InputError
from evomind.core.randomness import Purpose, solver_rng
from evomind.core.settings import Key
from evomind.engine.population import Population
from evomind.games.rules import Game, as_game
from evomind.operators.stand_ins import decorates_built_in
from evomind.problems.problem import Problem

#: The errors in blacks and in whites; or in blacks and matches, where a misplaced peg counts once;
#: or for large boards, the pegs that seem wrong.
_DISTANCES = ("distance", "match-distance", "peg-distance")
#: Kept runs are known by their labels, so these keys stay in this order, ahead of any others.
_FIRST_KEYS = (
    "preset population elitism mutation swap inversion crossover select mate mutate evaluate "
    "replace tournament temperature stagnation repair candidates budget patience limit interval "
    "carry warm_start choice probes lookahead opener"
)


class GeneticSolver(Breeder):
    """Evolves codes consistent with all feedback, and plays the most informative guess.

    A setting left at None follows from the preset and the board; `resolve(game)` shows its value.
    `evomind solvers` lists every key.

    Example:
        >>> solver = evomind.GeneticSolver(population=60, select="ranking", mutation="0.3..0.05")
        >>> evomind.solve("4x6", solver, secret="6514").solved
        True
    """

    name: ClassVar[str] = "ga"
    _held = Generational
    _rules = (*Breeder._rules, TurnAids)
    evolve: ClassVar[Any] = Generational.evolve

    preset: Literal["default", "frugal", "strong"] = Field(
        "default", description="the rule that fills in the other keys from the board's size"
    )

    @classmethod
    @functools.cache
    def describe(cls) -> Mapping[str, Key]:
        """Every key with its type, default and range."""
        keys = {**super().describe(), "evaluate": choice_key("evaluate", _DISTANCES)}
        keys["population"] = replace(keys["population"], default=None)
        return {name: keys[name] for name in [*_FIRST_KEYS.split(), *keys]}

    def resolve(self, game: Game | str) -> dict[str, Any]:
        users = self._operators().get("replace")
        stands_alone = users and not decorates_built_in("replace", users)
        return super().resolve(game) | ({"elitism": 0.0} if stands_alone else {})

    def resolve_problem(self, problem: Problem) -> dict[str, Any]:
        values = super().resolve_problem(problem)
        return values | {"evaluate": values["evaluate"] or _DISTANCES[0]}

    def check(self, game: Game) -> None:
        if self.evaluate == "peg-distance" and (game.lies or game.lexicon or not game.counts_pegs):
            raise InputError("evaluate=peg-distance needs a whole Mastermind board without lies")
        super().check(game)

    def check_problem(self, problem: Problem) -> None:
        super().check_problem(problem)
        if self.evaluate in _DISTANCES:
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
        search, rng = self.on_game(game).new_search(), solver_rng(seed, Purpose.BENCHMARK, 0)
        state, nothing = int(rng.bit_generator.random_raw()), search.driver.seeds
        search.begin(Evidence(game, history), state, rng, trace=False, carried=nothing)
        with search.evolution.seeded():
            populations = search.evolution.generations()

        def step() -> Population:
            with search.evolution.seeded(), search.evolution.blame:
                population: Population = next(populations)
            search.driver.generation += 1
            return population.widened()

        return iter(step, None)

    @classmethod
    def _slots(cls) -> list[str]:
        return [*super()._slots(), "evaluate"]

    @classmethod
    def _read(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        values = super()._read(given)
        if "evaluate" in given:
            values["evaluate"] = read_choice("evaluate", given["evaluate"], _DISTANCES)
        return values

    def _usual_on(self, game: Game) -> dict[str, Any]:
        return {"stagnation": 0, "evaluate": _DISTANCES[0], **PRESETS[self.preset](game)}

    def _game_keys(self) -> tuple[str, ...]:
        return (*super()._game_keys(), "preset")
