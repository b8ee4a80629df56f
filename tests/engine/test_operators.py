import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from evomind import Game, GeneticSolver
from evomind.codebreaker.berghman import _Distinct
from evomind.codebreaker.candidates import collect, empty_table
from evomind.codebreaker.fitness import Evidence
from evomind.codebreaker.repair import allowed_colors
from evomind.core.jit import lean_kernel
from evomind.operators import crossover, mutation, replacement, selection
from evomind.operators.catalog import BUILT_IN
from tests.codebreaker.helpers import applied, population_of, rows
from tests.naive import game as naive
from tests.strategies import codes, games

_collect = lean_kernel(collect)

CROSSOVERS, MUTATIONS = (
    [operator for operator in BUILT_IN[slot].values() if "symbols" in operator.fits]
    for slot in ("mate", "mutate")
)
VARIATIONS = CROSSOVERS + MUTATIONS
RATES = st.sampled_from([0.0, 1e-300, 0.3, 1.0])


@st.composite
def positions(draw, boards):
    game = draw(boards)
    secret, guesses = draw(codes(game)), draw(st.lists(codes(game), max_size=4))
    return game, [(guess, naive.score(secret, guess)) for guess in guesses]


def assert_frequencies(observed, weights):
    counts = Counter(observed)
    assert set(counts) == set(weights)
    scale = counts.total() / sum(weights.values())
    expected = [weight * scale for weight in weights.values()]
    assert stats.chisquare([counts[key] for key in weights], expected).pvalue > 1e-4


@given(positions(games()))
def test_both_fitness_kernels_match_their_twins(position):
    game, history = position
    population = population_of(game, 9, history=history)

    def match_distance(code):
        pairs = [(naive.score(code, guess), feedback) for guess, feedback in history]
        return sum(abs(a[0] - b[0]) + abs(sum(a) - sum(b)) for a, b in pairs)

    expected = [naive.distance(code, history) for code in rows(population)]
    assert population.search.evaluate(population).fitness.tolist() == expected
    population = population_of(game, rows(population), history=history, evaluate="match-distance")
    expected = list(map(match_distance, rows(population)))
    assert population.search.evaluate(population).fitness.tolist() == expected


def test_a_long_history_does_not_overflow_the_distance():
    game = Game(16, 2)
    history = [((0,) * 16, (16, 0)), ((1,) * 16, (0, 16))] * 20
    population = population_of(game, 70, history=history)
    expected = [naive.distance(code, history) for code in rows(population)]
    assert population.search.evaluate(population).fitness.tolist() == expected
    assert min(expected) > 255


@given(st.sampled_from(VARIATIONS), games(), st.integers(1, 7), RATES, RATES, st.integers(0, 99))
def test_variation_keeps_codes_legal(operator, game, size, rate, other_rate, seed):
    rates = {"mutation": rate, "swap": other_rate, "inversion": other_rate, "crossover": rate}
    parents = population_of(game, size, seed=seed)
    before = rows(parents)
    children = rows(applied(operator.pick(rates), parents))
    assert [game.parse_code(child) for child in children] == children
    assert len(children) == size
    assert rate or other_rate or children == before


@pytest.mark.parametrize(
    ("operator", "weights"),
    [
        (crossover.OnePoint, {"0111": 1, "0011": 1, "0001": 1}),
        (crossover.TwoPoint, {"0100": 1, "0110": 1, "0010": 1}),
        (
            crossover.OneOrTwoPoint,
            dict.fromkeys(["0111", "0011", "0001", "0100", "0110", "0010"], 1),
        ),
        (crossover.Uniform, {f"{bits:04b}": 1 for bits in range(16)}),
    ],
)
def test_crossovers_trade_the_pegs_that_they_should(operator, weights):
    children = applied(
        operator(crossover=1), population_of(Game(4, 2), [[0] * 4, [1] * 4] * 600)
    ).genes
    assert (children[::2] + children[1::2] == 1).all()
    assert_frequencies(["".join(map(str, child)) for child in children[::2]], weights)


