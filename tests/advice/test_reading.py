import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evomind.advice import history_file, replies, turns
from evomind.advice.history import interpret_turns, make_history
from evomind.advice.history_file import MAX_HISTORY_BYTES
from evomind.advice.turns import MAX_TURNS
from evomind.core.errors import InputError
from evomind.games.referee import Turn
from evomind.games.rules import Feedback, Game
from tests.naive import game as naive
from tests.strategies import codes, games

CLASSIC, COWS, BASEBALL = map(Game.parse, ["4x6", "bulls-and-cows", "baseball"])
NAMES = Game(symbols="red,green,blue,yellow,black,white")
LETTERS = Game(symbols="ABCDEF")
TWO_TURNS = [((0, 0, 1, 1), (1, 0)), ((0, 2, 3, 3), (0, 1))]

THREE_DIGITS, BLACKS = Game.parse("3x9-norepeat"), Game.parse("4x6-blacks")


def parse_turns(game, typed):
    return make_history(game, turns.parse_turns(game, typed))


def parse_turn(game, turn):
    return parse_turns(game, [turn])[0]


def parse_feedback(game, text):
    return parse_turn(game, (range(game.pegs), text))[1]


def parse_history(game, text):
    return make_history(game, history_file.parse_history(game, text))


def read_history(game, path):
    return make_history(game, history_file.read_history(game, path))


def parse_reply(game, text, suggested):
    guess, turn = replies.parse_reply(game, text, suggested)
    return make_history(game, [turn])[0] if turn else (guess, None)


def feedbacks_and_notices(game, texts):
    written = turns.parse_turns(game, [(range(game.pegs), text) for text in texts])
    history, notices = interpret_turns(game, written)
    return [feedback for _, feedback in history], notices


ONE_AND_TWO = [
    *["1,2", "1 2", "12", "(1, 2)", "1/2", "1-2", "1;2", "１，２", "1b2w", "2W 1B", "B1W2"],
    *["BWW", "wbw.", "XOO-", "x o o", "●○○", "⚫⚪⚪", "1 black 2 white", "2 whites, 1 black"],
    *["one black and two white pegs", "black=1 white=2", "black white white", "1 red 2 white"],
    *["1A2B", "1 bull 2 cows", "1B2C", "1S 2B", "1s2b", "1 strike, 2 balls", "1 strike 2B"],
    *["1스트라이크 2볼", "2볼1스트라이크", "1B 2 cows", "1b-2w"],
]


@pytest.mark.parametrize("game", [CLASSIC, COWS, BASEBALL], ids=lambda game: game.name)
def test_every_spelling_reads_in_every_game(game):
    assert {text: parse_feedback(game, text) for text in ONE_AND_TWO} == dict.fromkeys(
        ONE_AND_TWO, (1, 2)
    )
    for text in ["none", "OUT", "아웃", "0", "00", "----", "0b", "0A0B", "no bulls, no cows"]:
        assert parse_feedback(game, text) == (0, 0), text
    assert parse_feedback(game, "Won!") == (game.pegs, 0)


def test_a_lone_b_follows_the_game():
    assert parse_feedback(CLASSIC, "2B") == parse_feedback(CLASSIC, "bb") == (2, 0)
    assert parse_feedback(BASEBALL, "2B") == parse_feedback(BASEBALL, "2b 3o") == (0, 2)


@pytest.mark.parametrize(
    ("game", "text", "first", "second"),
    [
        (COWS, "2B", "2 bulls, 0 cows", "0 bulls, 2 cows"),
        (Game(3, 10, repeats=False), "2B", "2 black, 0 white", "0 black, 2 white"),
        (COWS, "B", "1 bull, 0 cows", "0 bulls, 1 cow"),
        (BASEBALL, "3O", "0 strikes, 0 balls", "0 strikes, 3 balls"),
        (CLASSIC, "2", "2 black, 0 white", "0 black, 2 white"),
        (Game(12, 12), "12", "1 black, 2 white", "12 black, 0 white"),
    ],
)
def test_two_meanings_are_refused_with_both(game, text, first, second):
    with pytest.raises(InputError, match=f"'{text}'.*{first}.*{second}"):
        parse_feedback(game, text)


@pytest.mark.parametrize(
    "game", [CLASSIC, COWS, BASEBALL, THREE_DIGITS], ids=lambda game: game.name
)
@pytest.mark.parametrize(
    ("telling", "lone_b"),
    [
        *[(text, (0, 1)) for text in ("1S", "1 strike", "1볼", "0S2B", "1A0B")],
        *[(text, (1, 0)) for text in ("1W", "1b1w", "1 white", "1B1C")],
    ],
)
def test_one_game_has_one_notation(game, telling, lone_b):
    for texts in ([telling, "1B"], ["1B", telling]):
        feedbacks, notices = feedbacks_and_notices(game, texts)
        assert (feedbacks[texts.index("1B")], notices) == (lone_b, [])


