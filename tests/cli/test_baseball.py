import re

import pytest

from evomind.cli.commands.baseball import RULE_OPTIONS
from evomind.lab.benchmark import benchmark
from evomind.problems.baseball.settings import BaseballGA


def test_every_rule_has_an_option_with_its_default_and_choices():
    keys = BaseballGA.describe()
    assert set(RULE_OPTIONS) == set(keys) - {"pressure"}
    assert BaseballGA(**{name: option[1] for name, option in RULE_OPTIONS.items()}) == BaseballGA()
    for name, (_, _, meaning) in RULE_OPTIONS.items():
        assert all(choice in meaning for choice in keys[name].choices)


def test_trace_prints_the_sources_layout(cli):
    first, *generations, last = cli("baseball", "trace", "--goal", "07346").out.splitlines()
    assert first == "[*] GOAL : 07346"
    assert last == f"[*] Reached 07346 in {len(generations)} generations"
    for number, line in enumerate(generations, 1):
        assert re.fullmatch(rf"{number} : (\d{{5}}\(\d+\), ){{9}}\d{{5}}\(\d+\)", line)
    answer = cli("baseball", "trace", "--goal", "0 7 3 4 6", "--json").json
    assert answer["generations"] == len(answer["trace"]) == len(generations)
    assert ["07346", 100] in answer["trace"][-1]


def test_trace_says_when_it_did_not_reach_the_goal(cli):
    outcome = cli("baseball", "trace", "--digits", 10, "--max-generations", 2)
    assert outcome.out.endswith("in 2 generations: that is the limit\n")


@pytest.mark.slow
def test_pressure_shows_published_means_and_the_codebreakers_guesses(cli):
    command = ("baseball", "pressure", "--runs", 4, "--jobs", 1)
    answer, text = cli(*command, "--json").json, cli(*command).out
    assert [(row["pressure"], row["solved"]) for row in answer["results"]] == [(0.5, 4), (0.6, 4)]
    assert {"runs", "mean_generations", "sd", "ci95"} <= set(answer["results"][0])
    guesses = benchmark("baseball", "ga", runs=4)[0].mean_guesses
    assert answer["codebreaker"]["mean_guesses"] == guesses
    assert f"{guesses:.2f}" in text
    assert "45.10, 43.98, 45.00" in text


@pytest.mark.slow
def test_pressure_counts_its_unsolved_runs(cli):
    pressures = ("--pressure", "0.3,0.4", "50%")
    text = cli("baseball", "pressure", *pressures, "--mutation", 0, "--runs", 3, "--jobs", 1).out
    assert len(re.findall(r"(?m)^0\.[345] +0 +0\.0% to .* infinite +\d", text)) == 3


def test_tune_prints_options_that_reuse_the_winner(cli):
    command = ("baseball", "tune", "--digits", 2, "--population", 90, "--trials", 3, "--runs", 4)
    command += ("--holdout", 100)
    answer = cli(*command, "--jobs", 1, "--json").json
    assert (answer["trials"], answer["holdout"]["runs"], answer["holdout"]["verdict"]) == (
        3,
        100,
        "better",
    )
    options = cli(*command, "--jobs", 1).out.splitlines()[-1].split()
    first_generation = cli("baseball", "trace", *options, "--json").json["trace"][0]
    assert len(first_generation) == answer["best"]["population"]


@pytest.mark.parametrize(
    ("arguments", "mention"),
    [
        (["trace", "--goal", "11234"], "repeats 1"),
        (["trace", "--goal", "1234"], "has 4 pegs"),
        (["trace", "--seed", -1], "seed"),
        (["pressure", "--pressure", 0.55], "0.5 or 0.6"),
        (["pressure", "--pressure", "0,6"], "write 0.6"),
        (["trace", "--mutation", "0,25"], "write 0.25"),
        (["pressure", "--pressure", 0.9], "0.8"),
        (["pressure", "--population", 10**9], "1,000"),
        (["tune", "--param", "digits=1:5"], "digits"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, mention):
    outcome = cli("baseball", *arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert mention in outcome.err
