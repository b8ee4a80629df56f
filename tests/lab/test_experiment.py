import sys
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evomind import InputError, export, load, run_experiment, tune, tune_baseball
from evomind.lab.experiment import plan_experiment
from evomind.lab.experiment_file import parse_experiment

EXPERIMENTS = sorted((Path(__file__).parents[2] / "experiments").rglob("*.toml"))

EVERYTHING = """
games = ["2x3", "3x3"]
solvers = ["ga:budget=50", "swaszek"]
runs = 3
seed = 5

[grid]
population = [10, 20]

[[benchmark]]
name = "listed"
games = "2x3"
solvers = "swaszek"
secrets = ["11", "23"]
replications = 2

[[sweep]]
pressures = [0.5]
variants = [{ mutation = 0.3 }]

[[tune]]
games = "3x3"
solver = "ga:population=10,budget=50"
trials = 2
holdout = 2
space = { mutation = "0.1:0.3", mutate = ["lab_operators:keep"] }

[baseball_tune]
trials = 2
holdout = 2
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("lab_operators.py").write_text("def keep(individual):\n    return (individual,)\n")

    def write(text):
        Path("study.toml").write_bytes(text.encode())
        return "study.toml"

    return write


def test_the_plan_expands_grids_and_replications(write):
    plan = plan_experiment(write("\ufeff" + EVERYTHING.replace("\n", "\r\n")))
    assert [(part.name, len(part.contenders), part.total_runs) for part in plan] == [
        ("2x3", 3, 9),
        ("3x3", 3, 9),
        ("listed, seed 5", 1, 2),
        ("listed, seed 6", 1, 2),
        ("selection pressure", 2, 6),
        ("3x3", 1, 10),
        ("baseball", 1, 10),
    ]
    assert plan[0].contenders[1:] == ("ga:population=20,budget=50", "swaszek")


@pytest.mark.slow
def test_everything_runs_into_one_folder(write, cli):
    run = run_experiment(write(EVERYTHING), out="out")
    assert load("out") == run
    assert (run.finished, run.source, run.command) == (True, EVERYTHING, "evomind run study.toml")
    assert [len(parts) for parts in (run.benchmarks, run.sweeps, run.studies)] == [4, 1, 2]
    assert list(run.studies[0].space) == ["mutate"]  # which does not read `mutation`
    assert not Path("out/convergence.csv").exists()
    export("out")
    assert set(pd.read_csv("out/csv/convergence.csv").game) == {"2x3", "3x3"}
    parts = ["2x3", "3x3", "listed, seed 5", "listed, seed 6", "3x3 (start)", "3x3 (tuned)"]
    assert pd.read_csv("out/games.csv").part.unique().tolist() == parts

    command = ("run", "study.toml", "--out", "out", "--jobs", 1)
    printed = cli(*command, "--json").json
    assert [row["game"] for row in printed["results"]] == ["2x3"] * 3 + ["3x3"] * 3 + ["2x3"] * 2
    assert (len(printed["sweeps"][0]["results"]), printed["studies"][1]["trials"]) == (2, 2)
    assert cli(*command).out.count("\n== ") == 7  # the parts, after their ranks


def test_a_grid_value_that_is_given_twice_is_played_once(write):
    (part,) = plan_experiment(write('[grid]\npopulation = [10, 20, 10, "20"]'))
    assert part.contenders == ("ga:population=10", "ga:population=20")


def test_a_cap_never_passes_a_sample_off_as_exact(write):
    (result,) = run_experiment(write('solvers = "swaszek"\nruns = "all"'), cap=9).results
    assert (result.runs, result.series.exact) == (9, False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('solver = ["ga"]', "unknown key 'solver'; did you mean 'solvers'"),
        ('solvers = ["ga:popluation=9"]', "solvers: ga: unknown key .* did you mean 'population'"),
        ("solvers = [3]", "solvers must hold text"),
        ("solvers = []", "solvers is empty"),
        ('games = ["clasic"]', "games: unknown game .* did you mean 'classic'"),
        ('runs = "many"', "runs must be a whole number"),
        ("[grid]\nmutaton = [0.1]", "grid: unknown key .* did you mean 'mutation'"),
        ("[grid]\nmutation = [0.1, 7]", "grid: mutation must be"),
        (f"[grid]\nbudget = {[*range(1, 200)]}\npopulation = {[*range(2, 200)]}", "limit of"),
        ('solvers = "ga"\n[[tune]]\n[[tune]]\ntrails = 3', r"\[\[tune]] 2: .* mean 'trials'"),
        ("[[tune]]\n[[tune]]", "two studies are called '4x6'"),
        ('[[tune]]\nspace = { mate = "no_such_module:f" }', "cannot import"),
        ("[[sweep]]\nrules = { digts = 3 }", r"\[\[sweep]] 1: .* did you mean 'digits'"),
        ("[[sweeps]]", "did you mean 'sweep'"),
        ("tune = 3", "must be a table"),
        ("version = 2", "upgrade"),
        ("", "nothing to run"),
        ("games = [4x6]", r"not valid TOML: .*line 1"),
        ("solvers=[ga]", r"in 'solvers=\[ga]'; text needs straight quotes"),
        ("seed = 0\nruns\u00a0= 3", r"line 2.*runs\\xa0= 3"),
        ('seed = "0"', "seed is a number, so drop the quotes"),
        ('[[tune]]\ntrials = "9"', "trials is a number"),
        ("secrets = [1234]", "secrets must hold text in quotes, not 1234"),
        ("runs = " + "[" * 5000, "not valid TOML"),
    ],
    ids=lambda value: value[:25],
)
def test_errors_name_the_key_before_any_work(write, text, message):
    with pytest.raises(InputError, match=f"^study.toml: .*{message}"):
        run_experiment(write(text), out="out")
    assert not Path("out").exists()


KEYS = "games solvers runs seed replications trace symbols max_turns secrets grid name pressures"
MORE_KEYS = "rules variants solver trials holdout sampler objective space version population"
keys = st.sampled_from(f"{KEYS} {MORE_KEYS}".split())
scalars = ["2", "-1", "0.5", "nan", "true", "2020-01-01", '"ga"', '"2x3"', '"all"', '"2:9"', '""']
values = st.recursive(
    st.sampled_from(scalars),
    lambda inner: (
        st.lists(inner, max_size=2).map(lambda items: f"[{', '.join(items)}]")
        | st.builds("{{ {} = {} }}".format, keys, inner)
    ),
    max_leaves=3,
)
headers = st.sampled_from(["", "[[benchmark]]", "[[sweep]]", "[[tune]]", "[baseball_tune]"])


@settings(max_examples=400)
@given(st.text() | st.builds("{}\n{} = {}".format, headers, keys, values))
def test_any_text_gives_plans_or_an_input_error(text):
    try:
        plans = parse_experiment(text, Path("no-such-folder"))
    except InputError:
        return
    assert all(plan.work > 0 for plan in plans)


@pytest.mark.slow
@pytest.mark.parametrize("file", EXPERIMENTS, ids=lambda file: file.name)
def test_every_kept_experiment_runs_at_a_reduced_size(file):
    if file.name in ("large_presets.toml", "suites.toml"):  # two runs of each take many minutes
        assert all(part.total_runs for part in plan_experiment(file))
    else:
        assert run_experiment(file, cap=2).finished


@pytest.mark.parametrize(("section", "call"), [("tune", tune), ("baseball_tune", tune_baseball)])
def test_a_study_section_has_the_defaults_of_its_call(write, section, call):
    usual = call.__kwdefaults__
    (part,) = plan_experiment(write(f"[[{section}]]"))
    assert part.total_runs == usual["trials"] * usual["runs"] + 2 * usual["holdout"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("runs =\xa01000\n", "no-break space"), ("```toml\nruns = 9\n```\n", "delete the ``` lines")],
)
def test_what_pasting_brings_along_is_named(tmp_path, text, cause):
    (file := tmp_path / "pasted.toml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        plan_experiment(file)
