import io

import pytest

from evomind.cli.dialogues import prompt

WORDS = ["route", "truce", "trace", "grace", "brave", "crate", "store", "shore"]
TYPO = ["1122=1,0", "1344=2,1", "3526=1,2", "1462=1,1"]


@pytest.fixture
def talk(cli, monkeypatch):
    """Run a command, typing the lines that `;` separates."""

    def run(typed, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed.replace(";", "\n") + "\n"))
        return cli(*arguments)

    return run


def test_hint_lists_few_codes_and_rejoins_unquoted_feedback(cli):
    outcome = cli("hint", "1122=1", "black", "1344=0", "1", "3526=BWW", "--solver", "knuth")
    assert outcome.out.startswith("Try 1462 (knuth). 7 codes remain: ")
    assert "3632" in outcome.out


def test_hint_names_the_corrections(cli):
    outcome = cli("hint", *TYPO)
    assert outcome.status == 1
    assert "turn 3, 3526: not 1,2 but 0,2 or 1,1" in outcome.out
    assert {"black": 0, "white": 1} in cli("hint", *TYPO, "--json").json["corrections"][0][
        "feedbacks"
    ]
    assert "at least two turns" in cli("hint", "1111=4,0", "2222=4,0", "3333=4,0").out


def test_assist_takes_typos_other_guesses_undo_and_fixes(talk):
    typed = "1122;oops;1,0;1344=3,1;1344=0,2;undo;1344 2 1;3526=BWW;1462=1,1;fix 2 W;turns;win"
    outcome = talk(typed, "assist", "--solver", "swaszek")
    assert outcome.status == 0
    expected = [
        "cannot read the feedback 'oops'",
        "no code gives 3 black, 1 white",
        "Turn 2 is taken back",
        "contradict each other",
        "Try 3632. It is the only code left.",
        "2. 1344 = 0 black, 1 white",
        "Solved: the code is 3632.",
    ]
    places = [outcome.out.index(text) for text in expected]
    assert places == sorted(places)


def test_assist_left_at_a_contradiction_says_no(talk):
    assert talk("quit", "assist", *TYPO).status == 1
    assert "fix or undo a turn first" in talk("1,0", "assist", *TYPO).out
    assert talk("fix 2 0,1", "assist", *TYPO).status == 0


def test_assist_reads_earlier_turns_again_once_the_notation_shows(talk):
    outcome = talk("258=1B;147=1S;turns", "assist", "--game", "3x9-norepeat", "--solver", "swaszek")
    assert outcome.out.count("'1B' was read as 1 black") == 1
    assert "the 1B of turn 1 is now read as 0 black, 1 white" in outcome.out
    assert "36 codes remain" in outcome.out


def test_blacks_only_in_hint_assist_and_play(cli, talk):
    options = ["--game", "3x3-blacks", "--solver", "swaszek"]
    assert cli("hint", "111=1", "122=0", *options, "--json").json["codes"] == [
        "213",
        "231",
        "313",
        "331",
    ]
    assert "turn 2, 222: not 2 but 0 or 1" in cli("hint", "111=2", "222=2", *options).out
    assert "Solved: the code is 213" in talk("111=1;122;0;213=3", "assist", *options).out
    played = talk("321;213", "play", "--secret", "213", *options).out
    assert "···  0 black\n" in played
    assert ["1", "27", "321", "8"] in (line.split()[:4] for line in played.split("\n"))


def test_play_charges_no_turn_for_a_typo_or_a_hint(talk):
    options = ["--letters", "--secret", "CFCB", "--solver", "swaszek", "--max-turns", "2"]
    outcome = talk("aabg;;aabb;hint;abc;c f c b", "play", *options)
    assert outcome.out.count("That cost no turn") == 2
    assert "256 codes remain" in outcome.out
    assert "You broke the code in 2 guesses" in outcome.out
    assert ["1", "1,296", "AABB", "256", "AABB", "256"] in map(str.split, outcome.out.split("\n"))
    assert "\x1b" not in outcome.out


def test_play_gives_ten_turns(talk):
    outcome = talk("111;" * 11, "play", "--game", "3x2", "--secret", "222", "--solver", "swaszek")
    assert outcome.out.count("0 black, 0 white") == 10
    assert "The turns ran out. The code was  2  2  2" in outcome.out