def test_a_lone_b_between_two_notations_is_refused():
    with pytest.raises(InputError, match="turn 3: the feedback '1B' could mean"):
        feedbacks_and_notices(CLASSIC, ["1S", "1W", "1B"])


def test_a_header_shows_the_notation_too():
    earlier = history_file.parse_history(THREE_DIGITS, "Guess,S,B\n147,1,0")
    history = make_history(THREE_DIGITS, turns.parse_turns(THREE_DIGITS, ["258=1B"], earlier))
    assert [feedback for _, feedback in history] == [(1, 0), (0, 1)]


@pytest.mark.parametrize(
    ("game", "text", "read", "other"),
    [
        (THREE_DIGITS, "3O", (0, 3), "0,0"),
        (THREE_DIGITS, "1B", (1, 0), "0,1"),
        (COWS, "X", (0, 0), "1,0"),
        (BASEBALL, "x", (0, 0), "1,0"),
        (THREE_DIGITS, "X", (0, 0), "1,0"),
        (CLASSIC, "--", (0, 0), "0,2"),
        (CLASSIC, "0/4", (0, 4), "0,0"),
        (CLASSIC, "XXXX", (4, 0), "0,0"),
    ],
)
def test_a_second_meaning_is_pointed_out_once(game, text, read, other):
    feedbacks, (notice,) = feedbacks_and_notices(game, [text, text])
    assert feedbacks == [read, read]
    assert f"'{text}' was read as {game.format_feedback(read)}" in notice
    assert notice.endswith(f"write {other}.")


def test_plain_spellings_get_no_notice():
    assert feedbacks_and_notices(CLASSIC, ["B", "----", "none", "XO", "OO", "0,4"])[1] == []


@pytest.mark.parametrize(
    ("game", "other", "lone_x"),
    [
        (COWS, "1A2B", (0, 0)),
        (BASEBALL, "1S", (0, 0)),
        (COWS, "XO", (1, 0)),
        (CLASSIC, "O", (1, 0)),
    ],
)
def test_a_lone_x_follows_the_other_turns(game, other, lone_x):
    (feedback, _), notices = feedbacks_and_notices(game, ["X", other])
    assert (feedback, notices) == (lone_x, [])


def test_outs_add_up():
    texts = ["1S 1B 1O", "3O", "3 outs", "SBO", "out", "O", "2B 1 out"]
    expected = [(1, 1), (0, 0), (0, 0), (1, 1), (0, 0), (0, 0), (0, 2)]
    assert feedbacks_and_notices(THREE_DIGITS, texts) == (expected, [])
    for text in ["1S 1B 2O", "1S 1O", "1S 0B 0O", "2 outs", "SO", "1스트라이크 1아웃"]:
        with pytest.raises(InputError, match=f"'{text}' add up to ., but a code has 3 digits"):
            parse_feedback(THREE_DIGITS, text)
    assert parse_history(THREE_DIGITS, "guess,s,b,o\n123,1,1,1") == [((0, 1, 2), (1, 1))]
    with pytest.raises(InputError, match=r"line 2: .* add up to 4"):
        parse_history(THREE_DIGITS, "Guess,Strikes,Balls,Outs\n123,1,1,2")


def test_where_only_blacks_are_told_a_lone_number_is_a_feedback():
    for turn in [
        "1122=2",
        "1122 2",
        "1 1 2 2 2",
        "3. 1122: 2/4",
        "1122=2,0",
        "1122=BB",
        ("1122", 2),
    ]:
        assert parse_turn(BLACKS, turn) == ((0, 0, 1, 1), (2, 0))
    for text in ["guess,blacks\n1122,0", "Guess;B\n1122;0", "guess,score\n1122,0", "1 1 2 2 0"]:
        assert parse_history(BLACKS, text) == [((0, 0, 1, 1), (0, 0))]
    assert parse_feedback(Game.parse("12x12-blacks"), "12") == (12, 0)
    assert parse_feedback(Game.parse("bulls-and-cows-blacks"), "2B") == (2, 0)
    for text, cause in [("1,1", "tells no whites"), ("W", "tells no whites"), ("10", "only 4")]:
        with pytest.raises(InputError, match=cause):
            parse_feedback(BLACKS, text)


