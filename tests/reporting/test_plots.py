import itertools

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

from evomind.core.errors import InputError
from evomind.lab.kinds.baseball.sweep import sweep_pressure
from evomind.reporting.plots.convergence import plot_convergence, plot_diversity
from evomind.reporting.plots.curves import CONVERGENCE, Traces, _best_so_far, average_curves
from evomind.reporting.plots.distributions import plot_ecdf, plot_guesses, plot_run_lengths
from evomind.reporting.plots.gallery import pictures_of
from evomind.reporting.plots.means import plot_cost, plot_means
from evomind.reporting.plots.selection import plot_pressure
from evomind.reporting.plots.tuning import plot_tuning_history
from tests.reporting.scripted import AWKWARD_LABELS, Scripted, keep


@pytest.fixture
def ax():
    return Figure().add_subplot()


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_a_search_that_has_ended_keeps_its_last_value():
    traces = Traces.of(keep(Scripted("a")).results[0].series)
    curves = average_curves(traces, "generation", CONVERGENCE)
    assert {turn: curve.searches for turn, curve in curves.items()} == {2: 3, 3: 3, 4: 2}
    searches = np.array([[0] * 7, [4, 3, 2, 1, 1, 1, 1], [8, 7, 6, 5, 4, 3, 2]])
    assert curves[2].means["best"] == pytest.approx(searches.mean(axis=0))
    margins = 4.30265 * searches.std(axis=0, ddof=1) / np.sqrt(3)
    low, high = curves[2].bands["best"]
    assert low == pytest.approx(np.maximum(searches.mean(axis=0) - margins, 0), rel=1e-5)
    assert high == pytest.approx(np.minimum(searches.mean(axis=0) + margins, 8), rel=1e-5)


def test_a_restart_does_not_lose_the_best_so_far():
    rows = {"run": np.array([0, 0, 0, 1, 1]), "best": np.array([3, 1, 4, 5, 2])}
    assert _best_so_far(rows, maximize=False).tolist() == [3, 1, 1, 5, 2]


def test_one_solver_gets_a_curve_per_turn(ax):
    assert plot_convergence(keep(Scripted("a")), ax, x="Evaluations") is ax
    assert legend(ax)[:3] == ["turn 2 (3 games)", "turn 3 (3 games)", "turn 4 (2 games)"]
    assert ax.lines[0].get_xdata().tolist() == [10, 20, 30, 40, 50, 60, 70]


def test_several_solvers_are_compared_on_one_turn(ax):
    run = keep(Scripted("a"), Scripted("plain", evolves=False), Scripted("b", (3, 3, 3)))
    plot_diversity(run.benchmarks[0], ax)
    assert (legend(ax)[:2], ax.get_title("left")) == (
        ["a", "b"],
        "Diversity on 4x6, turn 3 (3 games)",
    )


def test_a_plot_makes_its_own_axes_and_leaves_the_global_style_alone():
    pyplot.close(pyplot.figure())  # settles the backend
    before = dict(matplotlib.rcParams)
    figure = plot_convergence(keep(Scripted("a")).benchmarks[0]).figure
    assert figure is pyplot.gcf()
    pyplot.close(figure)
    assert dict(matplotlib.rcParams) == before


def test_unsolved_games_are_drawn_too(ax):
    run = keep(Scripted("a", (3, 0, 3, 5)))
    plot_guesses(run, ax)
    assert [bar.get_height() for bar in ax.patches] == [0.5, 0.25, 0.25]
    assert ax.get_xticklabels()[-1].get_text() == "unsolved"
    assert plot_ecdf(run, Figure().add_subplot()).lines[0].get_ydata()[-1] == 0.75
    (row,) = plot_means(run, Figure().add_subplot()).get_yticklabels()
    assert row.get_text() == "a (1 unsolved)"


def test_cost_draws_published_points_and_level_lines(ax):
    run = keep(Scripted("a"), Scripted("plain", (5, 5, 5), evolves=False))
    plot_cost(run, ax, published=[("theirs", 4.5, 9000), ("bound", 3.0, None)])
    assert legend(ax) == ["a", "plain", "theirs", "bound"]
    drawn = [line.get_xydata().tolist() for line in ax.lines]
    for points in ([[200, 11 / 3]], [[0, 5], [1, 5]], [[9000, 4.5]], [[0, 3], [1, 3]]):
        assert points in drawn


