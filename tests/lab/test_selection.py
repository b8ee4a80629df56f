import functools
import math
import shlex

import numpy as np
import pytest
from deap import base, tools

import evomind
from evomind.reporting.plots.style import blank_figure

STOCK = "ga:population=12,select=deap.tools:selTournament(tournsize=3)"


def best_only(individuals, count):
    return tools.selBest(individuals, 1) * count


@evomind.whole_population
def worst_only(population, count):
    worst = population.genes[[population.fitness.argmax()] * count]
    return population.with_genes(worst)


@pytest.mark.parametrize(
    "solver",
    [
        "ga:population=12,tournament=1",
        "ga:population=12,select=ranking,ranking=1.8",
        "ga:population=12,select=truncation,truncation=0.4",
        "ga:population=12,select=universal",
        "baseball-ga:pressure=0.7",
        "deap:population=6",
        STOCK,
    ],
)
def test_measurements_agree_with_theory(solver):
    (result,) = evomind.measure_selection(solver, runs=300, trace=0)
    figures = result.to_dict()
    known = [
        (name, figures[name], figures[f"{name}_ci95"], exact)
        for name in (measure.name for measure in result.series.measures)
        if (exact := getattr(result.exact, name)) is not None
    ]
    assert known
    for _, mean, (low, high), exact in known:
        assert abs(mean - exact) <= high - low + 1e-12  # four standard errors
    assert result.undecided == 0


def test_users_operators_are_known_by_the_codes_that_they_return():
    best, worst = evomind.measure_selection([best_only, worst_only], runs=20)
    assert (best.takeover_generations, best.best_lost, worst.best_lost) == (1, 0, 1)
    assert best.diversity_loss == worst.diversity_loss == pytest.approx(149 / 150)
    assert best.intensity > 2 > -2 > worst.intensity
    assert math.isnan(worst.takeover_generations)
    assert best.exact == evomind.ExactSelection(150)


def test_a_deap_toolbox_is_measured_at_its_population():
    toolbox = base.Toolbox()
    toolbox.register("select", tools.selTournament, tournsize=3)
    algorithm = evomind.DeapAlgorithm(toolbox, cxpb=0.5, mutpb=0.2, population=12)
    assert evomind.exact_selection(algorithm) == evomind.exact_selection(STOCK)
    assert evomind.measure_selection(algorithm, runs=2)[0].population == 12


def test_an_operator_that_changes_nothing_ends_undecided():
    (result,) = evomind.measure_selection("ga:select=everyone", runs=3)
    assert (result.intensity, result.diversity_loss, result.best_lost) == (0, 0, 0)
    assert result.undecided == 3


def test_a_schedule_has_no_exact_values():
    assert evomind.exact_selection("ga:select=ranking,ranking=1..2").intensity is None


@pytest.mark.parametrize(
    ("solver", "message"),
    [
        ("knuth", "has no select operator"),
        ("annealing", "has no select operator"),
        ("mu-plus-lambda:population=1", "nobody to choose between"),
        ("ga:select=deap.tools:selRoulette", "favors the worst"),
        (tools.selTournament, "cannot be called"),
        (functools.partial(lambda individuals, count: individuals[1:]), "must return 150"),
        (
            evomind.whole_population(lambda codes, _: codes.with_genes(255 - codes.genes)),
            "changed a",
        ),
    ],
)
def test_what_cannot_be_measured_is_refused(solver, message):
    with pytest.raises(evomind.InputError, match=message):
        evomind.measure_selection(solver, runs=1)


def test_a_key_that_selection_does_not_read_gets_a_notice(cli):
    outcome = cli("selection", "--solver", "ga:elites=3,truncation=0.5", "--runs", 1, "--jobs", 1)
    assert "truncation, elites have no effect" in outcome.err


def test_a_kept_run_extends_repeats_and_is_drawn(cli, tmp_path):
    solvers = ["small=ga:population=12", STOCK, "ga:population=12,select=everyone"]
    evomind.measure_selection(solvers, runs=3, seed=5, out=tmp_path)
    extended = evomind.measure_selection(solvers, runs=8, seed=5, out=tmp_path)
    kept = evomind.load(tmp_path)
    assert kept.selections[0][:2] == extended[:2]
    repeated = cli(*shlex.split(kept.command)[1:], "--jobs", 1, "--json").json["results"]
    assert [row["intensity"] for row in repeated] == [each.intensity for each in extended]
    assert (repeated[0]["name"], repeated[0]["solver"]) == ("small", "ga:population=12")
    assert repeated[2]["takeover_generations"] is None
    drawn = [file.name for file in evomind.plot(tmp_path, format="svg")]
    assert drawn == ["factors-intensity.svg", "takeover.svg"]
    assert "loss of diversity" in evomind.report(tmp_path)[0].read_text(encoding="utf-8")
    assert "takeover.csv" in [file.name for file in evomind.export(tmp_path)]


def test_the_takeover_curve_follows_the_exact_one():
    measured = evomind.measure_selection("ga:population=12", runs=400, trace=400)
    line, dots = evomind.plot_takeover(measured, blank_figure().add_subplot()).lines
    assert line.get_ydata()[dots.get_xdata()] == pytest.approx(dots.get_ydata(), abs=0.05)


def test_generations_are_drawn_against_each_solvers_own_intensity(tmp_path):
    (file := tmp_path / "both.toml").write_text(
        'problems = ["baseball"]\nruns = 4\ntrace = 0\n'
        'solvers = ["baseball-ga", "baseball-ga:pressure=0.5", "ga:tournament=3"]\n[[selection]]'
    )
    run = evomind.run_experiment(file)
    ax = evomind.plot_intensity(run, run, blank_figure().add_subplot())
    drawn = {tuple(point) for line in ax.lines for point in np.array(line.get_xydata()).tolist()}
    for played, measured in zip(run.results, run.selections[0], strict=True):
        assert (measured.intensity, played.mean_generations) in drawn
    assert (run.selections[0][1].intensity, 50.3837) in drawn
    with pytest.raises(evomind.InputError, match="was not measured"):
        evomind.plot_intensity(run, run.selections[0][:2])