@pytest.mark.parametrize("operator", CROSSOVERS)
@pytest.mark.parametrize("length", range(3, 10))
def test_packed_crossover_trades_what_gene_by_gene_crossover_does(operator, length):
    """Parents without a common value never need mending, so both boards must breed alike."""
    parents = [range(length), range(length, 2 * length)] * 70
    packed, by_gene = (
        applied(operator(crossover=0.7), population_of(Game(length, 18, repeats=repeats), parents))
        for repeats in (True, False)
    )
    assert rows(packed) == rows(by_gene) != list(map(tuple, parents))


@pytest.mark.parametrize("operator", [crossover.Uniform, mutation.Independent])
def test_a_population_that_is_varied_in_blocks_gets_the_same_children(operator):
    vary = operator.pick({"crossover": 0.5, "mutation": 0.2, "swap": 0.3})
    whole, in_blocks = population_of(Game(), 700), population_of(Game(), 700)
    in_blocks.search.block_rows = 128
    assert rows(applied(vary, whole)) == rows(applied(vary, in_blocks))


def test_everyone_is_a_parent_as_often_as_it_fits():
    population = population_of(Game(1, 5), [[row] for row in range(5)], [0] * 5)
    counts = np.bincount(applied(selection.Everyone(), population, 13).origins)
    assert sorted(counts) == [2, 2, 3, 3, 3]


@pytest.mark.parametrize(
    ("fitness", "maximizes", "weights"),
    [
        ([-100, -200, -300, 0], True, [1, 2, 3, 0]),
        ([-1e-300, -3e-300, math.inf], True, [1, 3, 0]),
        ([0, 1, 2, 3], False, [15, 11, 7, 3]),
        ([500, 500.001, 500.002, 500.003], False, [15, 11, 7, 3]),
        ([-2, -1, 0, 1], True, [15, 11, 7, 3]),
        ([0, 0, math.inf], True, [1, 1, 0]),
        ([math.inf, math.inf], False, [1, 1]),
    ],
)
def test_a_wheel_on_a_problem_is_proportional_or_free_of_unit_and_offset(
    fitness, maximizes, weights
):
    found = np.empty(len(fitness))
    selection.weigh_for_wheel(np.array(fitness, float), False, maximizes, found)
    assert found / found.sum() == pytest.approx(np.array(weights) / sum(weights))


def test_pairs_mate_with_the_given_chance():
    children = applied(
        crossover.OnePoint(crossover=0.3), population_of(Game(2, 2), [[0, 0], [1, 1]] * 1500)
    )
    assert_frequencies(rows(children)[::2], {(0, 1): 0.3, (0, 0): 0.7})


@pytest.mark.parametrize(
    ("operator", "weights"),
    [
        (mutation.Independent(mutation=0.2), {0: 64, 1: 48, 2: 12, 3: 1}),
        (mutation.Sparse(mutation=0.2), {0: 64, 1: 48, 2: 12, 3: 1}),
        (mutation.Independent(swap=0.25), {0: 3, 2: 1}),
        (mutation.PerCode(mutation=0.2), {0: 4, 1: 1}),
        (mutation.Single(mutation=0.1, swap=0.6), {1: 1, 2: 2}),
    ],
)
def test_mutations_change_as_many_pegs_as_their_rates_say(operator, weights):
    children = applied(operator, population_of(Game(3, 5), [[0, 1, 2]] * 2000))
    assert_frequencies((children.genes != [0, 1, 2]).sum(axis=1).tolist(), weights)


