import logging

import matplotlib
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from evomind.core.errors import InputError
from evomind.reporting.plots import picture as pictures
from evomind.reporting.plots.canvas import parse_width, styled
from evomind.reporting.plots.convergence import plot_convergence
from evomind.reporting.plots.distributions import plot_ecdf
from evomind.reporting.plots.gallery import pictures_of
from evomind.reporting.plots.means import plot_cost
from tests.reporting.scripted import Scripted, keep

LABELS = [f"ga:budget=9000,population={size},mutation=0.0{size}" for size in range(20, 26)]


def is_inside(figure):
    figure.draw_without_rendering()
    drawn, (width, height) = figure.get_tightbbox(), figure.get_size_inches()
    return min(drawn.x0, drawn.y0, width - drawn.x1, height - drawn.y1) > -0.01


@pytest.mark.parametrize("name", ["means", "cost", "convergence"])
def test_nothing_is_clipped_in_a_column_and_the_legend_stays_small(name):
    run = keep(*map(Scripted, LABELS), name="a part with a long name, " * 3)
    (picture,) = (each for each in pictures_of(run.records[0]) if each.name == name)
    with styled(parse_width("column")):
        figure = picture.draw()
    assert figure.get_figwidth() == 3.3
    assert is_inside(figure)
    for legend in filter(None, [*figure.legends, figure.axes[0].get_legend()]):
        box = legend.get_window_extent()
        assert box.width * box.height < sum(ax.bbox.width * ax.bbox.height for ax in figure.axes)
        assert not any(box.overlaps(ax.xaxis.label.get_window_extent()) for ax in figure.axes)


@pytest.mark.parametrize("layout", ["constrained", None])
def test_a_figure_of_the_users_own_keeps_its_size_and_its_legend(layout):
    figure = Figure(figsize=(5, 4), layout=layout)
    plot_ecdf(keep(*map(Scripted, LABELS)), figure.add_subplot())
    assert is_inside(figure)
    assert figure.get_size_inches().tolist() == [5, 4]


def test_the_users_style_wins_and_lines_carry_their_labels():
    own = {"axes.prop_cycle": "cycler(color=['#111111', '#222222'])", "lines.linewidth": 4}
    with matplotlib.rc_context({**own, "font.size": 15, "font.family": "serif"}):
        ax = plot_ecdf(keep(Scripted("a"), Scripted("b")), Figure().add_subplot())
    drawn = [(n.get_label(), to_hex(n.get_color()), n.get_linewidth()) for n in ax.lines]
    assert drawn == [("a", "#111111", 4), ("b", "#222222", 4)]
    for text in (ax.xaxis.label, *ax.get_legend().get_texts(), *ax.get_xticklabels()):
        assert (text.get_fontsize(), text.get_fontfamily()) == (15, ["serif"])
    ax = plot_convergence(keep(Scripted("a"), Scripted("b")), Figure().add_subplot())
    labels = ["a", "a, population mean", "b", "b, population mean"]
    assert ax.get_legend_handles_labels()[1] == labels


def test_a_cost_has_intervals_in_both_directions():
    ax = plot_cost(keep(Scripted("a", (3, 4, 5, 4, 4))), Figure().add_subplot())
    across, along = (bars.get_segments()[0] for bars in ax.collections)
    assert across[:, 0] == pytest.approx([103.68, 496.32], abs=0.01)
    assert along[:, 1] == pytest.approx([3.122, 4.878], abs=0.001)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    ("label", "family", "notice"),
    [("遺伝的", "DejaVu Sans", "lacks some letters"), ("a", "No Such Font", "lacks a font")],
)
def test_a_missing_font_gives_one_notice(label, family, notice, caplog):
    pictures._tell.cache_clear()
    guesses, *_ = pictures_of(keep(Scripted(label, evolves=False)).records[0])
    with matplotlib.rc_context({"font.family": family}), caplog.at_level(logging.WARNING):
        guesses.render("svg"), guesses.render("png", 3.3)
    assert [notice in message for message in caplog.messages] == [True]


@pytest.mark.parametrize(("given", "inches"), [(" Column", 3.3), ("page", 7), ("5.5in", 5.5)])
def test_a_width_is_a_name_or_inches(given, inches):
    assert parse_width(given) == inches


@pytest.mark.parametrize("given", ["wide", "", "0", "-3", "nan", "600", None, True])
def test_any_other_width_is_refused(given):
    with pytest.raises(InputError, match="width must be column, page or"):
        parse_width(given)
