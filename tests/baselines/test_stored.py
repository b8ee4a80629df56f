import pytest

import evomind
from evomind.baselines import stored
from evomind.baselines.files.io import verify_strategy, write_strategy
from evomind.baselines.stored import StrategyFile
from evomind.baselines.strategy import Strategy
from evomind.games.rules import Feedback, Game
from evomind.lab.strategies import build_strategy
from tests.baselines.test_files import CARD
from tests.naive import game as naive


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "criterion", "total", "worst", "minmax"),
    [
        ("4x6", "minimum", 5626, 5, 4.34306),
        ("4x6", "average", 5625, 6, 4.34167),
        ("4x7", "minimum", 11228, 6, 4.67738),
        ("4x7", "average", 11228, 6, 4.67738),
        ("4x8", "minimum", 20473, 6, 5.02381),
        ("4x8", "average", 20471, 7, 5.02679),
        ("bulls-and-cows", "minimum", 26274, 7, 5.21310),
        ("bulls-and-cows", "average", 26274, 7, 5.21310),
    ],
)
def test_shipped_strategies(monkeypatch, board, criterion, total, worst, minmax):
    monkeypatch.delattr(stored, "solve_board")  # these answer without a search
    game, solver = Game.parse(board), stored.Optimal(criterion=criterion)
    played = verify_strategy(Strategy(game, stored._optimal_root(solver, game)))
    assert evomind.solve(game, solver, secret=played.worst_secret).guesses == worst
    assert (played.valid, played.total_guesses, played.max_guesses) == (True, total, worst)
    assert round(played.minmax_average, 5) == minmax


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "total", "worst"),
    [
        ("4x10", 55_635, 8),
        ("5x6", 36_721, 6),
        ("5x7", 85_648, 7),
        ("5x8", 178_349, 7),
        ("baseball", 171_785, 8),
    ],
)
def test_best_known_strategies_find_every_secret_under_naive_scoring(board, total, worst):
    game = Game.parse(board)
    lengths = {}
    for secret in naive.all_codes(game):
        step, turns = stored._record_root(game.board), 1
        while step.guess != secret:
            step, turns = step.replies[naive.score(secret, step.guess)], turns + 1
        lengths[secret] = turns
    assert (sum(lengths.values()), max(lengths.values())) == (total, worst)
    assert evomind.solve(game, "best-known", secret=max(lengths, key=lengths.get)).guesses == worst


def test_best_known_plays_the_proven_boards_too_and_refuses_others():
    assert verify_strategy(build_strategy("4x6", "best-known")).total_guesses == 5625
    for board in ("6x9", "5x8-blacks"):
        with pytest.raises(evomind.InputError, match="no strategy for"):
            evomind.solve(board, "best-known")


def test_optimal_searches_other_small_boards_and_refuses_large_ones():
    assert verify_strategy(build_strategy("2x3", "optimal")).total_guesses == 21
    with pytest.raises(evomind.InputError, match="entropy or ga"):
        evomind.solve("5x9", "optimal")
    with pytest.raises(evomind.InputError, match="best-known"):
        evomind.solve("5x8", "optimal")


@pytest.fixture
def card(tmp_path):
    (file := tmp_path / "card.txt").write_text(CARD)
    return file


def test_a_file_is_played_in_the_games_symbols(card):
    record = evomind.solve(Game(2, 3, symbols="ABC"), StrategyFile(file=card), secret="CB")
    assert [turn.guess for turn in record.turns] == ["AB", "AC", "CB"]


def test_off_the_tree_entropy_takes_over(card):
    game = Game(2, 3)
    players = [solver.start(game, None) for solver in (StrategyFile(file=card), stored.Entropy())]
    for player in players:
        player.observe((2, 2), Feedback(1, 0))
    assert players[0].guess() == players[1].guess() is not None


def test_a_changed_file_is_read_again_and_a_gap_leaves_the_game_unsolved(card):
    game, solver = Game(2, 3), StrategyFile(file=card)
    identity = solver.resolve(game)
    assert evomind.solve(game, solver, secret="32").solved
    card.write_text(CARD.replace("21", "--") + "\n")
    assert not evomind.solve(game, solver, secret="32").solved
    assert solver.resolve(game) != identity
    with pytest.raises(evomind.InputError, match="does not find 32"):
        build_strategy(game, solver)


def test_refusals(card, tmp_path):
    with pytest.raises(evomind.InputError, match="for 2x3, not 4x6"):
        evomind.solve("4x6", f"strategy:file={card}")
    with pytest.raises(evomind.InputError, match="cannot read"):
        evomind.solve("4x6", f"strategy:file={card}.missing")
    with pytest.raises(evomind.InputError, match="file is required"):
        evomind.solve("4x6", "strategy")
    with pytest.raises(evomind.InputError, match="random"):
        build_strategy("2x3", "swaszek-random")
    with pytest.raises(evomind.InputError, match="is a folder"):
        write_strategy(build_strategy("2x3", "swaszek"), tmp_path)
