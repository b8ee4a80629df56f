"""The compiled problems on bits, against naive twins and against ioh."""

import itertools

import numpy as np
import pytest

import evomind
from evomind.core.randomness import Purpose
from evomind.engine.driver import Driver
from evomind.problems.maxsat import read_dimacs

ALL_CODES = np.array(list(itertools.product((0, 1), repeat=8)))
CLAUSES = [[1, -3], [2, 3, -1], [-8], [8, -8], [4, 5, 6, 7, -2]]
DIMACS = "c a formula\np cnf 8 5\n1 -3 0\n2 3 -1 0\n-8 0\n8 -8 0\n4 5 6 7 -2 0\n"


def measured(text, codes, run=0):
    """The values of some codes, and the run's instance."""
    problem = evomind.make_problem(text)
    driver = Driver(problem.space)
    driver.begin(0, None)
    driver.fitness = problem.fitness(driver)
    (driver.fitness.optimum,) = problem.optima(0, Purpose.BENCHMARK, np.array([run]))
    return (-driver.evaluate(driver.adopt(codes)).fitness).tolist(), driver.fitness.optimum


def hiff(bits):
    halves = hiff(bits[: len(bits) // 2]) + hiff(bits[len(bits) // 2 :]) if len(bits) > 1 else 0
    return halves + len(bits) * (len(set(bits)) == 1)


TWINS = {
    "jump:length=8,gap=3": lambda x: 3 + sum(x) if sum(x) in (0, 1, 2, 3, 4, 5, 8) else 8 - sum(x),
    "jump:length=8,gap=1": lambda x: 1 + sum(x),
    "ising:length=8": lambda x: sum(x[place] == x[place - 1] for place in range(8)),
    "hiff:length=8": hiff,
}


@pytest.mark.parametrize("text", TWINS)
def test_every_code_has_its_twins_value(text):
    values, optimum = measured(text, ALL_CODES, run=3)
    assert values == [TWINS[text]((code == optimum).tolist()) for code in ALL_CODES]
    assert max(values) == evomind.make_problem(text).target


@pytest.mark.parametrize("length", [1, 2, 512])
def test_hiff_scores_long_even_stretches(length):
    flips = np.random.default_rng(0).random((20, length)) < 0.01
    codes = np.cumsum(flips, axis=1) % 2
    _, optimum = measured(f"hiff:length={length}", codes)
    assert measured(f"hiff:length={length}", codes ^ optimum)[0] == list(map(hiff, codes.tolist()))


def test_the_ring_is_that_of_ioh():
    ioh = pytest.importorskip("ioh")
    codes = np.random.default_rng(0).integers(0, 2, (50, 100))
    values, optimum = measured("ising", codes)
    ring = ioh.get_problem(19, 1, 100, ioh.ProblemClass.PBO)
    assert values == list(map(ring, (codes ^ optimum).tolist()))


@pytest.mark.parametrize("neighbors", ["adjacent", "random"])
@pytest.mark.parametrize("k", [0, 1, 3, 7])
def test_an_nk_landscape_sums_its_tables_and_peaks_at_its_target(k, neighbors):
    values, row = measured(f"nk:length=8,k={k},neighbors={neighbors}", ALL_CODES)
    places, tables = (part.reshape(8, -1) for part in np.split(row[1:], [8 * (k + 1)]))
    assert [(own[0], len(set(own))) for own in places] == [(bit, k + 1) for bit in range(8)]
    assert values == [
        sum(tables[bit, int("".join(map(str, code[places[bit]])), 2)] for bit in range(8)) / row[0]
        for code in ALL_CODES
    ]
    assert (max(values) == 1) == (neighbors == "adjacent")


def test_each_run_has_an_nk_landscape_of_its_own():
    first, again, second = (measured("nk:length=8", ALL_CODES, run)[0] for run in (0, 0, 1))
    assert first == again != second


@pytest.fixture
def formula(tmp_path):
    def write(text=DIMACS):
        (tmp_path / "f.cnf").write_text(text, encoding="utf-8")
        return tmp_path / "f.cnf"

    return write


def test_maxsat_counts_the_satisfied_clauses(formula):
    assert measured(f"maxsat:file={formula()}", ALL_CODES)[0] == [
        sum(any(code[abs(each) - 1] == (each > 0) for each in clause) for clause in CLAUSES)
        for code in ALL_CODES
    ]
    assert evomind.benchmark(f"maxsat:file={formula()}", "p3", runs=3)[0].best == 5


@pytest.mark.parametrize("count", [1, 7, 8, 64, 69, 100])
def test_maxsat_counts_alike_in_batches_of_any_size(formula, count):
    codes = np.random.default_rng(count).permutation(ALL_CODES)[:count].tolist()
    assert measured(f"maxsat:file={formula()}", codes)[0] == [
        sum(any(code[abs(each) - 1] == (each > 0) for each in clause) for clause in CLAUSES)
        for code in codes
    ]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + DIMACS.replace("\n", "\r\n\r\n"),
        DIMACS.upper().replace(" ", " \t"),
        DIMACS + "%\n0\n\n",
        DIMACS.removesuffix(" 0\n"),
        DIMACS.replace(" 0\n", "\nc between\n 0 "),
    ],
)
def test_a_formula_is_read_as_people_save_it(formula, text):
    _, literals, ends = read_dimacs(formula(text))
    assert [clause.tolist() for clause in np.split(literals, ends[:-1])] == CLAUSES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no line `p cnf"),
        ("1 2 0", "line 1: expected `p cnf"),
        ("p wcnf 2 1 9\n9 1 2 0", "weighted clauses"),
        ("p cnf 10001 1\n1 0", "1 to 10,000 variables"),
        (DIMACS.replace("-8 0", "-9 0", 1), "line 5: '-9' is no literal"),
        (DIMACS.replace("2 3", "2,3"), "line 4: '2,3' is no literal"),
        (DIMACS.replace(" 0\n", "\n"), "announces 5 clauses, but holds 1"),
    ],
)
def test_a_faulty_formula_is_refused_with_its_cause(formula, text, message):
    with pytest.raises(evomind.InputError, match=message):
        evomind.make_problem(f"maxsat:file={formula(text)}")


def test_a_kept_run_refuses_an_edited_formula(formula, tmp_path):
    evomind.benchmark(f"maxsat:file={formula()}", "rls", runs=2, out=tmp_path / "kept")
    edited = formula(DIMACS.replace("8 -8", "7 -7"))
    with pytest.raises(evomind.InputError, match="formula"):
        evomind.benchmark(f"maxsat:file={edited}", "rls", runs=3, out=tmp_path / "kept")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hiff:length=100", "a power of 2"),
        ("jump:length=3,gap=4", "more than length"),
        ("nk:length=4", "needs a length above"),
        ("maxsat", "file"),
    ],
)
def test_keys_that_do_not_fit_are_refused(text, message):
    with pytest.raises(evomind.InputError, match=message):
        evomind.make_problem(text)
