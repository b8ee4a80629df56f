"""Rules, lists, lies and large boards, with the solvers that list their codes."""

import itertools
import pickle
import sys
from collections import Counter

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evomind
from evomind import Game, InputError
from evomind.games.enumeration import all_codes
from evomind.games.lies import Belief, possible_misses
from evomind.games.luck.rule import luck_rule
from evomind.games.referee import Referee
from tests.games.examples import COMPILED, GAMES, HARD, JOTTO, WORDLE
from tests.naive.game import wordle_marks

each_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)


def codes_of(game):
    return list(map(tuple, all_codes(game).tolist()))


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("4 x 6, 1 lie", "4x6-1lie"),
        ("5x8-2lies-blacks", "5x8-blacks-2lies"),
        ("Wordle hard mode", "wordle-hard"),
        ("wordle-1lie", "wordle-1lie"),
        ("bulls and cows, no leading zero", "bulls-and-cows-no-leading-zero"),
        ("128x64", "128x64"),
    ],
)
def test_names(typed, name):
    assert Game.parse(typed).name == name
    assert Game.parse(name) == Game.parse(typed)


def test_bulls_and_cows_without_a_leading_zero():
    game = Game.parse("bulls-and-cows-no-leading-zero")
    assert game.size == 9 * 9 * 8 * 7
    assert evomind.hint(game, ["1234=0A0B"], solver="swaszek").remaining == 5 * 5 * 4 * 3
    with pytest.raises(InputError, match="0123 is not among the secrets"):
        evomind.solve(game, "swaszek", secret="0123")


def test_past_26_colors_the_symbols_are_numbers():
    game = Game(3, 64)
    assert game.format_code(game.parse_code("64, 01 7")) == "64 1 7"
    with pytest.raises(InputError, match="holds '65'"):
        game.parse_code("65 1")


@given(st.lists(st.lists(st.integers(0, 3), min_size=5, max_size=5), min_size=2, max_size=40))
def test_wordle_marks_match_the_naive_ones(words):
    answers = WORDLE.rule.answers(words[0], np.array(words, np.uint8))
    assert list(map(tuple, answers.T)) == [wordle_marks(word, words[0]) for word in words]


@pytest.mark.parametrize("name", ["128x64", "128x2", "40x40-norepeat", "100x3-blacks"])
def test_large_boards_score_many_codes_as_they_score_one(name):
    game, rng = Game.parse(name), np.random.default_rng(0)
    codes = rng.integers(game.colors, size=(70, game.pegs), dtype=np.uint8)
    codes[1], guess = 0, tuple(codes[0].tolist())
    expected = [game.rule.score(code, guess) for code in codes.tolist()]
    assert list(map(tuple, game.rule.answers(guess, codes).T)) == expected


@each_game
def test_classes_group_equal_answers_and_set_the_win_apart(game):
    codes = codes_of(game)[:60]
    for guess, row in zip(codes, game.rule.classes(*[np.array(codes, np.uint8)] * 2), strict=True):
        numbers = {}
        expected = [
            0
            if code == guess
            else numbers.setdefault(game.rule.score(code, guess), len(numbers) + 1)
            for code in codes
        ]
        assert row.tolist() == expected


@pytest.mark.parametrize(
    "name",
    [
        "1x1",
        "1x3",
        "3x1",
        "6x2",
        "7x2-blacks",
        "6x3",
        "7x3",
        "5x4",
        "4x6",
        "4x4-norepeat",
        "4x6-norepeat",
        "3x3-norepeat-blacks",
    ],
)
def test_the_answers_that_a_guess_can_earn(name):
    game = Game.parse(name)
    codes = all_codes(game)
    for guess in {tuple(sorted(code)) for code in codes_of(game)}:
        others = codes[(codes != guess).any(axis=1)]
        assert possible_misses(game, guess) == game.rule.distinct_answers(guess, others)


def test_a_quarter_of_first_answers_are_uniform_lies_and_no_win_is_touched():
    game, secret, guess = Game.parse("4x6-1lie"), (0, 1, 2, 3), (0, 0, 1, 2)
    told, rng = Counter(), np.random.default_rng(0)
    for _ in range(6000):
        referee = Referee(game, secret, rng)
        assert referee.answer(secret) == (4, 0)
        answers = [referee.answer(guess) for _ in range(4)]
        assert len(answers) - answers.count((1, 2)) == len(referee.truths) <= 1
        told[answers[0]] += 1
    assert set(told) == set(possible_misses(game, guess))
    assert told.pop((1, 2)) == pytest.approx(4500, abs=150)
    assert list(told.values()) == pytest.approx([1500 / len(told)] * len(told), abs=50)


def test_the_outlook_of_a_guess_is_that_of_the_beliefs_after_it():
    game, guess = Game.parse("3x4-2lies"), (0, 1, 1)
    belief = Belief.of(game, all_codes(game), [((0, 0, 1), (1, 0)), ((2, 3, 1), (0, 2))])
    misses = possible_misses(game, guess)
    later = [belief.after(game, guess, answer) for answer in misses]
    chances = [each.weights.sum() / belief.weights.sum() for each in later]
    outlook = belief.outlook(
        game.rule.classes(np.array([guess], np.uint8), belief.codes), len(misses)
    )
    assert outlook.entropy == pytest.approx(np.dot(chances, [b.as_outlook.entropy for b in later]))
    expected = np.dot(chances, [each.as_outlook.guesses(2) for each in later])
    assert outlook.guesses(2) == pytest.approx(expected)


