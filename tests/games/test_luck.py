import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evomind
from evomind.core.randomness import Purpose
from evomind.games.drawing import draw_secrets
from evomind.games.luck import positions, rule
from evomind.games.luck.halves import Halves
from evomind.games.luck.rule import LuckRule, luck_rule
from evomind.games.luck.traits import TRAITS, measure_classes
from evomind.games.rules import Feedback, Game
from evomind.games.scoring import encode
from tests.naive import game as naive
from tests.naive import luck as naive_luck

BOARDS = ["2x5", "3x4", "5x3", "4x5-norepeat", "4x4-norepeat", "4x3-blacks", "3x5-norepeat-blacks"]


def play_all(game, opener=None):
    """Every secret, played by the first code that fits; and the same as arrays."""
    secrets, played = naive.all_codes(game), {}

    def go_on(codes, moves, guess):
        classes = {}
        for code in codes:
            classes.setdefault(naive_luck.feedback(game, code, guess), []).append(code)
        for (black, _), part in classes.items():
            if black == game.pegs:
                played[guess] = [*moves, guess]
            else:
                go_on(part, [*moves, guess], part[0])

    go_on(secrets, [], opener or secrets[0])
    guesses = np.array([len(played[secret]) for secret in secrets])
    moves = np.full((len(secrets), guesses.max(), game.pegs), 255, np.uint8)
    for row, secret in zip(moves, secrets, strict=True):
        row[: len(played[secret])] = played[secret]
    return np.array(secrets, np.uint8), moves, guesses


@pytest.fixture
def tiny_cells(monkeypatch):
    """Small boards are then treated as large ones are."""
    monkeypatch.setattr(positions, "_LARGEST_LISTED_BOARD", 1)
    monkeypatch.setattr(positions, "_CELL_CODES", 5)
    monkeypatch.setattr(positions, "_CELL_PAIRS", 20)
    monkeypatch.setattr(positions, "_OPENING_CELL_CODES", 7)


@pytest.mark.parametrize("board", [*BOARDS, "1x1", "1x26", "6x1"])
def test_over_all_secrets_the_mean_is_exact(board):
    game = Game.parse(board)
    secrets, moves, guesses = play_all(game)
    adjusted = LuckRule(game).adjust(secrets, moves, guesses)
    assert adjusted.mean() == pytest.approx(guesses.mean(), abs=1e-12)


@pytest.mark.parametrize("board", BOARDS)
def test_cells_keep_the_mean_exact(board, tiny_cells):
    game = Game.parse(board)
    assert isinstance(positions.opening(game), positions.Dealt)
    secrets, moves, guesses = play_all(game, naive.all_codes(game)[7])
    adjusted = LuckRule(game).adjust(secrets, moves, guesses)
    assert adjusted.mean() == pytest.approx(guesses.mean(), abs=1e-12)
    assert not np.allclose(adjusted, guesses)


@pytest.mark.parametrize("board", BOARDS)
def test_the_twin_agrees_for_a_value_of_the_size(board, monkeypatch):
    def logarithmic(inputs):
        return 1 + 0.4 * inputs[:, TRAITS.index("log size")]

    logarithmic.name = "logarithmic"
    monkeypatch.setattr(rule, "fitted_network", lambda: logarithmic)
    game = Game.parse(board)
    codes, games = naive.all_codes(game), [column[::9] for column in play_all(game)]
    expected = [
        naive_luck.adjusted_guesses(
            game, codes, secret, moves[:count], lambda part: 1 + 0.4 * math.log(len(part))
        )
        for secret, moves, count in zip(*(column.tolist() for column in games), strict=True)
    ]
    assert LuckRule(game).adjust(*games) == pytest.approx(expected)


@settings(max_examples=40)
@given(st.data(), st.sampled_from(BOARDS), st.integers(1, 7))
def test_the_cells_share_out_the_codes_that_fit(data, board, cells):
    game = Game.parse(board)
    codes, halves = naive.all_codes(game), Halves.whole(game)
    secret, *guesses = data.draw(st.lists(st.sampled_from(codes), min_size=1, max_size=10))
    for guess in guesses:
        told = naive_luck.feedback(game, secret, guess)
        codes = [code for code in codes if naive_luck.feedback(game, code, guess) == told]
        halves = halves.after(guess, Feedback(*told))
    dealt = [list(map(tuple, halves.codes(cell, cells).tolist())) for cell in range(cells)]
    assert sorted(code for cell in dealt for code in cell) == codes
    assert secret in dealt[halves.cell_of(secret, cells)]