def test_a_sweep_is_drawn_beside_the_published_means(ax):
    sweep = sweep_pressure([0.6, 0.7], runs=3, trace=0)
    drawn = [line.get_xydata().tolist() for line in plot_pressure(sweep, ax).lines]
    assert [[each.pressure, each.mean_generations] for each in sweep.results] in drawn
    assert [[0.6, 45.1001], [0.6, 43.9827], [0.6, 45.0043]] in drawn
    assert len(plot_run_lengths(sweep, Figure().add_subplot()).lines) == 2


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda ax: plot_convergence(keep(Scripted("a"), trace=0), ax), "no curves"),
        (lambda ax: plot_convergence(keep(Scripted("a")), ax, turn=1), r"choose from \[2, 3, 4\]"),
        (lambda ax: plot_convergence(keep(Scripted("a")), ax, x="time"), "unknown x"),
        (lambda ax: plot_pressure(keep(Scripted("a")), ax), "not game runs"),
        (lambda ax: plot_tuning_history(keep(Scripted("a")), ax), "cannot draw a KeptRun"),
        (lambda ax: plot_guesses("folder", ax), "cannot draw a str"),
        (lambda ax: plot_guesses([], ax), "no finished runs"),
        (lambda ax: plot_cost(keep(Scripted("a")), ax, published=[4.5]), "published point"),
    ],
)
def test_what_cannot_be_drawn_is_refused(draw, message, ax):
    with pytest.raises(InputError, match=message):
        draw(ax)


def test_many_solvers_go_on_to_further_pages():
    run = keep(*(Scripted(str(number), evolves=False) for number in range(9)))
    names = [picture.name for picture in pictures_of(run.records[0])]
    assert names == ["means", "cost-1", "cost-2", "guesses-1", "guesses-2", "ecdf-1", "ecdf-2"]


@pytest.mark.slow
@pytest.mark.filterwarnings("error::UserWarning")
def test_long_and_awkward_labels_stay_text_inside_the_figure():
    shared = ",".join(f"b{key}=0.123456" for key in range(12))
    long = [f"ga:a=1,{shared},c={number},d=5" for number in range(3)]
    run = keep(*(Scripted(label, (3, 0, 4)) for label in [*AWKWARD_LABELS, *long]))
    for picture in pictures_of(run.records[0]):
        figure = picture.draw()
        figure.draw_without_rendering()
        legends = [*figure.legends, *filter(None, (ax.get_legend() for ax in figure.axes))]
        texts = legends[0].get_texts() if legends else figure.axes[0].get_yticklabels()
        shown = [text.get_text().replace("\n", " ").split(" ")[0] for text in texts]
        assert shown[:8] == [*AWKWARD_LABELS, *(f"ga:c={number}" for number in range(3))]
        boxes = [text.get_window_extent() for text in texts]
        assert all(figure.bbox.count_contains(box.corners()) == 4 for box in boxes)
        assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))


def test_the_ecdf_names_the_solvers_that_it_leaves_out(ax):
    plot_ecdf(keep(Scripted("a"), Scripted("b", evolves=False)), ax)
    assert [" ".join(text.split()) for text in legend(ax)] == ["a", "not shown (no evaluations): b"]


@pytest.mark.parametrize(("games", "bands"), [(4, 0), (5, 2)])
def test_zero_clears_the_axis_and_few_games_get_no_band(ax, games, bands):
    plot_convergence(keep(Scripted("a", (2,) * games)), ax)
    assert ax.get_ylim()[0] < 0
    assert len(ax.collections) == bands


@pytest.mark.parametrize(("name", "heading"), [("4x6", ""), ("$x_ <b>", "$x_ <b>")])
def test_pictures_carry_the_name_of_their_section(name, heading):
    picture, *_ = pictures_of(keep(Scripted("a"), name=name).records[0])
    assert picture.draw().get_suptitle() == heading