@pytest.mark.parametrize(
    "text", ["", "1,2,1", "-1,2", "1,-2", "-1b", "1b2b", "1b w", "1.5b", "1a2w", "++-", "9" * 500]
)
def test_unreadable_feedback_is_refused(text):
    with pytest.raises(InputError, match="cannot read the feedback"):
        parse_feedback(CLASSIC, text)


@pytest.mark.parametrize(
    "turn",
    [
        *["1122=1,0", "1122 = 1b", "1122: 1 0", "1122 1 0", "1122,1,0", "1122\tB", "1122 - X---"],
        *["1,1,2,2,1,0", "1 1 2 2 => 1 black", "1-1-2-2 → B", "[1, 1, 2, 2] (1, 0)", "11 22=B"],
        *["1. 1122 1,0", "2) 1 1 2 2 B", "Turn 3: 1122 -> B", "4;1122;1;0", "- 1122=B"],
        *['"1122","1","0"', "1122 black=1 white=0", "1122,1,0,,", "1122:B"],
        *[("1122", "B"), ("1122", (1, 0)), ((0, 0, 1, 1), 1, 0), Turn("1122", 1, 0, 0, 0)],
    ],
)
def test_turn_spellings(turn):
    assert parse_turn(CLASSIC, turn) == TWO_TURNS[0]


def test_color_names_that_are_also_feedback_words():
    expected = ((0, 4, 5, 2), (1, 1))
    assert parse_turn(NAMES, "Red BLACK white blue black white") == expected
    assert parse_turn(NAMES, "red,black,white,blue = 1 black 1 white") == expected


@pytest.mark.parametrize(
    ("turn", "message"),
    [
        ("1234=3,1", "no code gives 3 black, 1 white for 1234"),
        ("1234=3,2", "only 4 pegs"),
        ("1111=0,1", "no code gives 0 black, 1 white for 1111"),
        ("1112=0,3", "no code gives"),
        ("1122", "has no feedback"),
        ("1 2 3 1 0", "has no feedback"),
        ("1122=", "has no feedback"),
        ("112=1,0", "'112' has 3 pegs"),
        ("112 1 0", "'112' has 3 pegs"),
        ("11223=1,0", "5 pegs"),
        ("1 1 2 2 1=0", "5 pegs"),
        ("1127 1 0", "'7'"),
        (("1122", -1, 0), "the blacks must be"),
        (("1122", 1), "a feedback is"),
        (7, "a turn is"),
    ],
)
def test_bad_turns_name_the_cause(turn, message):
    with pytest.raises(InputError, match=f"turn 2: .*{message}"):
        parse_turns(CLASSIC, ["1122=1,0", turn])


@settings(max_examples=15)
@given(st.data(), games(max_pegs=4, max_colors=4))
def test_exactly_the_feedbacks_that_some_code_gives_are_accepted(data, game):
    guess = data.draw(codes(game))
    accepted = set()
    for black in range(game.pegs + 1):
        for white in range(game.pegs + 1):
            with contextlib.suppress(InputError):
                accepted.add(parse_turn(game, (guess, black, white))[1])
    assert accepted == {naive.score(code, guess) for code in naive.all_codes(game)}