@pytest.mark.parametrize("operator", [mutation.Independent, mutation.Sparse])
@pytest.mark.parametrize("chance", [0.01, 0.1])
def test_every_row_and_place_mutates_with_the_same_chance(operator, chance):
    population, changes = population_of(Game(7, 2), [[0] * 7] * 70), np.zeros((70, 7), int)
    vary = operator(mutation=chance).bound(population.search)
    for _ in range(2000):
        changes += vary(population.offspring()).genes
    assert stats.chisquare(changes.ravel()).pvalue > 1e-4
    assert stats.binomtest(int(changes.sum()), 2000 * changes.size, chance).pvalue > 1e-4


def test_inversion_reverses_a_uniform_stretch():
    code = (0, 1, 2, 3)
    stretches = [(i, j) for i in range(4) for j in range(i + 2, 5)]
    weights = {code[:i] + code[i:j][::-1] + code[j:]: 1 for i, j in stretches}
    children = applied(mutation.Independent(inversion=1), population_of(Game(), [code] * 600))
    assert_frequencies(rows(children), weights)


@pytest.mark.parametrize(
    ("operator", "fitness", "weights"),
    [
        (selection.Tournament(), [2, 0, 1, 5], {1: 7, 2: 5, 0: 3, 3: 1}),
        (selection.Tournament(tournament=1), [2, 0, 1, 5], {1: 1, 2: 1, 0: 1, 3: 1}),
        (selection.Tournament(tournament=3), [2, 0, 1, 5], {1: 37, 2: 19, 0: 7, 3: 1}),
        (selection.Tournament(tournament=4), [2, 0, 1, 5], {1: 175, 2: 65, 0: 15, 3: 1}),
        (selection.Roulette(), [2, 0, 1, 5], {1: 6, 2: 3, 0: 2, 3: 1}),
        (selection.Roulette(), [-1, -3, -2, 2], {1: 6, 2: 3, 0: 2, 3: 1}),
        (selection.Universal(), [2, 0, 1, 5], {1: 6, 2: 3, 0: 2, 3: 1}),
        (selection.Ranking(ranking=1.6), [2, 0, 1, 5], {1: 8, 2: 6, 0: 4, 3: 2}),
        (selection.Ranking(ranking=2), [7, 0, 7], {1: 4, 0: 1, 2: 1}),
        (selection.Truncation(), [2, 0, 1, 5, 7], {1: 1, 2: 1}),
        (selection.Truncation(truncation=0.6), [2, 0, 1, 5, 7], {0: 1, 1: 1, 2: 1}),
    ],
)
def test_selections_favor_low_fitness(operator, fitness, weights):
    population = population_of(Game(1, 5), [[row] for row in range(len(fitness))], fitness)
    parents = applied(operator, population, 2000)
    assert parents.genes[:, 0].tolist() == parents.origins.tolist()
    assert_frequencies(parents.origins.tolist(), weights)


def test_universal_sampling_gives_each_its_share_to_within_one_in_a_random_order():
    population = population_of(Game(1, 4), [[0], [1], [2], [3]], [2, 0, 1, 5])
    parents = applied(selection.Universal(), population, 50).origins
    assert np.abs(np.bincount(parents) - np.array([2, 6, 3, 1]) * 50 / 12).max() < 1
    assert (np.diff(parents) < 0).sum() > 5


FITNESS = st.integers(0, 4) | st.floats(min_value=-1e308)


@given(st.data(), st.lists(FITNESS, min_size=1, max_size=150))
def test_elitism_keeps_the_best_and_every_child(data, fitness):
    game, size = Game(1, 26), len(fitness)
    kept = data.draw(st.integers(0, size - 1))
    population = population_of(game, [[row] for row in range(size)], fitness)
    children = population_of(game, size - kept, [9] * (size - kept))
    survivors = applied(replacement.Elitism(), population, children)
    best = sorted(range(size), key=lambda row: (fitness[row], -row))[:kept]
    assert sorted(survivors.genes[:kept, 0]) == sorted(best)
    assert rows(survivors)[kept:] == rows(children)
    elites = survivors.genes[:kept, 0]
    assert survivors.fitness.tolist() == [fitness[row] for row in elites] + [9] * len(children)


