"""The contract that every solver keeps, and the text that names one."""

import contextlib

import cloudpickle
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evomind
from evomind import Feedback, Game, InputError, Player, Solver
from evomind.core.import_paths import split_arguments
from tests.naive import game as naive

PICKY = ("optimal", "best-known", "strategy", "de", "cma-es")
ANY_BOARD = [name for name in evomind.list_solvers() if name not in PICKY]
ANY_BOARD += ["ga:preset=frugal", "ga:preset=strong"]
# Searching 1x1 with a whole budget would only take time.
ANY_BOARD = [
    f"{name}:budget=600"
    if isinstance(evomind.make_solver(name), evomind.Algorithm) and name.partition(":")[0] != "ga"
    else name
    for name in ANY_BOARD
]
BOARDS = ["1x1", "1x5", "4x1", "2x2", "3x4", "3x3-norepeat", "3x5-norepeat"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ANY_BOARD)
@pytest.mark.parametrize("board", BOARDS)
def test_every_secret_is_solved_with_true_feedback(name, board):
    game = Game.parse(board)
    for secret in naive.all_codes(game):
        record = evomind.solve(game, name, secret=secret)
        assert record.solved
        assert record.turns[-1].guess == record.secret
        assert record.evaluations == sum(turn.evaluations for turn in record.turns)
        for turn in record.turns:
            assert naive.score(secret, game.parse_code(turn.guess)) == (turn.black, turn.white)


@pytest.mark.slow
@pytest.mark.parametrize("name", [*ANY_BOARD, "optimal"])
def test_a_copy_by_label_or_pickle_plays_the_same_game(name):
    solver = evomind.make_solver(name)
    copies = [solver.label, cloudpickle.loads(cloudpickle.dumps(solver))]
    record = evomind.solve("4x6", solver, seed=5)
    assert [evomind.solve("4x6", copy, seed=5) for copy in copies] == [record, record]


@pytest.mark.slow
@pytest.mark.parametrize("name", ANY_BOARD)
def test_a_player_learns_from_guesses_that_are_not_its_own(name):
    game = Game()
    player = evomind.make_solver(name).start(game, np.random.default_rng(0))
    for guess in ("1122", "1344", "3526", "1462"):
        player.observe(game.parse_code(guess), evomind.score(game, "3632", guess))
    assert game.format_code(player.guess()) == "3632"


def test_an_opener_with_commas_gives_a_label_that_reads_back():
    solver = evomind.GeneticSolver(opener="1,1,2,3")
    assert evomind.make_solver(solver.label) == solver


def test_solver_text_forgives_case_and_spaces():
    solver = evomind.make_solver(" GA: Population = 400 , choice=Entropy, warm-start=yes,")
    assert solver.label == "ga:population=400,warm_start=true,choice=entropy"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("knut", "did you mean 'knuth'"),
        ("ga:populaton=4", "did you mean 'population'"),
        ("ga:mutation=1.5", "mutation must be a number from 0 to 1, not '1.5'"),
        ("ga:swap=nan", "swap must be a number"),
        ("ga:population=2.5", "whole number"),
        ("ga:population=1000000", "2 to 100,000"),
        ("ga:population", "KEY=VALUE"),
        ("ga:pop=50", "did you mean 'population'"),
        ("ga:mutation=0,05", "0.05"),
        ("ga,knuth", "its own --solver"),
        ("ga:swap=0,swap=1", "twice"),
        ("ga:preset=stong", "did you mean 'strong'"),
        ("ga:mate=uniforn", "did you mean 'uniform'"),
        ("ga:mate=nowhere:cross", "cannot import"),
        ("ga:opener=12", "opener: .* 2 pegs"),
    ],
)
def test_bad_solver_text(text, cause):
    with pytest.raises(InputError, match=cause):
        evomind.solve("4x6", text)


KEYS = sorted({key for solver in evomind.list_solvers().values() for key in solver.describe()})
PAIRS = st.builds("{}={}".format, st.sampled_from(KEYS), st.text() | st.floats() | st.integers())


@given(st.sampled_from(sorted(evomind.list_solvers())) | st.text(), st.lists(PAIRS | st.text()))
def test_any_solver_text_is_read_or_refused(name, pairs):
    with contextlib.suppress(InputError):
        assert isinstance(evomind.make_solver(f"{name}:{','.join(pairs)}"), Solver)


class Stubborn(Solver):
    code: tuple[int, ...] | None = None

    def start(self, game, rng):
        return StubbornPlayer(self.code)


class StubbornPlayer(Player):
    def __init__(self, code):
        self.code = code

    def guess(self):
        return self.code

    def observe(self, guess, feedback):
        assert feedback == Feedback(1, 0)


def test_the_referee_ends_games_that_go_nowhere():
    endless = evomind.solve("4x6", Stubborn(code=(0, 0, 0, 0)), secret="1234", max_turns=7)
    assert (endless.solved, endless.guesses) == (False, 7)
    resigned = evomind.solve("4x6", Stubborn(), secret="1234")
    assert (resigned.solved, resigned.guesses) == (False, 0)
    with pytest.raises(InputError, match=r"Stubborn.* played illegally"):
        evomind.solve("4x6", Stubborn(code=(9, 9, 9, 9)))


def test_a_short_name_shows_in_hints_and_studies():
    small = "small=ga:population=30,budget=100"
    assert evomind.hint("3x4", "112=1,0", solver=small).solver == "small"
    assert evomind.tune("3x4", small, trials=2, runs=2, holdout=2).name == "small on 3x4"


def test_quoted_text_in_an_import_path_stays_whole():
    text = """mode='a, b=c', other="it's; x=1" last=(1, 2)"""
    assert split_arguments(text, "mine:Plain") == {
        "mode": "'a, b=c'",
        "other": '"it\'s; x=1"',
        "last": "(1, 2)",
    }


def test_our_syntax_on_a_users_solver_gets_the_right_one():
    with pytest.raises(evomind.InputError, match=r"mine:Climber\(step=0.2\)"):
        evomind.make_solver("mine:Climber:step=0.2")


def test_problems_on_one_function_have_labels_of_their_own():
    variants = [{}, {"maximize": True}, {"target": 0}, {"target": 0.5}, {"distinct": True}]
    assert [evomind.Problem(sum, 2, **keys).label for keys in variants] == [
        f"sum:length=2,values=2{rest}"
        for rest in ("", ",maximize=true", ",target=0", ",target=0.5", ",distinct=true")
    ]


def test_a_count_may_be_written_as_a_power_of_ten():
    assert evomind.make_solver("ga:budget=2.5e3").budget == 2500
    for typed in ("1.55e1", "1.2.3e4", ".e1"):
        with pytest.raises(evomind.InputError, match="whole number"):
            evomind.make_solver(f"ga:budget={typed}")
