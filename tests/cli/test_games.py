import subprocess
import sys

import pytest
import typer

from evomind.cli.main import app
from evomind.cli.options import parse_count


def test_score_speaks_the_games_words(cli):
    assert cli("score", "--game", "baseball", "01234", "02159").out == "1 strike, 2 balls\n"
    assert cli("score", "2513", "2222", "--json").json == {"black": 1, "white": 0}


def test_solve_shows_each_turn(cli):
    arguments = ["solve", "--game", "2x3", "--secret", "32", "--solver", "ga:budget=300"]
    record = cli(*arguments, "--json").json
    assert (record["secret"], record["solved"], record["turns"][-1]["black"]) == ("32", True, 2)
    shown = cli(*arguments).out
    assert all(turn["guess"] in shown for turn in record["turns"])
    assert shown.startswith(f"Solved 32 in {len(record['turns'])} guesses")
    assert "the turns ran out" in cli(*arguments, "--max-turns", 1).out


def test_solvers_lists_keys_defaults_and_ranges(cli):
    listing = {
        solver["name"]: solver["keys"] for solver in cli("solvers", "--json").json["solvers"]
    }
    population = next(key for key in listing["ga"] if key["key"] == "population")
    assert (population["default"], population["range"]) == (150, "2 to 100,000")
    assert "knuth-random" in cli("solvers").out


def test_solvers_gives_the_defaults_that_apply_on_a_problem(cli):
    def defaults(*arguments):
        listing = cli("solvers", *arguments, "--json").json["solvers"]
        return {one["name"]: {key["key"]: key["default"] for key in one["keys"]} for one in listing}

    de, on_tours = defaults("de")["de"], defaults("--problem", "queens")
    assert (de["budget"], "opener" in de) == (1_000_000, False)
    assert (on_tours["ga"]["mate"], "knuth" in on_tours, "de" in on_tours) == (
        "order",
        False,
        False,
    )
    assert cli("solvers", "knuth", "--problem", "onemax").status == 2


@pytest.mark.parametrize(
    ("arguments", "mention"),
    [
        ("score 123 1234", "123"),
        ("solve --game 129x2", "129"),
        ("solve --solver ga:mutation=nan", "nan"),
        ("solve --seed -1", "-1"),
        ("solve --max-turns 0", "max_turns"),
        ("solve --game 8x12 --solver knuth", "ga"),
    ],
)
def test_bad_input_is_one_line_and_status_2(cli, arguments, mention):
    outcome = cli(*arguments.split(), "--json")
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert mention in outcome.err


def commands(command):
    yield command
    for child in getattr(command, "commands", {}).values():
        yield from commands(child)


def test_every_help_has_an_example():
    everything = list(commands(typer.main.get_command(app)))
    assert [command.name for command in everything if "Example" not in (command.help or "")] == []


@pytest.mark.slow
def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "evomind", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not [name for name in ("numpy", "numba", "optuna", "pydantic") if name in imports]


@pytest.mark.parametrize("typed", ["1000", "1,000", "1_000", "1E3"])
def test_counts_as_people_write_them(typed):
    assert parse_count(typed) == 1000


@pytest.mark.parametrize("typed", ["abc", "1,5", "2.5", ""])
def test_a_bad_count_is_named(cli, typed):
    outcome = cli("solve", "--seed", typed)
    assert outcome.status == 2
    assert f"{typed!r} is not a whole number" in outcome.err


def test_an_option_that_is_given_twice_gets_a_notice_unless_it_holds_a_list(cli):
    last = cli("solve", "--game", "3x4", "--game=2x3", "--solver", "swaszek", "--json", "--json")
    assert len(last.json["secret"]) == 2
    assert last.err == "This command takes one --game, so only the last one counts.\n"
    both = cli("bench", "--game", "3x4", "--game", "2x3", "--solver", "swaszek", "--runs", 2)
    assert "only the last" not in both.err
