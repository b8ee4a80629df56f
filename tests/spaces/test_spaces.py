"""Spaces of integers, reals, permutations and mixed genes."""

import pickle
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from evomind import InputError, Integers, Mixed, Permutation, Problem, Reals, Space
from evomind.engine.driver import Driver
from evomind.spaces.spelling import as_space, read_genes, write_genes

MIXED = Mixed(
    layers=Integers(1, 4),
    rate=Reals(1e-4, 1, log=True),
    kind=["a", None, (5, 5)],
    weights=Reals(-1, 1, length=2),
)
SPACES = [
    Integers(-20, 20, length=4),
    Integers([7, 0, -(10**15)], [7, 3, 10**15]),
    Reals(-5.12, 5.12, length=3),
    Reals([2, 1e-9, 3], [2, 1e9, 3.0000001], log=True),
    Permutation(300),
    MIXED,
]


def drawn(space, count):
    return Driver(space).random(count).genes


@pytest.mark.parametrize("space", SPACES, ids=str)
def test_a_space_and_its_codes_survive_text_and_pickling(space):
    assert as_space(repr(space)) == pickle.loads(pickle.dumps(space)) == space != Space(3, 2)
    genes = drawn(space, 50)
    assert np.array_equal(space.checked(space.listed(genes)), genes)
    assert all(space.bound().holds(code) for code in genes)
    for code in genes:
        assert repr(read_genes(write_genes(space.reported(code)))) == repr(space.reported(code))


@pytest.mark.parametrize(
    ("space", "cell", "cells"),
    [
        (Integers(-2, 2), lambda code: code[0], 5),
        (Reals(-3, 5), lambda code: code[0] // 1, 8),
        (Reals(1e-4, 1, log=True), lambda code: np.log10(code[0]) // 1, 4),
        (Permutation(4), tuple, 24),
        (MIXED, lambda code: (code["layers"], code["kind"]), 12),
    ],
    ids=["integers", "reals", "log", "permutation", "mixed"],
)
def test_random_codes_are_uniform(space, cell, cells):
    counts = Counter(map(cell, space.listed(drawn(space, 3000))))
    assert len(counts) == cells
    assert stats.chisquare(list(counts.values())).pvalue > 1e-4


@pytest.mark.parametrize("space", [Reals(1e-3, 9, 4, log=True), Permutation(200), MIXED], ids=str)
def test_diversity_is_near_one_at_random_and_zero_for_equal_codes(space):
    genes, bound = drawn(space, 500), space.bound()
    assert bound.diversity(genes) > 0.93
    assert bound.diversity(genes[[0] * 5]) == bound.diversity(genes[:1]) == 0


def test_a_permutation_has_the_diversity_of_the_same_symbols():
    genes = drawn(Permutation(6), 9)
    expected = Space(6, 6, distinct=True).bound().diversity(genes.astype(np.uint8))
    assert Permutation(6).bound().diversity(genes) == expected


def test_a_mixed_code_is_a_dict_of_python_values():
    code = np.array([2, 0.5, 2, -1, 0.25])
    assert repr(MIXED.reported(code)) == repr(
        {"layers": 2, "rate": 0.5, "kind": (5, 5), "weights": [-1.0, 0.25]}
    )
    classes = Mixed(kind=[int, float])
    assert classes.listed(np.ones((1, 1))) == [{"kind": float}]
    assert classes.reported(np.ones(1)) == {"kind": "float"}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Reals(1, 0), "low=1 above high=0"),
        (lambda: Reals(0, float("inf")), "high must be a number"),
        (lambda: Reals("0", 1), "low must be a number"),
        (lambda: Reals(0, 1, log=True), "above 0"),
        (lambda: Reals([0, 0], [1, 1, 1]), "2 by low and 3 by high"),
        (lambda: Reals([0, 0], 1, length=3), "3 by length and 2 by low"),
        (lambda: Integers(0, 2.5), "use Reals"),
        (lambda: Integers([], []), "length must be"),
        (lambda: Permutation(100_001), "2 to 100,000"),
        (lambda: Mixed(), "named genes"),
        (lambda: Mixed(kind="ab"), "kind must be"),
        (lambda: Mixed(order=Permutation(3)), "order must be"),
        (lambda: Problem(sum), "needs a length, or a space"),
        (lambda: Problem(sum, 3, space=Reals(0, 1)), "give only the space"),
        (lambda: Problem(sum, Reals(0, 1)), "as space=Reals"),
        (lambda: Problem(sum, space="print(1)"), "space must be"),
        (lambda: Reals(0, 1, 2).checked([[0, 1.5]]), "1.5 as gene 1, which is a number from 0 to"),
        (lambda: Reals(0, 1).checked([[float("nan")]]), "nan as gene 0"),
        (lambda: Integers(0, 5).checked([[1.5]]), "a whole number from 0 to 5"),
        (lambda: Permutation(3).checked([[0, 2, 2]]), "repeats 2"),
        (lambda: Permutation(3).checked([[0, 1], [0, 1, 2]]), "has 2 genes"),
        (lambda: MIXED.checked([{"layers": 1}]), "must have the genes layers, rate"),
        (lambda: Reals(0, 1, 100_000).check_population(251), "or 250 codes"),
    ],
)
def test_bad_input_is_explained(make, message):
    with pytest.raises(InputError, match=message):
        make()
