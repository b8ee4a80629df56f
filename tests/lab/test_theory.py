import math

import numpy as np
import pytest

import evomind
from evomind.lab.theory import schemes, takeover
from evomind.reproduction import theory
from evomind.reproduction.figures import Context, ExactFigure
from tests.naive import theory as naive


def test_every_computed_figure_equals_its_reference():
    computed = [figure for figure in theory.FIGURES if isinstance(figure, ExactFigure)]
    assert {figure.check(Context()).verdict for figure in computed} == {"exact"}


@pytest.mark.parametrize("size", [2, 3, 4])
@pytest.mark.parametrize(
    ("keys", "chances"),
    [
        ("tournament=1", lambda _: naive.tournament(1)),
        ("tournament=3", lambda _: naive.tournament(3)),
        ("select=ranking,ranking=1.7", lambda _: naive.ranking(1.7)),
        ("select=truncation,truncation=0.5", lambda size: naive.truncation(math.ceil(size / 2))),
    ],
)
def test_selection_equals_the_chain_over_whole_populations(size, keys, chances):
    exact = evomind.exact_selection(f"ga:population={size},{keys}")
    figures = exact.takeover_generations, exact.best_lost, exact.diversity_loss
    assert figures == pytest.approx(naive.takeover(chances(size), size))
    best_first = {2: [0.56419], 3: [0.84628, 0], 4: [1.02938, 0.29701]}[size]  # order statistics
    means = np.concatenate([best_first, -np.flip(best_first[: size // 2])])
    assert exact.intensity == pytest.approx(chances(size)(np.arange(size)) @ means, abs=1e-5)


@pytest.mark.parametrize(
    "scheme",
    [schemes.Tournament(700, 2), schemes.Ranking(700, 1.05), schemes.Truncation(700, 0.4)],
)
def test_interpolating_between_states_changes_next_to_nothing(scheme, monkeypatch):
    whole = takeover.TakeoverChain(scheme.size, scheme.chance_of_best)
    monkeypatch.setattr(takeover, "MOST_STATES", 125)  # as sparse as 1,500 among 100,000
    sparse = takeover.TakeoverChain(scheme.size, scheme.chance_of_best)
    assert sparse.generations == pytest.approx(whole.generations, rel=1e-4)
    assert sparse.best_lost == pytest.approx(whole.best_lost, rel=1e-4)


def test_the_exact_curve_is_that_of_the_runs_that_take_over():
    curve = schemes.Tournament(2, 2).takeover_curve(3)  # one copy stays one with the chance 3/8
    assert curve == pytest.approx(1 - (3 / 8) ** np.arange(4) / 2)


@pytest.mark.parametrize(
    ("name", "fitness"), [("onemax", naive.onemax), ("leading-ones", naive.leading_ones)]
)
@pytest.mark.parametrize(("length", "values"), [(1, 2), (6, 2), (4, 3)])
def test_run_times_equal_the_chain_over_whole_codes(name, fitness, length, values):
    changes = np.arange(1, max(length // 2, 1) + 1)
    tail = list(zip(changes / length, changes**-1.5 / np.sum(changes**-1.5), strict=True))
    falling = [0.9 / (score + 1) for score in range(length)]
    for mutation, rates in (
        (0.3, lambda _: [(0.3, 1)]),
        (falling, lambda score: [(falling[score], 1)]),
        ("heavy-tailed", lambda _: tail),
    ):
        exact = evomind.exact_evaluations(f"{name}:length={length},values={values}", mutation)
        assert exact == pytest.approx(naive.one_plus_one(fitness, length, values, rates))


@pytest.mark.parametrize("problem", ["onemax", "leading-ones"])
@pytest.mark.parametrize("mutation", [0, 1])
def test_a_run_that_can_get_stuck_has_an_infinite_mean(problem, mutation):
    assert evomind.exact_evaluations(problem, mutation) == math.inf


@pytest.mark.parametrize(
    ("problem", "mutation", "message"),
    [
        ("trap", None, "known for onemax and leading-ones"),
        ("onemax", 2, "from 0 to 1"),
        ("onemax", "self-adjusting", "no exact mean"),
        ("onemax", [0.1], "give 100 rates"),
        ("onemax:length=1", [math.nan], "rates from 0 to 1"),
        ("onemax:length=301", "heavy-tailed", "up to a length of 300"),
    ],
)
def test_what_has_no_exact_mean_is_refused(problem, mutation, message):
    with pytest.raises(evomind.InputError, match=message):
        evomind.exact_evaluations(problem, mutation)


def test_a_benchmark_shows_the_exact_mean_only_where_it_holds(cli):
    solvers = ["one-plus-one", "random-search", "one-plus-one:stagnation=50"]
    solvers += ["one-plus-one:mutation=self-adjusting", "one-plus-one:mutation=0.3..0.1"]
    words = ["bench", "--problem", "onemax:length=5,values=3", "--runs", 2, "--jobs", 1]
    words += [word for solver in solvers for word in ("--solver", solver)]
    exact = [row["exact_evaluations"] for row in cli(*words, "--json").json["results"]]
    assert exact == [evomind.exact_evaluations("onemax:length=5,values=3"), 243, None, None, None]
    assert " 243.00 " in cli(*words).out


@pytest.mark.parametrize("compute", [evomind.exact_evaluations, evomind.best_fixed_rate])
def test_exact_means_refuse_a_target_short_of_the_optimum(compute):
    with pytest.raises(evomind.InputError, match="leave the target out"):
        compute("onemax:length=100,target=60")
    assert compute("onemax:length=9,target=9") == compute("onemax:length=9")


def test_no_exact_mean_stands_beside_runs_that_start_or_stop_otherwise():
    listed = evomind.make_solver("random-search").with_settings(start_from=[[0, 0], [0, 1], [1, 0]])
    results = evomind.benchmark("onemax:length=2", [listed, "one-plus-one:patience=2"], runs=2)
    assert [result.exact_evaluations for result in results] == [None, None]
