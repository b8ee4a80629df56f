"""Rates that change, the parameters inside a key, and notices about keys."""

import itertools
import pickle

import numpy as np
import pytest
from deap import tools

import evomind
from evomind import GeneticSolver, InputError
from evomind.algorithms.generational import Generational
from evomind.codebreaker import turn
from evomind.codebreaker.breeder import as_solver
from evomind.core.settings import number
from evomind.operators.catalog import BUILT_IN
from evomind.operators.selection import Tournament
from tests.codebreaker.helpers import population_of
from tests.engine.mine import fading
from tests.engine.test_contract import run
from tests.engine.test_operators import assert_frequencies

ENDLESS = "trap:length=60,block=20"


def test_a_line_runs_over_the_budget_and_adds_its_curve():
    curves = run("ga:population=10,elites=0,mutation=0.2..0", ENDLESS, 110, trace=True).curves
    assert np.isnan(curves["mutation"][0])
    assert curves["mutation"][1:] == pytest.approx([0.2 * (1 - n / 11) for n in range(1, 11)])


def test_a_line_that_is_the_default_stays_out_of_the_label():
    assert (
        evomind.make_solver("annealing:temperature=2.0..0.2,walkers=3").label
        == "annealing:walkers=3"
    )


def test_a_function_of_the_search_is_a_rate_and_reads_back():
    solver = evomind.make_solver("one-plus-one").with_settings(mutation=fading)
    assert run(solver, ENDLESS, 4, trace=True).curves["mutation"][1:] == (0.2, 0.4 / 3, 0.1)
    for copy in (evomind.make_solver(solver.text), pickle.loads(pickle.dumps(solver))):
        assert run(copy, ENDLESS) == run(solver, ENDLESS)
    with pytest.raises(InputError, match=r"fading.* gave 2.0, which is outside"):
        run(solver.with_settings(**{"mutation.start": 4}), ENDLESS)


def test_a_self_adjusting_rate_follows_its_rule_within_its_limits():
    solver = "one-plus-one:mutation=Self_Adjusting(factor=1.5)"
    curves = run(solver, "leading-ones:length=50", 150, trace=True).curves
    rates = np.array(curves["mutation"][1:-1])
    steps = (rates[1:] / rates[:-1])[(rates[1:] < 0.5) & (rates[1:] > 50**-2)]
    assert set(steps.round(9)) == {round(1.5 ** (np.e - 1), 9), round(1 / 1.5, 9)}
    assert 50**-2 <= rates.min() < rates.max() <= 0.5


def test_a_heavy_tailed_rate_is_drawn_for_each_child():
    search = population_of(evomind.Game(8, 2), 1).search
    rate = GeneticSolver(mutation="heavy-tailed").mutation
    assert_frequencies(
        [rate.at(search) * 8 for _ in range(3000)], {k: k**-1.5 for k in range(1, 5)}
    )


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("mutation=0.5..1.5", "mutation must be a number from 0 to 1, or START.*not '0.5..1.5'"),
        ("mutation=0.5..", "START..END"),
        ("swap=self-adjusting", "swap must be a number"),
        ("mutation=self-adjust", "did you mean 'self-adjusting'"),
        ("mutation=heavy-tailed(exponent=-1)", "exponent must be a number from 0 to 10"),
        ("mutation.factor=2", "unknown key"),
        ("ranking=2.5", "from 1 to 2"),
        ("truncation=0", "truncation must be"),
    ],
)
def test_a_rate_outside_its_range_is_refused(setting, cause):
    with pytest.raises(InputError, match=cause):
        evomind.make_solver(f"ga:{setting}")


@pytest.mark.parametrize(
    ("setting", "key", "value", "result"),
    [
        ("mutation=0.3..0.1", "mutation.end", 0.05, "mutation=0.3..0.05"),
        ("mutation=self-adjusting", "mutation.factor", 1.3, "mutation=self-adjusting(factor=1.3)"),
        ("mate=deap.tools:cxUniform(indpb=1)", "mate.indpb", "0.4", "cxUniform(indpb=0.4)"),
    ],
)
def test_parameters_inside_a_key_can_be_changed(setting, key, value, result):
    solver = evomind.make_solver(f"ga:{setting}")
    assert solver.tunable_keys()[key].kind is float
    assert solver.with_settings(**{key: value}).label.endswith(result)
    assert evomind.make_solver(f"ga:{setting},{key}={value}").label.endswith(result)


