import contextlib
from importlib import resources

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evomind.core.errors import InputError
from evomind.fallout.attempts import parse_attempt
from evomind.fallout.hints import fallout_hint
from evomind.fallout.words import MAX_WORDS, load_dictionary, parse_words, read_words

WORDS = ("ROUTE", "TRUCE", "CRATE")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffroute, Truce; CRATE\r\n\r\nroute\r\n",
        '["route", "truce", "crate"]',
        "1. route\n2. truce\n3) crate.",
        "# a hard one\n- route\n- truce\n> crate\u200b",
        'Word\n"route"\n"truce"\n"crate"\n',
        "#1 route  # the first\n#2 truce\n#3 crate\n#4 was a dud",
        'My terminal\n#,Word,Note\n#1,route,"maybe\nthis"\n# a remark\n#2,truce,try #1\n#3,crate,',
        "word;origin\nroute;left\ntruce;right\ncrate;right",
        ",words\n0,route\n1,truce\n2,crate",
        "address,word\n0xB200,route\n0xB20C,truce\n0xB218,crate",
        "ｒｏｕｔｅ\u00a0truce\tcrate",
    ],
)
def test_word_list_forms(tmp_path, text):
    (file := tmp_path / "words.txt").write_bytes(text.encode())
    assert read_words(file) == WORDS


def test_a_heading_that_could_be_a_word_is_kept_and_pointed_out(tmp_path, caplog):
    (file := tmp_path / "words.txt").write_text("words,route\ntruce,crate")
    assert (read_words(file), caplog.text) == (("WORDS", *WORDS), "")
    file.write_text("Words\nroute\ntruce\ncrate")
    assert read_words(file) == load_dictionary(5, file)[-1:] + WORDS
    assert caplog.text.count("starts with 'Words', which was read as one of the words") == 2


def test_the_word_password_makes_no_header_in_a_screen_or_beside_a_number(tmp_path):
    (file := tmp_path / "words.txt").write_text("0xB200 %;PASSWORD;$\n0xB20C ;SANDWICH;.@")
    assert read_words(file) == ("PASSWORD", "SANDWICH")
    file.write_text("password,900\nsandwich,12\ncat,7")
    assert load_dictionary(8, file) == ("PASSWORD", "SANDWICH")


def test_a_dictionary_table_gives_only_its_column_of_words(tmp_path):
    (file := tmp_path / "words.csv").write_text("word,note\ncats,pets\ndogs,more pets\n")
    assert load_dictionary(4, file) == ("CATS", "DOGS")


def test_an_accented_letter_is_one_letter_however_it_is_encoded():
    assert parse_words("cafe\u0301 CAFÉ maße MAẞE") == ("CAFÉ", "MAßE")
    assert fallout_hint("café cafe cave", ["cave=2"]).remaining == ("CAFÉ",)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("traces route truce", "'TRACES' has 6 letters, but 'ROUTE' has 5"),
        (" ,\n", "no words"),
        ("a" * 33, "limit of 32 letters"),
        ([f"w{number:03}" for number in range(MAX_WORDS + 1)], f"limit of {MAX_WORDS}"),
    ],
)
def test_bad_lists_name_the_cause(words, message):
    with pytest.raises(InputError, match=message):
        parse_words(words)


@pytest.mark.parametrize(
    "text",
    ["crate=3", "CRATE 3", "Crate: 3/5 correct.", "crate -> 3", "crate3", ">CRATE Likeness=3", "3"],
)
def test_attempt_spellings(text):
    assert parse_attempt(text, WORDS, "CRATE") == ("CRATE", 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("crate=6", "likeness of CRATE must be .* 0 to 5, not 6"),
        ("crate=-1", "cannot read"),
        ("crate=3/7", "not out of 5"),
        ("crare=3", "did you mean CRATE"),
        ("crate", "cannot read"),
        ("3", "cannot read"),
    ],
)
def test_bad_attempts_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_attempt(text, WORDS)


def test_the_shipped_dictionary():
    assert [len(load_dictionary(length)) for length in (5, 6, 7)] == [4667, 7352, 9951]
    notice = resources.files("evomind.games") / "dictionary" / "COPYRIGHT"
    assert "Kevin Atkinson" in notice.read_text("utf-8")
    with pytest.raises(InputError, match="5 to 7 letters, not 8"):
        load_dictionary(8)


def test_a_dictionary_file_gives_its_words_of_one_length(tmp_path):
    (file := tmp_path / "words.txt").write_text("über\ncat's\ndog\nCats\ncats\nit's\n", "cp1252")
    assert load_dictionary(4, file) == ("CATS", "ÜBER")
    with pytest.raises(InputError, match="no word of 9 letters"):
        load_dictionary(9, file)


@settings(max_examples=200)
@given(st.text() | st.text("aßé\u0301İ1², \n#=/\0\ud800"), st.text() | st.text("a =1/²"))
def test_any_text_gives_a_hint_or_our_error(words, attempt):
    for tried in ([], [attempt]):
        with contextlib.suppress(InputError):
            hint = fallout_hint(words, tried, strategy="similarity")
            assert hint.status == "contradiction" or hint.guess in hint.remaining
