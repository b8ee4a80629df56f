import numpy as np
import pytest

from evomind.core.errors import InputError
from evomind.reporting.plots.curve_panels import Line
from evomind.reporting.plots.curves import Curve, moving_range
from evomind.reporting.plots.gallery import pictures_of, plot
from evomind.reporting.plots.picture import Picture
from evomind.reporting.plots.race import race, verdict
from tests.reporting.scripted import Scripted, keep


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(Picture, "render", lambda *_: b"")
    keep(Scripted("a"), Scripted("b"), out=tmp_path)
    return tmp_path


def stems(files):
    return [file.stem for file in files]


def test_plot_draws_the_main_pictures_and_names_the_others(folder, cli):
    assert stems(plot(folder)) == ["means", "cost", "guesses", "convergence"]
    assert "convergence-by-turn" in cli("plot", folder).err
    assert len(cli("plot", folder, "--all", "--json").json["files"]) == 9


@pytest.mark.parametrize("only", ["ecdf, Convergence_by_turn", ["convergence-by-turn", "ecdf"]])
def test_plot_draws_only_the_pictures_named(folder, only):
    assert stems(plot(folder, only=only)) == ["ecdf", "convergence-by-turn"]


def test_a_name_stands_for_all_its_pages(tmp_path):
    keep(*(Scripted(str(number), evolves=False) for number in range(9)), out=tmp_path)
    assert stems(plot(tmp_path, only="guesses", format="svg")) == ["guesses-1", "guesses-2"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"only": "means,front"}, "no picture 'front'; choose from convergence, "),
        ({"only": []}, "no picture ''"),
        ({"only": "means", "all": True}, "not both"),
    ],
)
def test_a_wrong_choice_of_pictures_draws_none(folder, options, message):
    with pytest.raises(InputError, match=message):
        plot(folder, **options)
    assert not (folder / "plots").exists()


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("margin", "searches", "expected"),
    [
        (0.1, 30, "fast reaches the dotted line 3.0 times as fast as slow"),
        (8, 30, "fast reaches the dotted line first, but its lead may be chance"),
        (0.1, 3, "Too few curves to tell which is faster"),
    ],
)
def test_a_lead_is_claimed_only_beyond_the_bands(sign, margin, searches, expected):
    def line(label, values):
        best = sign * np.array(values)
        bands = {"best": (best - margin, best + margin)}
        return Line(0, label, Curve(np.array([10, 20, 40, 60]), searches, {"best": best}, bands))

    lines = [line("slow", [10, 8, 4, 0]), line("fast", [10, 0.5, 0, 0])]
    finish, arrivals = race(lines, maximize=sign < 0)
    assert (finish, [each.at for each in arrivals]) == (pytest.approx(sign), [60, 20])
    assert verdict(arrivals) == expected


def test_a_solver_that_stalls_early_does_not_win():
    def line(label, values):
        best = np.array(values, float)
        return Line(
            0, label, Curve(np.array([1, 2, 3]), 30, {"best": best}, {"best": (best, best)})
        )

    _, arrivals = race([line("hasty", [10, 5, 5]), line("steady", [10, 9, 0])], maximize=False)
    assert verdict(arrivals) == "Only steady reaches the dotted line"


def test_convergence_is_one_panel_and_the_turns_are_another_picture():
    part = keep(Scripted("a"), Scripted("b")).records[0]
    pictures = {each.name: each for each in pictures_of(part)}
    (ax,) = pictures["convergence"].draw().axes
    assert (ax.figure.get_suptitle() or ax.get_title("left")).startswith(
        "Convergence on 4x6, turn 4"
    )
    panels = pictures["convergence-by-turn"].draw().axes
    assert [[line.get_label() for line in each.lines] for each in panels] == [["a", "b"]] * 3


def test_flat_ends_are_left_out_unless_a_log_scale_shows_them():
    x = np.array([1, 10, 100, 200, 400, 10_000])
    assert moving_range([(x, np.array([9, 9, 9, 5, 1, 1.0])), (x, np.ones(6))]) == (50, 800)
    assert moving_range([(x, np.array([9, 9, 9, 5, 1e-3, 1e-9]))]) == (0, np.inf)


def test_a_suite_is_summed_up_by_its_ranks(tmp_path, cli, monkeypatch):
    monkeypatch.setattr(Picture, "render", lambda *_: b"")
    boards = [word for colors in range(2, 11) for word in ("--game", f"2x{colors}")]
    solvers = "--solver", "swaszek", "--solver", "knuth"
    text = cli("bench", *boards, *solvers, "--all", "--jobs", 1, "--out", tmp_path).out
    assert (text.count("\n---"), text.count("\n2x10 ")) == (2, 2)
    assert stems(plot(tmp_path)) == ["scaling", "ranks"]
    assert len(plot(tmp_path, only="means")) == 9
