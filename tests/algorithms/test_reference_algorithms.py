"""RLS, children that always change, the (1+(λ,λ)) GA and P3."""

import collections
import itertools

import numpy as np
import pytest
from scipy import stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import evomind
from evomind.algorithms import p3
from evomind.operators.neighbors import positive_binomial


def state(seed=1):
    return np.array([seed], np.uint64)


def evaluated(solver, length=20, values=2):
    """The codes that a run evaluates, on a plateau."""
    codes = []

    def flat(code):
        codes.append(list(code))
        return 0

    result = evomind.benchmark(evomind.Problem(flat, length, values), solver, runs=1)[0]
    return np.array(codes[: int(result.mean_evaluations)])


def strengths(solver, **space):
    return np.count_nonzero(np.diff(evaluated(f"{solver}budget=2000", **space), axis=0), axis=1)


@pytest.mark.parametrize("chance", [1e-300, 0.01, 0.3, 0.99])
def test_a_positive_binomial_has_its_exact_distribution(chance):
    stream, exact = state(), stats.binom.pmf(np.arange(9), 8, chance) * (np.arange(9) > 0)
    draws = [positive_binomial(8, chance, stream) for _ in range(10_000)]
    assert np.bincount(draws, minlength=9) / 10_000 == pytest.approx(exact / exact.sum(), abs=0.02)


@pytest.mark.parametrize(
    ("solver", "strength"),
    [
        ("rls:", 1),
        ("one-plus-one:resample=true,mutation=0,", 1),
        ("one-plus-one:resample=true,mutation=1,", 20),
    ],
)
def test_a_child_differs_in_exactly_so_many_genes(solver, strength):
    assert set(strengths(solver, values=3)) == {strength}


def test_resampling_leaves_out_only_the_unchanged_children():
    assert (strengths("one-plus-one:") == 0).mean() == pytest.approx(0.95**20, abs=0.04)
    changes = strengths("one-plus-one:resample=true,")
    assert changes.min() == 1
    assert changes.mean() == pytest.approx(1 / (1 - 0.95**20), abs=0.07)


def test_resampled_heavy_tails_follow_the_power_law():
    changes, law = strengths("one-plus-one:resample=true,mutation=heavy-tailed,"), np.arange(1, 11)
    shares = np.bincount(changes) / len(changes)
    assert shares == pytest.approx([0, *law**-1.5 / (law**-1.5).sum()], abs=0.04)


def test_the_exact_mean_of_the_plain_ea_is_not_claimed_for_resampling():
    solvers = ["one-plus-one", "one-plus-one:resample=true"]
    plain, resampled = evomind.benchmark("onemax:length=9", solvers, runs=2)
    assert plain.exact_evaluations > 0
    assert resampled.exact_evaluations is None


def test_a_generation_has_equally_far_mutants_and_then_new_children():
    parent, *rest = evaluated("one-plus-lambda-lambda:offspring=12,budget=14", length=200)
    mutants, child = np.array(rest[:12]) != parent, rest[12] != parent
    assert len(set(mutants.sum(axis=1))) == 1
    assert 0 < child.sum() < mutants[0].sum()
    assert any((child <= mutant).all() for mutant in mutants)


@pytest.mark.parametrize(
    "solver", ["one-plus-one:resample=true", "one-plus-lambda-lambda", "p3", "rls"]
)
def test_a_run_does_not_depend_on_those_before_it(solver, tmp_path):
    problem = "leading-ones:length=30"
    for runs in (3, 6):
        resumed = evomind.benchmark(problem, solver, runs=runs, out=tmp_path)
    assert resumed[0].mean_evaluations == (
        evomind.benchmark(problem, solver, runs=6)[0].mean_evaluations
    )


def level_of(codes):
    level, stream = p3.empty_level(codes[:1]), state()
    for row in range(len(codes)):
        level = p3.joined(level, codes[row : row + 1], stream)
    return level


def clusters_of(clusters, following):
    def genes(first, size):
        return itertools.accumulate(range(size - 1), lambda gene, _: following[gene], initial=first)

    return [frozenset(genes(*cluster)) for cluster in clusters]


def test_distances_are_those_of_counted_entropies():
    codes = np.random.default_rng(0).integers(0, 5, (150, 6), np.uint8)

    def entropy(*genes):
        return stats.entropy(list(collections.Counter(map(tuple, codes[:, genes])).values()))

    naive = [[2 - (entropy(i) + entropy(j)) / entropy(i, j) for j in range(6)] for i in range(6)]
    assert p3.distances(level_of(codes).weights, 150) == pytest.approx(np.array(naive), abs=1e-6)


@pytest.mark.parametrize("length", [2, 3, 40])
def test_the_tree_is_scipys_average_linkage_smallest_first(length):
    gaps = np.random.default_rng(length).random(length * (length - 1) // 2)
    _, nodes = hierarchy.to_tree(hierarchy.linkage(gaps, "average"), rd=True)
    found = clusters_of(*p3.linkage_tree(squareform(gaps), state()))
    assert set(found) == {frozenset(node.pre_order()) for node in nodes[:-1]}
    assert list(map(len, found)) == sorted(len(node.pre_order()) for node in nodes[:-1])


def test_genes_that_always_go_together_are_not_split():
    one, other = np.random.default_rng(1).integers(0, 3, (2, 70), np.uint8)
    level = level_of(np.column_stack([one, other, 2 - one, other, one]))
    assert clusters_of(level.clusters, level.following) == [{1, 3}, {0, 2, 4}]


def test_p3_solves_traps_in_about_the_published_evaluations():
    (result,) = evomind.benchmark("trap:length=100,block=5", "p3", runs=30, trace=0)
    assert result.solved == 30
    assert 9_000 < np.median(result.series.column("evaluations")) < 16_000


def test_p3_learns_scattered_blocks_of_many_values():
    @evomind.compiled
    def traps(code):
        total = 0
        for block in range(10):
            right = int(code[block] == 2) + int(code[block + 10] == 0) + int(code[block + 20] == 3)
            total += 3 if right == 3 else 2 - right
        return total

    problem = evomind.Problem(traps, 30, 4, maximize=True, target=30)
    results = evomind.benchmark(problem, ["p3:budget=100000", "rls:budget=100000"], runs=5)
    assert [result.solved for result in results] == [5, 0]


def test_p3_does_not_repeat_a_trial_that_would_fail():
    met = []

    def traps(code):
        met.append(bytes(code))
        return sum(5 if ones == 5 else 4 - ones for ones in np.reshape(code, (-1, 5)).sum(axis=1))

    problem = evomind.Problem(traps, 100, maximize=True, noisy=False)
    evomind.benchmark(problem, "p3:budget=20000", runs=1)
    assert len(set(met)) > 0.9 * len(met) >= 18_000


def test_p3_refuses_more_genes_than_it_can_pair():
    with pytest.raises(evomind.InputError, match="at most 2,048 genes"):
        evomind.benchmark("onemax:length=2049", "p3")
