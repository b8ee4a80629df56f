"""The operators on numbers and on permutations, against their definitions."""

import itertools
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from evomind import Integers, Permutation, Reals
from evomind.engine.driver import Driver
from evomind.operators import numeric, ordering
from evomind.operators.catalog import BUILT_IN
from tests.spaces.test_spaces import SPACES

VARIATIONS = [*BUILT_IN["mate"].values(), *BUILT_IN["mutate"].values()]


def varied(operator, space, codes):
    search = Driver(space)
    return operator.bound(search)(search.adopt(codes)).genes


def edges(tour):
    return set(map(frozenset, zip(tour, np.roll(tour, 1).tolist(), strict=True)))


@pytest.mark.parametrize(
    ("operator", "space"),
    [
        (each, space)
        for space in [*SPACES, Permutation(2)]
        for each in VARIATIONS
        if each.suits(space)
    ],
    ids=lambda each: getattr(each, "name", str(each)),
)
def test_codes_stay_legal_and_change_only_by_chance(operator, space):
    parents = Driver(space).random(201).genes
    if "bounded" in space.traits:
        parents[:40:3], parents[1:40:3] = space.low, space.high
    children = varied(operator.pick({"crossover": 1, "mutation": 0.7}), space, parents)
    assert np.array_equal(space.checked(children), children)
    assert space.length == 2 or not np.array_equal(children, parents)
    assert np.array_equal(varied(operator(), space, parents), parents)


@pytest.mark.parametrize(("eta", "reach"), [(2, 1e9), (20, 1e9), (2, 2.0)])
def test_sbx_spreads_by_its_published_distribution(eta, reach):
    operator = numeric.SimulatedBinary(crossover=1, eta=eta)
    children = varied(operator, Reals(-reach, reach), [[-1], [1]] * 4000).reshape(-1, 2)
    assert np.allclose(children.sum(axis=1), 0)
    spreads = np.abs(children[np.abs(children[:, 0]) != 1, 0])
    assert 1850 < len(spreads) < 2150

    def below(spread):
        return np.where(spread <= 1, spread ** (eta + 1) / 2, 1 - spread ** -(eta + 1.0) / 2)

    assert stats.kstest(spreads, lambda x: below(x) / below(np.array(reach))).pvalue > 1e-4


@pytest.mark.parametrize(
    ("operator", "codes", "below"),
    [
        (numeric.Blend(crossover=1), [[0.1], [0.5]], stats.uniform(0, 0.7).cdf),
        (numeric.Gaussian(mutation=1, sigma=0.05), [[0.5]], stats.norm(0.5, 0.05).cdf),
        (
            numeric.Polynomial(mutation=1, eta=30),
            [[0.5]],
            lambda x: np.where(x < 0.5, (0.5 + x) ** 31 / 2, 1 - (1.5 - x) ** 31 / 2),
        ),
        (
            numeric.Multiscale(mutation=1),
            [[0.0]],
            lambda x: 1 - np.sqrt(np.log(x) / np.log(1e-8)),
        ),
    ],
    ids=["blend", "gaussian", "polynomial", "multiscale"],
)
def test_steps_follow_their_distributions(operator, codes, below):
    genes = varied(operator, Reals(0, 1), codes * 3000).ravel()
    assert stats.kstest(genes[genes > 0], below).pvalue > 1e-4


def test_a_mutated_whole_number_changes_at_its_bounds_too():
    parents = np.array([[0, 1, 2]] * 300)
    children = varied(numeric.Polynomial(mutation=1), Integers(0, 2, 3), parents)
    assert (children != parents).all()
    assert set(children[:, 1]) == {0, 2}


def order_child(mine, theirs, start, stop):
    rest = [item for item in theirs[stop:] + theirs[:stop] if item not in mine[start:stop]]
    return tuple(np.roll(mine[start:stop] + rest, start).tolist())


def pmx_child(mine, theirs, start, stop):
    mapping = dict(zip(theirs[start:stop], mine[start:stop], strict=True))

    def resolved(item):
        return resolved(mapping[item]) if item in mapping else item

    return (*map(resolved, mine[:start]), *theirs[start:stop], *map(resolved, mine[stop:]))


@pytest.mark.parametrize(
    ("operator", "twin"), [(ordering.Order, order_child), (ordering.PartiallyMapped, pmx_child)]
)
def test_order_and_pmx_breed_the_children_of_their_twins(operator, twin):
    one, other = [3, 0, 6, 1, 5, 2, 4], [1, 2, 3, 4, 0, 6, 5]
    children = varied(operator(crossover=1), Permutation(7), [one, other] * 600)
    assert set(map(tuple, children.reshape(-1, 14).tolist())) == {
        twin(one, other, *cuts) + twin(other, one, *cuts)
        for cuts in itertools.combinations(range(8), 2)
    }


def test_edge_children_are_made_of_their_parents_edges():
    space = Permutation(200)
    one, other = Driver(space).random(2).genes.tolist()
    for child in varied(ordering.Edge(crossover=1), space, [one, other] * 10).tolist():
        assert len(edges(child) - edges(one) - edges(other)) <= 20
    twins = varied(ordering.Edge(crossover=1), space, [one, one[::-1]]).tolist()
    assert edges(twins[0]) == edges(twins[1]) == edges(one)


def test_each_move_reaches_its_neighbors_and_no_others():
    code, pairs = list(range(5)), list(itertools.permutations(range(5), 2))
    swaps = [[{a: b, b: a}.get(item, item) for item in code] for a, b in pairs]
    insertions = [np.insert(np.delete(code, a), b, a).tolist() for a, b in pairs]
    inversions = [code[:a] + code[a : b + 1][::-1] + code[b + 1 :] for a, b in map(sorted, pairs)]
    for operator, neighbors in {
        ordering.Swap: swaps,
        ordering.Insertion: insertions,
        ordering.Inversion: inversions,
        ordering.Rearrange: swaps + insertions + inversions,
    }.items():
        search = Driver(Permutation(5))
        once = operator().bound(search)
        once.changes_every_code = True
        seen = Counter(map(tuple, once(search.adopt([code] * 3000)).genes.tolist()))
        expected = Counter(map(tuple, neighbors * (3000 // len(neighbors))))
        assert set(seen) == set(expected)
        assert stats.chisquare([seen[key] for key in expected], [*expected.values()]).pvalue > 1e-4