@pytest.mark.parametrize("board", ["16x2", "5x26", "7x10"])
def test_halves_find_what_scoring_finds_on_wide_boards(board):
    game = Game.parse(board)
    secret, *guesses = map(tuple, draw_secrets(game, 3, Purpose.BENCHMARK, np.arange(7)).tolist())
    halves = Halves.whole(game)
    for guess in guesses:
        halves = halves.after(guess, Feedback(*naive.score(secret, guess)))
    found = halves.codes(0, 1)
    assert secret in map(tuple, found.tolist())
    for code in found[:: len(found) // 50 + 1].tolist():
        assert all(naive.score(code, guess) == naive.score(secret, guess) for guess in guesses)


@pytest.mark.parametrize("board", ["4x6", "7x10", "16x26", "9x8-blacks"])
def test_traits_of_a_small_class_match_plain_counting(board):
    game = Game.parse(board)
    codes = np.unique(draw_secrets(game, 5, Purpose.BENCHMARK, np.arange(20)), axis=0)
    count, listed = len(codes), codes.tolist()

    def usual(size):
        return 2 * size - 1 + 0.38 * (size * math.log(size / 4) + math.log(4))

    told = [[naive_luck.feedback(game, code, guess) for code in listed] for guess in listed]
    costs = [sum(usual(row.count(key)) for key in set(row)) - 1 for row in told]
    excess = 1 + (np.array(costs) - usual(count)) / count
    traits = np.zeros((1, len(TRAITS)))
    bitsets, rules = encode(codes, game.colors, game.whites), (game.colors, True, game.whites)
    measure_classes(codes, bitsets, 3, np.zeros(count, np.uint8), rules, np.zeros(1, int), traits)
    sizes = [math.log(3 * count), 1 / (3 * count), math.log(count), 1 / count]
    assert traits[0, :6] == pytest.approx([*sizes, excess.min(), excess.mean()], abs=1e-4)
    assert traits[0, 6] <= traits[0, 4]
    missed = game.pegs - np.cumsum(np.mean(told, axis=(0, 1)))
    assert traits[0, 8:] == pytest.approx(np.log1p(missed))


def test_a_game_does_not_depend_on_its_company(tiny_cells):
    game = Game(4, 4)
    games = play_all(game)
    together = LuckRule(game).adjust(*games)
    for run in (0, 77, 200):
        assert LuckRule(game).adjust(*(column[[run]] for column in games)) == together[run]


def test_unfinished_games_have_no_adjusted_guesses():
    game = Game(3, 3)
    secrets, moves, guesses = play_all(game)
    for limit in (0, 2):
        adjusted = luck_rule(game).adjust(secrets, moves, np.minimum(guesses, limit))
        assert (np.isnan(adjusted) == (guesses > limit)).all()


def test_useless_guesses_count_in_full():
    game = Game(3, 3)
    secrets, moves, guesses = play_all(game)
    stalled = np.concatenate([np.repeat(moves[:, :1], 40, axis=1), moves], axis=1)
    adjusted = luck_rule(game).adjust(secrets[1:], stalled[1:], guesses[1:] + 40)
    assert adjusted == pytest.approx(luck_rule(game).adjust(secrets, moves, guesses)[1:] + 40)


@pytest.mark.parametrize(("board", "least"), [("4x6", 60), ("6x9", 30)])
def test_most_of_the_spread_goes_for_a_strong_solver(board, least):
    game = Game.parse(board)
    records = [evomind.solve(game, "ga:preset=strong", seed=seed) for seed in range(30)]
    guesses = np.array([record.guesses for record in records])
    moves = np.zeros((len(records), guesses.max(), game.pegs), np.uint8)
    for row, record in zip(moves, records, strict=True):
        row[: record.guesses] = [game.parse_code(turn.guess) for turn in record.turns]
    secrets = np.array([game.parse_code(record.secret) for record in records])
    assert guesses.var() > least * luck_rule(game).adjust(secrets, moves, guesses).var()


@pytest.mark.parametrize(
    ("board", "reached"),
    [("9x12", True), ("16x4", True), ("1x26", True), ("11x10", False), ("16x26", False)],
)
def test_the_largest_boards_have_no_rule(board, reached):
    assert (luck_rule(Game.parse(board)) is not None) == reached


def test_a_rule_travels_to_workers():
    assert pickle.loads(pickle.dumps(luck_rule(Game(3, 3)))).game == Game(3, 3)


def test_the_named_estimate_does_not_change():
    """Kept runs hold figures made with this V. If these numbers must change, so must its name."""
    game = Game(7, 10)
    moves = draw_secrets(game, 0, Purpose.BENCHMARK, np.arange(16)).reshape(2, 8, game.pegs)
    adjusted = luck_rule(game).adjust(moves[:, -1], moves, np.array([8, 8]))
    assert (luck_rule(game).name, adjusted) == ("split-1", pytest.approx([9.7595373, 9.0367403]))
