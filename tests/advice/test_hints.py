import pytest

from evomind.advice import hints
from evomind.advice.hints import choose_solver, hint
from evomind.advice.review import review_game
from evomind.baselines.stored import RECORD_BOARDS
from evomind.games.drawing import draw_secret
from evomind.games.protocol import Player, Solver
from evomind.games.referee import score
from evomind.games.rules import Game
from evomind.solvers import solve
from tests.naive import game as naive

KNUTHS_GAME = ["1122=1,0", "1344=0,1", "3526=1,2", "1462=1,1"]


class Fixed(Solver):
    """Always offers the same guess."""

    name = "fixed"
    code: str | None = None

    def start(self, game, rng):
        code = self.code and game.parse_code(self.code)

        class Stubborn(Player):
            def guess(self):
                return code

            def observe(self, guess, feedback):
                pass

        return Stubborn()


def test_follows_knuths_published_game():
    advice = [hint("4x6", KNUTHS_GAME[:turns], solver="knuth") for turns in (2, 3, 4)]
    assert [(each.guess, each.remaining) for each in advice] == [
        ("3526", 44),
        ("1462", 7),
        ("3632", 1),
    ]
    assert [len(each.codes) for each in advice] == [0, 7, 1]


def test_a_won_game_is_solved():
    advice = hint("4x6", "1122=1,0\n3632=win")
    assert (advice.status, advice.guess, advice.remaining) == ("solved", "3632", 1)


def test_arguments_follow_the_history(tmp_path):
    (file := tmp_path / "turns.txt").write_text("1122=1,0\n1344=2,1\n")
    advice = hint("4x6", KNUTHS_GAME[2:], history=file)
    assert (advice.status, advice.guess, advice.remaining) == ("contradiction", None, 0)
    assert [suspect.turn for suspect in advice.suspects] == [2, 3]
    assert (0, 1) in advice.suspects[0].corrections


@pytest.mark.parametrize("solver", [Fixed(), Fixed(code="1122")])
def test_a_solver_that_gives_up_or_repeats_itself_is_replaced_by_a_code_that_fits(solver):
    advice = hint("4x6", KNUTHS_GAME[:3], solver=solver)
    assert advice.solver is None
    assert advice.guess in advice.codes


def test_a_users_solver_is_named_by_its_import_path():
    assert hint("4x6", KNUTHS_GAME[:1], solver=f"{__name__}:Fixed(code='1344')").guess == "1344"


def test_a_spent_budget_is_not_called_a_contradiction(monkeypatch):
    monkeypatch.setattr(hints, "COUNTING_BUDGET", 1)
    assert hint("4x6", KNUTHS_GAME[:1], solver=Fixed(code="1344")).remaining is None
    monkeypatch.setattr(hints, "PROOF_BUDGET", 1)
    advice = hint("4x6", KNUTHS_GAME[:1])
    assert (advice.status, advice.remaining, advice.suspects) == ("undecided", None, ())


@pytest.mark.parametrize(
    ("board", "name"),
    [
        ("4x6", "optimal"),
        ("5x9", "entropy"),
        ("3x4-blacks", "optimal"),
        ("4x6-blacks", "entropy"),
        ("16x1", "optimal"),
        ("16x2", "ga"),
        ("8x12", "ga"),
    ],
)
def test_the_default_solver_follows_from_the_size(board, name):
    assert choose_solver(Game.parse(board)).name == name


def test_a_board_with_a_best_known_tree_follows_it():
    names = {board: choose_solver(Game.parse(board)).name for board in RECORD_BOARDS}
    assert names == dict.fromkeys(RECORD_BOARDS, "best-known")
    assert hint("5x8").guess == "11223"
    assert hint("5x8", "11223=1,1").solver == "best-known"
    assert hint("5x8", "12345=1,1").solver == "entropy"


@pytest.mark.slow
def test_a_hint_names_entropy_once_the_game_has_left_the_optimal_strategy():
    assert hint("4x6", [(hint("4x6").guess, 1, 0)]).solver == "optimal"
    assert hint("4x6", "6666=1,0") == hint("4x6", "6666=1,0", solver="entropy")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "solver"),
    [
        ("4x6", None),
        ("bulls-and-cows", None),
        ("4x6", "swaszek"),
        ("8x12", "ga"),
        ("4x6-blacks", None),
    ],
)
def test_hints_win_a_game_that_began_with_the_persons_own_guess(board, solver):
    game = Game.parse(board)
    secret, guess, turns = draw_secret(game, 1), draw_secret(game, 2), []
    for _ in range(12):
        turns.append((guess, score(game, secret, guess)))
        advice = hint(game, turns, solver=solver)
        if advice.status == "solved":
            break
        guess = advice.guess
    assert (advice.status, advice.guess) == ("solved", game.format_code(secret))


def test_review_counts_what_each_guess_leaves():
    game, secret = Game(3, 4), (2, 0, 2)
    history = []
    for turn in review_game(game, secret, ["111", "234", "313"], solver="knuth"):

        def left_by(text):
            code = game.parse_code(text)
            return len(naive.consistent_codes(game, [*history, (code, naive.score(secret, code))]))

        assert turn.before == len(naive.consistent_codes(game, history))
        assert turn.solver_guess == hint(game, history, solver="knuth").guess
        assert (turn.after, turn.solver_after) == (left_by(turn.guess), left_by(turn.solver_guess))
        history.append((game.parse_code(turn.guess), turn.feedback))
    assert history[-1][1] == (3, 0)


def test_a_seed_draws_the_same_secret_as_in_solve():
    game = Game(3, 4)
    assert game.format_code(draw_secret(game, 5)) == solve(game, "swaszek", seed=5).secret