def test_play_colors_pegs_by_their_names(talk):
    outcome = talk("rgby", "play", "--names", "--color", "--secret", "red red red green")
    assert "48;5;160m  red   " in outcome.out
    assert "●○··  1 black, 1 white" in outcome.out
    assert outcome.status == 0


def test_a_command_word_that_is_a_code_needs_its_slash(talk):
    outcome = talk("quit;/quit", "play", "--game", "4x26", "--secret", "QUIZ", "--solver", "ga")
    assert "3 black, 0 white" in outcome.out
    assert "The code was  Q  U  I  Z" in outcome.out


@pytest.mark.parametrize(
    "command",
    [["play"], ["assist"], ["fallout", "assist"], ["fallout", "assist", *WORDS]],
)
@pytest.mark.parametrize(("interruption", "status"), [(EOFError, 0), (KeyboardInterrupt, 130)])
def test_end_of_input_and_ctrl_c_leave_cleanly(talk, monkeypatch, command, interruption, status):
    def interrupt(prompt):
        raise interruption

    monkeypatch.setattr(prompt, "input", interrupt, raising=False)
    outcome = talk("", *command)
    assert outcome.status == status
    assert "Traceback" not in outcome.err


def test_fallout_hint_says_how_safe_it_is(cli):
    assert "success is certain" in cli("fallout", "hint", *WORDS).out
    rhymes = ["bills", "fills", "hills", "mills", "pills", "--strategy", "simulation"]
    assert "chance of failure is 20%" in cli("fallout", "hint", *rhymes).out
    assert cli("fallout", "hint", *rhymes, "--json").json["failure_paths"] == 24


def test_fallout_hint_names_a_likeness_that_no_word_fits(cli):
    outcome = cli("fallout", "hint", *WORDS, "--tried", "crate=4", "--json")
    assert (outcome.status, outcome.json["remaining"]) == (1, [])
    assert "No word fits CRATE=4" in outcome.err


def test_fallout_hint_takes_several_attempts_after_one_option(cli):
    outcome = cli("fallout", "hint", *WORDS, "--tried", "crate=3", "trace=4", "--json")
    assert (outcome.json["remaining"], outcome.json["tries"]) == (["GRACE"], 2)


def test_fallout_assist_with_duds_resets_and_undo(talk):
    listing = "bills fills;hill;hills, mills;pills sills;"
    typed = f"{listing};9;4;dud pills;hills;4;2;undo;4;reset;4;win"
    outcome = talk(typed, "fallout", "assist")
    assert outcome.status == 0
    expected = [
        "'HILL' has 4 letters",
        "With 4 tries left, the chance of failure is 33.3%",
        "likeness of BILLS must be",
        "With 3 tries left, the chance of failure is 25%",
        "No word fits BILLS=4, HILLS=4, FILLS=2",
        "With 1 try left, the chance of failure is 50%",
        "With 4 tries left, success is certain",
        "Solved: the password is SILLS",
    ]
    places = [outcome.out.index(text) for text in expected]
    assert places == sorted(places)


def test_fallout_bench(cli, tmp_path):
    options = ["--length", 5, "--runs", 30, "--jobs", 1, "--strategy", "similarity"]
    (result,) = cli("fallout", "bench", *options, "--json").json["results"]
    assert (result["strategy"], result["runs"]) == ("similarity", 30)
    assert f"{result['mean_guesses']:.3f}" in cli("fallout", "bench", *options).out
    assert f"evomind report {tmp_path}" in cli("fallout", "bench", *options, "--out", tmp_path).out


def test_a_screen_can_be_an_argument_or_pasted_into_the_dialogue(cli, talk):
    rows = ["0xB200 =(MARKET%$>. 0xB218 KET=+]SILVER", "0xB20C '{?!^*<#@BAS 0xB224 ..,:=[/)&%$!"]
    screen = ["ENTER PASSWORD NOW", "", "4 ATTEMPT(S) LEFT: # # # #", "", *rows]
    advice = cli("fallout", "hint", "\n".join(screen), "--json")
    assert (advice.json["remaining"], advice.err) == (["MARKET", "BASKET", "SILVER"], "")
    outcome = talk(";".join([rows[0], "", *screen, "", "market=4"]), "fallout", "assist")
    assert "Paste the screen again" in outcome.out
    assert "Try BASKET. It is the only word left" in outcome.out
