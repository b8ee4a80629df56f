import itertools
import math

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

import evomind
from evomind.advice.census import take_census
from evomind.core.errors import InputError
from evomind.games.protocol import Generation, Player, Solver
from evomind.games.referee import play_game
from evomind.games.rules import Game
from evomind.games.scoring import score_codes
from evomind.lab.kinds.game import traces
from evomind.reporting.plots.convergence import draw_curves, plot_convergence, plot_coverage
from evomind.reporting.plots.curves import CONVERGENCE
from evomind.reporting.plots.targets import plot_fixed_budget, plot_fixed_target
from tests.reporting.scripted import Scripted, keep


@pytest.fixture
def ax():
    return Figure().add_subplot()


class _Listing(Player):
    """Finds the consistent codes one at a time, from the last to the first, and plays the last."""

    def __init__(self, game):
        self.codes = list(itertools.product(range(game.colors), repeat=game.pegs))
        self.whites, self.turn = game.whites, 0

    def guess(self):
        self.turn += 1
        self.candidates = np.array(self.codes[::-1], np.uint8)
        counts = range(1, len(self.codes) + 1)
        self.trace += [Generation(self.turn, n - 1, n, 0, 0, 0, n) for n in counts]
        return self.codes[-1]

    def observe(self, guess, feedback):
        self.codes = [c for c in self.codes if score_codes(c, guess, self.whites) == feedback]


class Listing(Solver):
    def start(self, game, rng):
        return _Listing(game)


def listed_game(name, secret):
    return play_game(Game.parse(name), Listing(), secret, np.random.default_rng(0), trace=True)


@pytest.mark.parametrize(("name", "secret"), [("3x4", (1, 0, 2)), ("3x3-blacks", (0, 2, 1))])
def test_a_trace_counts_the_consistent_codes_and_knows_when_the_secret_was_found(name, secret):
    game, columns = Game.parse(name), traces.trace_columns(record := listed_game(name, secret))
    codes = list(itertools.product(range(game.colors), repeat=game.pegs))[::-1]
    for number, turn in enumerate(record.turns, 1):
        rows = columns["turn"] == number
        assert set(columns["consistent_codes"][rows]) == {len(codes)}
        assert columns["secret_found"][rows].tolist() == [
            secret in codes[:count] for count in range(1, len(codes) + 1)
        ]
        guess, feedback = game.parse_code(turn.guess), (turn.black, turn.white)
        codes = [code for code in codes if score_codes(code, guess, game.whites) == feedback]


@pytest.mark.parametrize("name", ["6x9", "6x10-norepeat", "7x10", "12x12"])
def test_counts_on_large_boards_are_exact_or_absent(name):
    game = Game.parse(name)
    guesses = [
        tuple((start + step * peg) % game.colors for peg in range(game.pegs))
        for start, step in ((0, 1), (3, 1), (1, -1), (5, -1))
    ]
    secret = (*reversed(range(2, game.pegs)), 0, 1)
    clues = [(guess, score_codes(secret, guess)) for guess in guesses]
    turns = tuple(
        evomind.Turn(game.format_code(guess), *told, 0, 0, feedback=told) for guess, told in clues
    )
    counts = list(traces.count_consistent(game, evomind.GameRecord("", False, turns, 0, 0, 0, ())))
    known = [turn for turn, count in enumerate(counts) if turn and not math.isnan(count)]
    assert known == ([] if name == "12x12" else [1, 2, 3, 4])
    for turn in known:
        assert counts[turn] == take_census(game, clues[:turn], 10**10, counting=True).count


def test_one_game_shows_its_turns_one_after_another(ax):
    record = listed_game("3x4", (1, 0, 2))
    first, secret, second, *_ = plot_coverage(record, ax).lines
    assert first.get_xydata().tolist() == [[found, found / 64] for found in range(1, 65)]
    assert secret.get_ydata().tolist() == [0] * 45 + [1] * 19
    assert (second.get_xdata()[0], second.get_label()) == (65, f"turn 2: {record.turns[1].guess}")
    with pytest.raises(InputError, match="trace=True"):
        plot_convergence(evomind.solve("3x3", "swaszek"), ax)


def test_panels_share_their_x_scale_and_leave_out_thin_turns():
    run = keep(
        Scripted("a", (3,) * 9 + (4,) * 2), Scripted("b", (3,) * 11, evolves=False), trace=11
    )
    figure = draw_curves(run.comparisons[0].series, CONVERGENCE, "generations")
    titles = [each.get_title("left") for each in figure.axes]
    assert titles == ["turn 2 (11 games)", "turn 3 (11 games)"]
    assert len({each.get_xlim() for each in figure.axes}) == 1
    assert figure.legends[0].get_texts()[-1].get_text() == "no curves: b"


def test_runs_without_candidates_have_no_coverage(ax):
    with pytest.raises(InputError, match="do not say which codes were found"):
        plot_coverage(keep(Scripted("a")), ax)


class Climber(evomind.Algorithm):
    """Sets one more gene at each evaluation, and in every other run stops at two."""

    name = "climber"

    def evolve(self, search):
        top = 4 if search.rng.random() < 0.5 else 2
        for step in itertools.count():
            search.record(rate=1 / (step + 1))
            yield search.evaluate((np.arange(4)[None] < min(step, top)).astype(np.uint8))


@pytest.fixture(scope="module")
def climbs():
    problem = evomind.Problem(sum, length=4, values=2, maximize=True, target=4)
    return evomind.benchmark(problem, Climber(budget=10), runs=8)


def test_fixed_budget_and_fixed_target_read_the_improvements(climbs, ax):
    share = climbs[0].solved / 8
    assert 0 < share < 1
    (line,) = plot_fixed_budget(climbs, ax).lines
    means = [0, 1, 2, 2 + share, 2 + 2 * share, 2 + 2 * share]
    assert line.get_xydata().T.tolist() == [[1, 2, 3, 4, 5, 10], means]
    assert line.get_drawstyle() == "steps-post"
    by_all, by_some = plot_fixed_target(climbs, Figure().add_subplot()).lines
    assert by_all.get_xydata().tolist() == [[0, 1], [1, 2], [2, 3]]
    assert by_some.get_xydata()[-1] == pytest.approx([4, 5 + 10 * (1 - share) / share])


def test_a_recorded_curve_is_drawn_under_the_convergence_curve(climbs, ax):
    top, below = (figure := plot_convergence(climbs).figure).axes
    pyplot.close(figure)
    assert (below.get_ylabel(), below.get_xlim()) == ("rate", top.get_xlim())
    assert below.lines[0].get_ydata()[:2].tolist() == [1, 0.5]
    assert plot_convergence(climbs, ax, y="rate").lines[0].get_ydata()[1] == 0.5
    with pytest.raises(InputError, match="no curve 'heat'; choose from rate"):
        plot_convergence(climbs, ax, y="heat")
