import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evomind
from evomind.baselines import choice
from evomind.baselines.board import listed
from evomind.baselines.partitions import Rule, make_scorer
from evomind.games.enumeration import all_codes
from evomind.games.rules import Feedback, Game
from tests.naive import game as naive
from tests.naive.baselines import COSTS, best_guesses
from tests.strategies import codes, games

ENUMERATING = [*COSTS, "knuth-random", "swaszek", "swaszek-next", "swaszek-random"]


def draw_history(data, game, turns):
    secret = data.draw(codes(game))
    guesses = data.draw(st.lists(codes(game), max_size=turns))
    return [(guess, Feedback(*naive.score(secret, guess))) for guess in guesses]


def guess_after(solver, game, history):
    player = evomind.make_solver(solver).start(game, np.random.default_rng(0))
    for turn in history:
        player.observe(*turn)
    return player.guess()


def check_choice(data, game, rule, pool):
    history = draw_history(data, game, 2)
    possible = naive.consistent_codes(game, history)
    expected = best_guesses(rule, naive.all_codes(game) if pool == "all" else possible, possible)
    assert guess_after(f"{rule}:pool={pool}", game, history) == expected[0]
    if rule == "knuth":
        board = listed(game, "lex")
        scorer = make_scorer(board, Rule.LARGEST)
        ties, _ = choice.tied_guesses(scorer, board.ranks(possible), pool == "all")
        assert list(map(board.code, ties)) == expected


@settings(max_examples=25)
@given(st.data(), games(3, 3), st.sampled_from(list(COSTS)), st.sampled_from(["all", "consistent"]))
def test_choice_matches_the_naive_one(data, game, rule, pool):
    check_choice(data, game, rule, pool)


@pytest.mark.slow
@settings(max_examples=30)
@given(
    st.data(),
    st.sampled_from(["3x6", "2x14", "4x4", "3x7-norepeat", "5x5-norepeat", "7x2"]).map(Game.parse),
    st.sampled_from(list(COSTS)),
)
def test_symmetry_changes_no_choice(data, game, rule):
    check_choice(data, game, rule, "all")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "solver", "total", "worst"),
    [
        ("4x6", "knuth:opener=1122", 5801, 5),
        ("4x6", "knuth", 5801, 5),
        ("4x6", "knuth:opener=1123", 5803, 6),
        ("4x6", "most-parts:opener=1123", 5668, 6),
        ("4x6", "expected-size:opener=1123", 5696, 6),
        ("4x6", "entropy:opener=1123", 5680, 6),
        ("5x8", "knuth:opener=11223", 183775, 7),
        ("5x8", "most-parts:opener=11223", 181834, 8),
        ("5x8", "expected-size:opener=11223", 180200, 7),
        ("5x8", "entropy:opener=11223", 179704, 7),
        ("1x6", "knuth", 21, 6),
    ],
)
def test_checked_totals(board, solver, total, worst):
    game = Game.parse(board)
    guesses = evomind.make_solver(solver).tree(game).play(all_codes(game), jobs=2).guesses
    assert (guesses.sum(), guesses.max()) == (total, worst)


@pytest.mark.slow
def test_sixteen_pegs_keep_their_feedbacks_apart():
    game = Game(16, 2)
    secret, opener = (0, 1) * 8, (0,) * 13 + (1,) * 3
    history = [(g, Feedback(*naive.score(secret, g))) for g in (opener, (0,) * 16, opener[::-1])]
    board = listed(game, "lex")
    possible = [board.code(rank) for rank in board.possible(tuple(history))[::40]]
    ties, _ = choice.tied_guesses(make_scorer(board, Rule.SQUARES), board.ranks(possible), False)
    assert list(map(board.code, ties)) == best_guesses("expected-size", possible, possible)


@pytest.mark.slow
def test_threads_and_shares_change_no_move(monkeypatch):
    game, solver = Game(4, 9), evomind.make_solver("entropy")
    secrets = all_codes(game)[::7]
    whole = solver.tree(game).play(secrets)
    monkeypatch.setattr(choice, "_SHARE_SCORINGS", 1)
    monkeypatch.setattr(choice, "_BATCH_SCORINGS", 10_000)
    assert np.array_equal(solver.tree(game).play(secrets, jobs=3).moves, whole.moves)


@pytest.mark.parametrize("name", ["knuth", "swaszek-next:order=colex"])
def test_a_tree_plays_as_its_players_do_in_any_chunks(name):
    game, solver = Game(3, 3), evomind.make_solver(name)
    tree, secrets = solver.tree(game), all_codes(game)
    for chunk in (secrets[[20, 3, 20]], secrets[:0], secrets):
        played = tree.play(chunk)
        for row, secret in enumerate(chunk.tolist()):
            turns = evomind.solve(game, solver, secret=secret).turns
            moves = played.moves[row, : played.guesses[row]]
            assert list(map(game.format_code, moves)) == [turn.guess for turn in turns]
            assert played.choice_scorings[row].sum() == sum(t.choice_scorings for t in turns)


@pytest.mark.parametrize("name", ENUMERATING)
def test_a_large_board_is_refused_with_the_ga_as_the_way_out(name):
    with pytest.raises(evomind.InputError, match=r"429,981,696.*use the solver ga"):
        evomind.solve("8x12", name)


@pytest.mark.parametrize("name", ENUMERATING)
def test_an_illegal_opener_is_refused(name):
    with pytest.raises(evomind.InputError, match=r"opener: .*repeats"):
        evomind.solve("3x4-norepeat", f"{name}:opener=112")


@pytest.mark.parametrize("name", ENUMERATING)
def test_contradictory_feedback_leaves_no_guess(name):
    history = [((0, 0), Feedback(1, 0)), ((0, 0), Feedback(0, 0))]
    assert guess_after(name, Game(2, 3), history) is None


def test_knuth_random_draws_among_all_the_ties():
    game = Game(2, 3)
    player = evomind.make_solver("knuth-random").start(game, np.random.default_rng(0))
    everything = naive.all_codes(game)
    assert {player.guess() for _ in range(100)} == set(
        best_guesses("knuth", everything, everything)
    )
