"""Pictures of factors, ranks and several studies hold the numbers behind them."""

import numpy as np
import pytest
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

import evomind
from evomind import InputError
from evomind.reporting.findings import findings_of


def axes():
    return Figure(layout="constrained").add_subplot()


@pytest.fixture(scope="module")
def sweep():
    grid = {"population": [10, 20, 40], "pressure": [0.2, 0.6]}
    return evomind.sweep_pressure(rules="digits=3", grid=grid, runs=60, trace=0)


def test_a_heat_map_and_an_interaction_plot_show_each_cells_mean(sweep):
    means = sweep.to_frame().pivot(
        index="population", columns="pressure", values="mean_generations"
    )
    cells = evomind.plot_heat_map(sweep, axes()).images[0].get_array()
    assert np.allclose(cells, means)
    lines = {line.get_label(): line for line in evomind.plot_factors(sweep, axes()).get_lines()}
    assert np.allclose(lines["pressure=0.6"].get_ydata().astype(float), means[0.6])
    with pytest.raises(InputError, match="did you mean 'pressure'"):
        evomind.plot_factors(sweep, axes(), factors=["presure"])


def test_a_heat_map_has_a_color_bar_and_paints_noise_in_one_color():
    grid = {"mutation": [0.2, 0.21], "population": [100, 105]}
    alike = evomind.sweep_pressure([0.6], rules="digits=3", grid=grid, runs=20, trace=0)
    ax = evomind.plot_heat_map(alike, axes())
    assert np.ptp(ax.images[0].get_array()) == 0
    assert len({text.get_text() for text in ax.texts}) > 1
    assert ax.images[0].colorbar.ax.get_ylabel() == "Mean generations"


def test_a_log_color_bar_has_a_few_plain_ticks():
    grid = {"population": [5, 1000], "pressure": [0.2, 0.6]}
    wide = evomind.sweep_pressure(rules="digits=3", grid=grid, runs=60, trace=0)
    image = evomind.plot_heat_map(wide, axes()).images[0]
    image.axes.figure.draw_without_rendering()
    ticks = image.colorbar.ax.get_yticklabels(which="both")
    shown = [
        t.get_text() for t in ticks if image.norm.vmin <= t.get_position()[1] <= image.norm.vmax
    ]
    assert isinstance(image.norm, LogNorm)
    assert 3 <= len(shown) <= 6
    assert all(map(str.isdigit, shown))


def test_findings_name_a_factor_and_claim_no_published_figure_for_other_rules(sweep):
    findings = findings_of(sweep)
    assert findings[1].startswith("population changes the generations")
    assert not any("published" in sentence for sentence in findings)


def test_bars_join_the_ranks_within_the_critical_difference():
    ranks = {"a": 1.2, "b": 2.0, "c": 3.0, "d": 3.8}
    ax = evomind.plot_ranks(evomind.Ranking(ranks, {"x": {}, "y": {}}, 0.01, 1.1), axes())
    bars = [tuple(line.get_ydata()) for line in ax.get_lines() if line.get_xdata()[0] > 4]
    assert bars == [(0, 1), (1, 2), (2, 3)]


def test_each_study_ends_at_the_runs_that_it_spent():
    sizes = {"trials": 4, "runs": 10, "holdout": 10}
    studies = {f"s{seed}": evomind.tune_baseball("digits=2", seed=seed, **sizes) for seed in (0, 1)}
    lines = {line.get_label(): line for line in evomind.plot_progress(studies, axes()).get_lines()}
    assert [lines[name].get_xdata()[-1] for name in studies] == [
        study.runs_played for study in studies.values()
    ]
