"""An output leads with its answer, and explains a term once, where it first uses it."""

import evomind
from evomind.core.tabular import Table
from evomind.reporting.findings import findings_of
from evomind.reporting.glossary import Glossary

PAIR = ("--solver", "swaszek", "--solver", "knuth", "--runs", 60, "--jobs", 1)
CLAUSE = "luck removed (each game is corrected for how lucky its feedback was)"


def prose(outcome):
    return " ".join(outcome.out.split())


def test_a_pair_gets_its_answer_and_then_one_table(cli):
    outcome = cli("bench", *PAIR)
    swaszek, knuth = cli("bench", *PAIR, "--json").json["results"]
    gap = swaszek["adjusted_guesses"] - knuth["adjusted_guesses"]
    answer = " ".join(outcome.out.partition("\n\n")[0].split())
    assert answer.startswith(f"knuth needed {knuth['adjusted_guesses']:.3f} guesses on average")
    assert f"knuth needs fewer guesses than swaszek, by {gap:.3f}" in answer
    assert CLAUSE in answer
    assert outcome.out.count("\n---") == 1


def test_all_answers_come_before_any_table_and_explain_luck_once(cli):
    outcome = cli("bench", "--game", "3x4", "--game", "4x6", *PAIR)
    assert outcome.out.startswith("Over 3x4 and 4x6, ")
    assert outcome.out.rindex(" needed ") < outcome.out.index("---")
    assert prose(outcome).count("how lucky") == 1


def test_a_brief_run_prints_no_table(cli, tmp_path):
    (file := tmp_path / "two.toml").write_text('solvers = ["swaszek", "knuth"]\nruns = 60')
    brief, full = (cli("run", file, "--jobs", 1, *more).out for more in (["--brief"], []))
    assert full.startswith(brief)
    assert ("---" in brief, "---" in full) == (False, True)


def test_a_term_that_only_a_table_uses_gets_a_note_there():
    glossary, table = Glossary(), Table("", ["solver", "luck removed"], [["ga", "4.4"]])
    assert glossary.table(table).notes[0].startswith("Luck removed: each game")
    assert glossary.table(table).notes == []
    assert glossary.sentence("with luck removed.") == "with luck removed."


def test_selection_is_one_table_after_the_range_of_intensities(cli):
    solvers = "--solver", "ga:tournament=4", "--solver", "ga:tournament=2"
    outcome = cli("selection", *solvers, "--runs", 5, "--jobs", 1)
    assert prose(outcome).startswith("The intensity (how far the parents lie above")
    assert outcome.out.count("\n---") == 1


def test_a_hypervolume_is_reached_and_not_needed():
    results = evomind.benchmark("zdt1", ["nsga-ii:budget=200", "nsga-ii:budget=4000"], runs=4)
    assert "budget=4000 reaches a higher hypervolume" in findings_of(results)[1]


def test_a_study_that_only_saves_evaluations_leads_with_those(cli):
    sizes = "--trials", 6, "--runs", 20, "--holdout", 30, "--jobs", 1
    space = "--param", "budget=300:1000", "--param", "candidates=200"
    text = prose(cli("tune", "--game", "2x3", "--objective", "both", *space, *sizes))
    assert text.startswith("Tuning made it better in evaluations: the mean evaluations went from")
    assert "In guesses, tuning made no detectable difference" in text
