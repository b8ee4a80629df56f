"""Evolutionary solvers on large boards, on words, with lies, and under a user's rule."""

import itertools

import numpy as np
import pytest

import evomind
from evomind import Game, InputError
from evomind.codebreaker.choosing.chooser import ChoiceRules
from evomind.codebreaker.choosing.outlook import OutlookChooser
from evomind.codebreaker.fitness import Evidence
from evomind.codebreaker.listed import as_columns, snap
from evomind.codebreaker.peg_distance import PegDistance
from evomind.engine.driver import Driver
from evomind.engine.population import unevaluated
from evomind.games.enumeration import all_codes
from evomind.games.lies import Belief
from evomind.spaces.space import Space
from tests.games.examples import GAMES, HARD, WORDLE, higher_and_lower


def random_turns(game, count, rng):
    secret, *guesses = map(tuple, rng.integers(game.colors, size=(count + 1, game.pegs)).tolist())
    return secret, [(guess, game.rule.score(secret, guess)) for guess in guesses]


def peg_distances(game, turns, *populations):
    fitness, driver = PegDistance(game), Driver(Space(game.pegs, game.colors))
    fitness.learn(Evidence(game, turns))
    for genes in populations:
        fitness.measure(population := unevaluated(driver, np.array(genes, np.uint8)))
    return population.fitness


@pytest.mark.parametrize(("name", "turns"), [("4x4", 2), ("7x2-blacks", 3), ("5x3", 40)])
def test_the_peg_distance_is_zero_for_the_consistent_codes_alone(name, turns):
    game = Game.parse(name)
    _, history = random_turns(game, turns, np.random.default_rng(0))
    codes = all_codes(game)
    fits = [all(game.rule.score(c, g) == told for g, told in history) for c in codes.tolist()]
    assert (peg_distances(game, history, codes) == 0).tolist() == fits


@pytest.mark.parametrize("name", ["128x64", "100x2-blacks", "21x20"])
@pytest.mark.parametrize("turns", [1, 37])
def test_a_distance_from_a_neighbor_equals_one_from_scratch(name, turns):
    game, rng = Game.parse(name), np.random.default_rng(1)
    secret, history = random_turns(game, turns, rng)
    walk = [np.array([secret, history[0][0], [0] * game.pegs] * 4)]
    for share in (0, 0.01, 0.05, 0.01, 0.3, 0.9, 0.02):
        colors = rng.integers(game.colors, size=walk[0].shape)
        walk.append(
            np.where(rng.random(colors.shape) < share, colors, walk[rng.integers(len(walk))])
        )
        afresh = peg_distances(game, history, walk[-1])
        assert peg_distances(game, history, *walk).tolist() == afresh.tolist()
    assert peg_distances(game, history, *walk, [secret])[0] == 0


def test_the_peg_distance_estimates_the_wrong_pegs():
    game, rng = Game.parse("60x6-blacks"), np.random.default_rng(2)
    secret, history = random_turns(game, 100, rng)
    codes = np.tile(secret, (200, 1))
    for code in codes:
        places = rng.choice(game.pegs, 10, replace=False)
        code[places] = (code[places] + rng.integers(1, 6, 10)) % 6
    assert peg_distances(game, history, codes).mean() == pytest.approx(10, rel=0.15)


def test_with_lies_the_worst_errors_are_forgiven():
    game, history = Game.parse("3x4-2lies"), [((0, 1, 2), (0, 0)), ((0, 0, 0), (2, 0))]
    history += [((3, 2, 1), (1, 1)), ((1, 1, 2), (0, 2))]
    distance, fitting = evomind.Distance(game, history), Belief.of(game, all_codes(game), history)
    for code in all_codes(game).tolist():
        errors = [abs(np.subtract(game.rule.score(code, g), told)).sum() for g, told in history]
        assert distance(code)[0] in (sum(sorted(errors)[:2]), 1)
        assert (distance(code) == (0,)) == (code in fitting.codes.tolist())