def test_the_arguments_of_a_registered_operator_can_be_changed_in_a_copy():
    solver = GeneticSolver()
    solver.toolbox.register("select", tools.selTournament, tournsize=2)
    copy = solver.with_settings(**{"select.tournsize": 5, "swap": 0})
    assert copy.label == "ga:swap=0.0,select=deap.tools:selTournament(tournsize=5)"
    assert solver.label.endswith("tournsize=2)")


@pytest.mark.parametrize(
    ("solver", "arena", "notice"),
    [
        ("ga:temperature=1", "4x6", "temperature has no effect with replace=elitism"),
        ("ga:preset=strong,elitism=0.1", "4x6", "elitism has no effect with replace=crowding"),
        ("ga:elitism=0.1,elites=2", "4x6", "elitism has no effect with elites=2"),
        ("ga:population=25", "4x6", "rounds to nobody; set elites=1"),
        ("ga:swap=0.1,mutate=deap.tools:mutShuffleIndexes(indpb=0.1)", "4x6", "swap has no"),
        ("ga:mutation=0,swap=0,inversion=0,stagnation=0", "4x6", "cannot progress"),
        ("umda:candidates=5", "onemax", "candidates has no effect on a problem"),
        ("ga:population=26,crossover=0.5,mate=deap.tools:cxOnePoint", "4x6", None),
    ],
)
def test_notices(solver, arena, notice):
    arena = evomind.Game.parse(arena) if "x6" in arena else evomind.make_problem(arena)
    notices = list(evomind.make_solver(solver).notices(arena))
    assert [notice in each for each in notices] == ([True] if notice else [])


def test_two_operators_may_have_a_key_of_one_name(monkeypatch):
    class Boltzmann(Tournament):
        name = "boltzmann"
        temperature: float = number(7.0, 0, 1000, "how evenly parents are drawn")

    class Annealed(Generational):
        name = "annealed"

    monkeypatch.setitem(BUILT_IN["select"], "boltzmann", Boltzmann)
    solver, problem = as_solver(Annealed)(select="boltzmann"), evomind.make_problem("onemax")

    def temperatures(**keys):
        algorithm = solver.with_settings(**keys).on_problem(problem).algorithm
        return algorithm.select.temperature, getattr(algorithm.replace, "temperature", None)

    assert temperatures(temperature=500) == (500, None)
    assert temperatures(replace="crowding") == (7, 0.3)
    assert temperatures(replace="crowding", **{"select.temperature": 2}) == (2, 0.3)
    assert temperatures(replace="crowding", **{"replace.temperature": 2}) == (7, 2)
    with pytest.raises(InputError, match=r"write select\.temperature or replace\.temperature"):
        temperatures(replace="crowding", temperature=1)


def test_a_key_may_name_its_slot():
    assert evomind.make_solver("ga:select.tournament=4").label == "ga:tournament=4"


def test_a_count_of_elites_stays_unchanged():
    solver = GeneticSolver(population=10, elites=3, mutation=1)
    first, second = itertools.islice(solver.generations("4x6", [("1122", (1, 0))]), 2)
    assert sorted(second.fitness[:3]) == sorted(first.fitness)[:3]
    assert second.search.evaluations == 17


def test_a_turn_that_heads_for_its_limit_says_so(monkeypatch, caplog):
    monkeypatch.setattr(turn, "_PATIENT_SECONDS", 0)
    monkeypatch.setattr(turn, "_LONG_SECONDS", 0)
    monkeypatch.setattr(turn.TurnSearch, "_next_notice", 0)
    player = GeneticSolver(budget=900, limit=3000).start(evomind.Game(), np.random.default_rng(0))
    player.observe((0, 0, 0, 0), (0, 0))
    player.observe((0, 0, 0, 1), (3, 0))
    player.guess()
    assert caplog.text.count("limit=3000") == 1