@each_game
@pytest.mark.parametrize(
    "solver", ["entropy", "knuth-random", "swaszek-next:order=colex", "swaszek-random"]
)
def test_the_baselines_finish_every_game(game, solver):
    for seed in range(4):
        record = evomind.solve(game, solver, seed=seed)
        assert record.solved
        assert record.turns[-1].guess == record.secret


@pytest.mark.parametrize("game", [WORDLE, JOTTO, COMPILED], ids=lambda game: game.name)
def test_luck_cancels_over_all_secrets_and_narrows_the_spread(game):
    secrets = codes_of(game)
    games = [evomind.solve(game, "entropy", secret=secret).turns for secret in secrets]
    moves = [[game.parse_code(turn.guess) for turn in turns] for turns in games]
    guesses = np.array(list(map(len, moves)))
    adjusted = luck_rule(game).adjust(secrets, moves, guesses)
    assert adjusted.mean() == pytest.approx(guesses.mean())
    assert adjusted.std() < 0.8 * guesses.std()


def test_the_referee_holds_a_solver_to_the_list_and_to_hard_mode():
    referee = Referee(HARD, HARD.parse_code("night"), np.random.default_rng(0))
    referee.answer(referee.allow("light"))
    with pytest.raises(InputError, match=r"CATCH must use the hints of LIGHT=\.gggg"):
        referee.allow("catch")
    with pytest.raises(InputError, match="ZIGHT is not an allowed guess"):
        referee.allow("zight")


def test_a_game_that_gets_nowhere_ends():
    class Stubborn(evomind.Solver):
        name = "stubborn"

        def start(self, game, rng):
            return StubbornPlayer()

    class StubbornPlayer(evomind.Player):
        def guess(self):
            return (0,) * 20

        def observe(self, guess, feedback):
            pass

    record = evomind.solve("20x20", Stubborn())
    assert (record.solved, record.guesses) == (False, 187)


_CALLS = itertools.count()


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda secret, guess: 1 / (secret[0] - 2), r"lambda\(\(2, .*ZeroDivisionError"),
        (lambda secret, guess: sys.exit(), "SystemExit"),
        (lambda secret, guess: None, "gave None; it must return a finite number"),
        (lambda secret, guess: "1" if secret[0] else 1, "gave '1'"),
        (lambda secret, guess: np.nan if secret[0] else 1, "gave nan"),
        (lambda secret, guess: (1,) * (1 + secret[0]), "the same length"),
        (lambda secret, guess: next(_CALLS), "depend on the two codes alone"),
        (lambda secret: 1, "TypeError"),
        (numba.njit(lambda secret, guess: secret[guess[0] + secret[1]]), "IndexError"),
        (numba.njit(lambda secret, guess: len(Counter(secret))), "compile"),
    ],
)
def test_a_faulty_rule_is_named(rule, message):
    with pytest.raises(InputError, match=message):
        evomind.solve(Game(2, 3, rule=rule), "entropy")


def test_a_rule_keeps_its_form_of_answer_and_survives_pickling():
    assert evomind.score(JOTTO, "crane", "react") == 4
    assert evomind.score(COMPILED, "123", "321") == (1, 0.5)
    assert pickle.loads(pickle.dumps(COMPILED)) == COMPILED
    assert Game.parse("tests.games.examples:JOTTO") == JOTTO


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffcrane\r\n\r\nSlate \r\nTRACE\r\ncrane\r\n",
        '["crane", "slate", "trace"]',
        "My Wordle answers\ncrane\nslate\ntrace",
        "Answers:\n1. crane\n2. slate\n3. trace",
        "date;answer\n2021-06-19;crane\n2021-06-20;slate\n2021-06-21;trace",
        "crane,0.5\nslate,12345\ntrace,7  # rare",
    ],
)
def test_word_lists_as_people_save_them(tmp_path, text):
    (file := tmp_path / "words.txt").write_bytes(text.encode())
    assert Game.parse("wordle", answers=file) == Game.of_words(["crane", "slate", "trace"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("crane\n\nslates\ntrace", "line 3: 'SLATES' has 6 letters"),
        ("cran\nslate\ntrace", "line 1: 'CRAN' has 4 letters"),
        ("crane\ndon't\ntrace", "line 2: .* more than letters"),
        ("# none\n", "no words"),
    ],
)
def test_a_bad_word_is_refused_with_its_line(tmp_path, text, message):
    (file := tmp_path / "words.txt").write_text(text)
    with pytest.raises(InputError, match=f"words.txt: .*{message}"):
        Game.parse("wordle", answers=file)


def test_words_of_another_alphabet_and_length():
    game = Game.of_words(["größe", "grüße", "gasse"])
    assert game.format_feedback(evomind.score(game, "GRÖßE", "grüße")) == "gg.gg"
    assert evomind.solve(Game.of_words(["кошка", "мышка", "книга"]), "entropy").solved