def test_a_code_snaps_to_any_of_its_nearest_words():
    words, rng = WORDLE.lexicon.guesses, np.random.default_rng(3)
    codes = np.repeat(rng.integers(26, size=(20, 5), dtype=np.uint8), 300, axis=0)
    snap(snapped := codes.copy(), as_columns(words, 5), np.ones(1, np.uint64))
    for code, found in zip(codes[::300], snapped.reshape(20, 300, 5), strict=True):
        agreeing = (words == code).sum(axis=1)
        assert np.unique(found, axis=0).tolist() == words[agreeing == agreeing.max()].tolist()


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
@pytest.mark.parametrize("solver", ["ga", "ga:preset=strong", "annealing", "berghman"])
def test_evolution_finishes_every_game(game, solver):
    for seed in range(2):
        record = evomind.solve(game, solver, seed=seed, trace=True)
        assert record.solved
        assert record.trace or record.evaluations < 1000


def test_a_starved_search_plays_new_allowed_codes():
    for game, seed in itertools.product((HARD, Game(6, 9)), range(4)):
        record = evomind.solve(game, "ga:population=2,budget=2,limit=2", seed=seed, max_turns=25)
        assert len({turn.guess for turn in record.turns}) == record.guesses
        assert record.solved or record.guesses == 25 or game is HARD


def test_a_large_board_is_solved_without_a_consistent_code_in_every_turn():
    record = evomind.solve("40x8", "ga:budget=20000,limit=20000", trace=True)
    last_points = {point.turn: point for point in record.trace}.values()
    assert record.solved
    assert any(point.candidates == 0 for point in last_points)


def test_random_search_gets_nowhere_and_ends():
    record = evomind.solve("20x20", "random-search:budget=100,limit=100,choice=random")
    assert (record.solved, record.guesses) == (False, Game(20, 20).turn_limit)


def test_a_rule_plays_alike_compiled_or_not():
    def plain(secret, guess):
        return higher_and_lower.py_func(np.array(secret), np.array(guess))

    @evomind.compiled
    def marked(secret, guess):
        return (secret > guess).sum(), 0.5 * (secret < guess).sum()

    solver = "ga:budget=600,probes=100"
    games = [evomind.solve(Game(3, 4, rule=rule), solver, seed=1) for rule in (plain, marked)]
    assert games[0] == games[1]


def test_a_rule_that_fails_in_a_search_is_named():
    def picky(secret, guess):
        return 1 / (secret != (3, 3, 3))

    with pytest.raises(InputError, match=r"picky\(\(3, 3, 3\), .*ZeroDivisionError"):
        evomind.solve(Game(3, 4, rule=picky), "ga:opener=123")


def test_the_lab_takes_any_game(tmp_path):
    solvers = ["ga", "swaszek"]
    for game in ("tests.games.examples:JOTTO", "3x4-1lie"):
        played = evomind.benchmark(game, solvers, runs=8, out=tmp_path / game[:3])
        assert [result.adjustment for result in played] == ["entropy-1"] * 2
        assert evomind.load(tmp_path / game[:3]).results == tuple(played)
    told = played[0].series.columns("feedback", "guesses")
    assert [len(text.split()) for text in told["feedback"]] == told["guesses"].tolist()
    assert all(text.endswith("3,0") for text in told["feedback"])


def test_guesses_are_drawn_beside_the_information_bound():
    axes = evomind.plot_scaling(evomind.benchmark(["3x3", "4x6"], "swaszek", runs=5))
    bounds = [np.log(27) / np.log(9), np.log(1296) / np.log(14)]
    assert axes.lines[-1].get_ydata() == pytest.approx(bounds)
    axes.figure.clear()


def test_annealing_cools_by_the_scale_of_a_large_boards_fitness():
    annealing = evomind.make_solver("annealing")
    small, large = (annealing.resolve(board) for board in ("4x6", "20x20"))
    assert (small["walkers"], small["temperature"]) == (32, "2..0.2")
    assert (large["walkers"], large["temperature"]) == (1, "0.39..0.15")
    assert annealing.with_settings(walkers=5).resolve("20x20")["walkers"] == 5


def test_a_likely_code_of_one_color_does_not_make_lies_seem_few():
    """If 1111's four answers stood for those of every guess, a lie would seem to tell much."""
    game, rng = evomind.Game.parse("4x6-1lie"), np.random.default_rng(0)
    chooser = OutlookChooser(game, ChoiceRules())
    chooser.choose(np.array([[color] * 4 for color in range(6)], np.uint8), (), rng)
    assert chooser._scales._misses == 13