@pytest.mark.parametrize(
    "text",
    [
        "# my game\n\n1122=1,0  # the opener\n1344=0,1\n\n",
        "Guess,White,Black\n1122,0,1\n1344,1,0",
        "sep=;\nMy game;;\n;;\nGuess;Black pegs;White pegs\n1122;1;0\n;;\n1344;0;1;",
        '"turn","guess","feedback","note"\n1,"1122","1,0","a, b"\n2,"1344","W",""',
        "#,guess,white,black\n1,1122,0,1\n2,1344,1,0",
        "# guess,white,black\n1122,0,1\n#2222,0,1\n1344,1,0",
        '```text\n#1 1122=1,0,\n#2222 1 0\n"1344=0","1"\n```',
        "guess,feedback\n1122,1,0\n1344,0,1",
        ",guess,black,white\n0,1122.0,1.0,0.0\n1,1344.0,0.0,1.0",
        "Peg 1\tPeg 2\tPeg 3\tPeg 4\tBulls\tCows\n1\t1\t2\t2\t1\t0\n1\t3\t4\t4\t0\t1",
        "| guess | black | white |\n|---|---|---|\n| 1122 | 1 | 0 |\n| 1344 | 0 | 1 |",
        "turn guess blacks whites evaluations\n──────\n 1 1122 1 0 0\n 2 1344 0 1 1,250",
        "guess feedback\n1 1 2 2 1 black\n1 3 4 4 1 white",
        "Turn,Guess,Black,White\n#1,1122,1,0 # a, b\n# so far, so good\n# padded,,,\n#2,1344,0,1",
        "#1,1122,1,0\nTurn #2: 1344=0,1 #2 was a guess\n#3 was never played",
        "Guess #,Guess,# Black,# White\n1,1122,1,0\n2,1344,0,1",
        "Code,Guess,Note,B,W\n3632,1122 # opener,try #1,1,0\n3632,1344,see // this,0,1 // good",
        'Guess,"Black\npegs",White,Note\n1122,1,0,"one\n\n# two, 3, 4, 5"\n1344,0,1,"open',
        'Guess,Black,White,Note\n1122,1,0,"never closed\n1344,0,1,x',
        *[f"Guess,{initials}\n1122,1,0\n1344,0,1" for initials in ("A,B", "S,B", "b,c", "R,W")],
        'guess,black,white\n# she said, "go\n1122,1,0\n# and stop"\n1344,0,1',
        "guess black white\n1122,1,0 # one\n1344 0 1",
        "Guess,Score,B,W\n1122,20,1,0\n1344,10,0,1",
        "Guess,B,S\n1122,0,1\nGuess,W,B\n1344,1,0",
        "guess black white\n# a remark\n#1 1122 1 0\n1344 0 1 # and another",
    ],
)
def test_history_forms(text):
    assert parse_history(CLASSIC, text) == TWO_TURNS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1122=1,0\n\n134=0,1", "line 3: the code '134'"),
        ("guess,black,white\n#REF!,1,0", "line 2: the code '#REF!'"),
        ("guess,black,white\n#1122,1,0", "line 2: the code '#1122'.* is a row if it has as many"),
        ('guess,black,white,note\n1122,1,0,"a\nb"\n134,0,1,', "line 4: the code '134'"),
        ("112=1,0\n1344=0,1", "line 1: the code '112'"),
        ("guess,black,white\n1122,1,\n", "line 2: the whites must be"),
        ("guess,white,black\n1,1,2,2,1,0", "line 2: .* 3 columns"),
        ("1122=1,0\n" * (MAX_TURNS + 1), f"limit of {MAX_TURNS:,}"),
    ],
)
def test_bad_histories_name_the_line(text, message):
    with pytest.raises(InputError, match=message):
        parse_history(CLASSIC, text)


def test_history_files(tmp_path):
    file = tmp_path / "game.txt"
    file.write_text('Guess\tBulls\tCows\r\n="0123"\t1\t2\r\n', "utf-16")
    assert read_history(COWS, file) == [((0, 1, 2, 3), (1, 2))]
    file.write_text("\n" * (MAX_HISTORY_BYTES + 1))
    with pytest.raises(InputError, match="larger than the limit"):
        read_history(COWS, file)


def test_replies():
    suggested = (0, 0, 1, 1)
    assert parse_reply(CLASSIC, "1 0", suggested) == TWO_TURNS[0]
    assert parse_reply(CLASSIC, "1344 0 1", suggested) == TWO_TURNS[1]
    assert parse_reply(CLASSIC, "1 3 4 4", suggested) == ((0, 2, 3, 3), None)
    assert parse_reply(Game(2, 6), "1,0", (0, 1)) == ((0, 1), (1, 0))
    assert parse_reply(Game(2, 6), "3 4", (0, 1)) == ((2, 3), None)
    assert parse_reply(Game(2, 10), "1,0", (0, 1)) == ((0, 1), Feedback(1, 0))
    with pytest.raises(InputError, match="a feedback or a guess; write 2,2 or AABB="):
        parse_reply(LETTERS, "aabb", (0, 1, 2, 3))
    with pytest.raises(InputError, match="the code '134' has 3 pegs"):
        parse_reply(CLASSIC, "134", suggested)


FRAGMENTS = st.sampled_from(
    [*"0129bwxoas=,;:|\"'#-.\n\t ²٣", "1122", "->", "black", "white", "guess", "red", "볼", "\0"]
)


@settings(max_examples=300)
@given(
    st.sampled_from([CLASSIC, COWS, NAMES, BLACKS, Game(1, 1)]),
    st.sampled_from(["", "guess,black,white\n", "guess feedback\n"]),
    st.text() | st.lists(FRAGMENTS).map("".join),
)
def test_any_text_gives_a_result_or_our_error(game, header, text):
    suggested = tuple(range(game.pegs))
    for parse in (parse_feedback, parse_turn, lambda *both: parse_reply(*both, suggested)):
        with contextlib.suppress(InputError):
            assert parse(game, text)
    with contextlib.suppress(InputError):
        assert all(sum(feedback) <= game.pegs for _, feedback in parse_history(game, header + text))