@given(st.data(), st.lists(FITNESS, min_size=1, max_size=150))
def test_the_best_of_all_is_a_stable_sort_in_which_children_come_first(data, fitness):
    size, game = data.draw(st.integers(1, len(fitness))), Game(2, 26)
    everyone = population_of(game, [divmod(row, 26) for row in range(len(fitness))], fitness)
    children = everyone.take(np.arange(len(fitness) - size))
    parents = everyone.take(np.arange(len(fitness) - size, len(fitness)))
    survivors = applied(replacement.Plus(), parents, children)
    assert rows(survivors) == rows(everyone.best(size))
    assert survivors.fitness.tolist() == sorted(fitness)[:size]


@pytest.mark.parametrize("loss", [-2, -0.5, 0, 0.5, 1, 2, 100])
def test_crowding_follows_the_metropolis_rule(loss):
    parents = population_of(Game(1, 2), [[0]] * 2000, [3] * 2000)
    children = population_of(Game(1, 2), [[1]] * 2000, [3 + loss] * 2000)
    survivors = applied(replacement.Crowding(temperature=0.8), parents, children)
    assert (survivors.fitness == 3 + loss * survivors.genes[:, 0].astype(int)).all()
    chance = min(1, math.exp(-loss / 0.8))
    assert stats.binomtest(int(survivors.genes.sum()), 2000, chance).pvalue > 1e-4


def test_crowding_samples_the_consistent_codes_evenly():
    game, history = Game(3, 4), [((0, 0, 1), (1, 1))]
    slots = {"select": "everyone", "mutate": "single", "replace": "crowding"}
    rates = {"mutation": 0.3, "swap": 0.5, "inversion": 0, "crossover": 0}
    generations = GeneticSolver(population=500, **rates, **slots).generations(game, history)
    last = [next(generations) for _ in range(60)][-1]
    sample = [code for code, distance in zip(rows(last), last.fitness, strict=True) if not distance]
    assert_frequencies(sample, dict.fromkeys(naive.consistent_codes(game, history), 1))


@given(positions(games(max_pegs=4, max_colors=4)))
def test_repair_rules_out_no_consistent_code(position):
    game, history = position
    evidence = Evidence(game, history)
    allowed = allowed_colors(evidence)

    def is_allowed(code):
        return all(allowed[peg] >> color & 1 for peg, color in enumerate(code))

    assert all(map(is_allowed, naive.consistent_codes(game, history)))
    codes = population_of(game, 20, history=history, repair=True)
    repaired = rows(codes.search.evaluate(codes))
    assert [game.parse_code(code) for code in repaired] == repaired
    assert not game.repeats or all(map(is_allowed, repaired))


def test_a_guess_without_matches_rules_its_colors_out():
    assert allowed_colors(Evidence(Game(2, 4), [("12", (0, 0))])).tolist() == [0b1100, 0b1100]


@given(st.data(), st.sampled_from([3, 5, 8, 14]), st.integers(1, 30))
def test_candidates_are_the_first_distinct_consistent_codes(data, pegs, capacity):
    pool = data.draw(st.lists(codes(Game(pegs, 3)), min_size=1))
    offers = data.draw(st.lists(st.tuples(st.sampled_from(pool), st.booleans()), min_size=1))
    genes, misses = zip(*offers, strict=True)
    kept, table = np.empty((capacity, pegs), np.uint8), empty_table(capacity)
    added = _collect(np.array(genes, np.uint8), np.array(misses, float), kept, 0, table)
    expected = list(dict.fromkeys(code for code, miss in offers if not miss))[:capacity]
    assert list(map(tuple, kept[:added].tolist())) == expected


def test_berghmans_generations_hold_no_code_twice():
    population = applied(_Distinct(), population_of(Game(), [[1, 2, 3, 4]] * 150))
    assert len(set(rows(population))) == 150
    assert rows(population)[0] == (1, 2, 3, 4)
