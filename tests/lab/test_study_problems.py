"""Studies on problems as users write them: several, on any scale, failing, and costly."""

import math
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import evomind
from evomind.lab.kind import Measure
from evomind.lab.studies.estimates import Estimator
from evomind.reporting.study_findings import study_findings
from tests.lab.toys import Bowl, bowl_study, play, series_of

SIZES = {"trials": 10, "runs": 10, "holdout": 20, "trace": 0}
HASTY = "one-plus-one:budget=60,mutation=0.4"
COST = Measure("cost", effort=True)


def ones(length, scale=1.0, offset=0):
    """Minimized for a positive scale, and maximized for a negative one."""

    def fitness(code):
        return scale * (offset + sum(code))

    return evomind.Problem(fitness, length, maximize=scale < 0, name=f"ones{length}")


def decisions(study):
    trials = [(trial.params, trial.runs, trial.pruned) for trial in study.trials]
    effects = [(effect.evidence, effect.direction) for effect in study.effects.values()]
    return trials, study.recommended, study.holdout.verdict, effects


def contrast(tuned, start):
    """NaN stands for an unsolved run, which costs 100."""
    tuned, start = ((each,) for each in series_of(tuned, start))
    return Estimator(COST, start, [], 0).contrast(tuned, start)


def test_neither_the_order_nor_the_first_problem_decides():
    problems = ["onemax:length=10", "onemax:length=100"]
    one, other = (
        evomind.tune(each, "one-plus-one:budget=600", **SIZES)
        for each in (problems, problems[::-1])
    )
    assert decisions(one) == decisions(other)
    assert (one.trials[0].params, one.trials[0].label) == ({}, one.start)
    assert str(one.space["mutation"]) == "0.001:0.5:log"


def test_every_problem_has_the_same_weight():
    problems = ["onemax:length=8", "onemax:length=30"]
    holdout = evomind.tune(problems, "one-plus-one:mutation=0.01", **SIZES | {"trials": 4}).holdout
    ratios = [board.tuned / board.start for board in holdout.boards.values()]
    assert (holdout.start, holdout.tuned) == pytest.approx((1, math.prod(ratios) ** 0.5))


def test_a_gain_is_found_beside_a_problem_that_is_never_solved():
    problems = ["onemax:length=24", "trap:length=24,block=24"]
    params = {"mutation": (0.002, 0.08, "log")}
    study = evomind.tune(
        problems, "one-plus-one:mutation=0.002,budget=6000", params=params, **SIZES
    )
    easy, hard = study.holdout.boards.values()
    assert (easy.tuned < easy.start / 2, hard.tuned) == (True, math.inf)
    assert study.recommended == study.winner.text
    assert "never solved on trap" in " ".join(study_findings(study))


@pytest.mark.slow
@pytest.mark.parametrize("lengths", [[30], [12, 30]])
def test_nothing_depends_on_the_scale_of_the_fitness(lengths):
    def study(*scales):
        problems = [ones(n, scale, 1) for n, scale in zip(lengths, scales, strict=False)]
        return evomind.tune(problems, HASTY, **SIZES | {"trials": 14})

    plain = study(1, 1)
    assert (plain.holdout.verdict, plain.effects["mutation"].detectable) == ("better", True)
    for scales in [(1e-12, 1), (1e-200, 1e200), (-1e200, -1e-200)]:
        scaled = study(*scales)
        assert decisions(scaled) == decisions(plain)
        assert scaled.holdout.p_value == pytest.approx(plain.holdout.p_value)
        assert scaled.effects["mutation"].p_value == pytest.approx(
            plain.effects["mutation"].p_value
        )


def test_tiny_errors_still_rank_beside_huge_ones():
    def error(code):
        return 1e-8 ** (30 - sum(code)) if sum(code) < 20 else sys.float_info.max

    study = evomind.tune(evomind.Problem(error, 30), HASTY, race=False, **SIZES)
    assert study.winner.values == min(trial.values for trial in study.trials)


def test_a_negative_offset_changes_no_trial():
    plain, shifted = (evomind.tune(ones(30, 1, offset), HASTY, **SIZES) for offset in (1, -1000))
    assert decisions(shifted)[:3] == decisions(plain)[:3]


def test_a_run_that_finds_nothing_feasible_has_failed():
    tuned, start = ((each,) for each in series_of([5, 6] * 10, [1, math.inf] * 10))
    gap = Estimator(Measure("cost", solved_only=False), start, [], 0).contrast(tuned, start)
    assert (gap.verdict, gap.decided_by_unsolved, gap.start_unsolved) == ("better", True, 10)
    assert (gap.start, gap.tuned) == (1, 5.5)


def test_a_study_prefers_settings_that_always_find_something_feasible(tmp_path, monkeypatch):
    run = Bowl.run

    def infeasible_below_a_half(self, seed, purpose, indices, trace):
        chunk = run(self, seed, purpose, indices, trace)
        chunk.results["cost"][(indices % 2 == 0) & (self.x < 0.5)] = math.inf
        return chunk

    monkeypatch.setattr(Bowl, "run", infeasible_below_a_half)
    (study,) = play(bowl_study(trials=24), out=tmp_path).studies
    assert any(trial.unsolved for trial in study.trials)
    assert (0.5 <= study.changes["x"] < 0.65, study.holdout.tuned_unsolved) == (True, 0)
    assert "more unsolved below" in study.effects["x"].direction


def test_the_cost_of_failed_runs_counts():
    """The runs that both solve favor the one that fails, and five failures prove nothing alone."""
    hasty = contrast([math.nan] * 5 + [1] * 25, [2, 3] * 15)
    assert (hasty.tuned, hasty.verdict, hasty.decided_by_unsolved) == (21, "worse", False)
    assert (hasty.ci95[0] > 0, hasty.measure.words) == (True, "cost per solved run")
    cheap = contrast([math.nan] * 10 + [1] * 90, [90, 99] * 50)
    assert (cheap.difference < 0, cheap.verdict, cheap.decided_by_unsolved) == (True, "worse", True)
    assert contrast([1] * 9, [math.nan] * 9).verdict == "better"


@pytest.mark.slow
def test_intervals_of_expected_costs_cover_the_truth():
    rng, covered = np.random.default_rng(1), []
    for _ in range(200):
        tuned, start = (
            np.where(rng.random(60) < p, rng.uniform(0, 80, 60), np.nan) for p in (0.8, 0.5)
        )
        low, high = contrast(tuned, start).ci95
        covered.append(low <= (40 + 100 / 4) - (40 + 100) <= high)
    assert 0.9 < np.mean(covered) < 0.99


CALLS = []


def counted_ones(code):
    CALLS.append(None)
    return sum(code)


@pytest.mark.parametrize(
    ("limit", "solver", "target"),
    [(1000, "one-plus-one:budget=100", None), (60_000, "ga", None), (60_000, "one-plus-one", 0)],
)
@pytest.mark.slow
def test_a_limit_covers_the_whole_study(limit, solver, target):
    CALLS.clear()
    problem = evomind.Problem(counted_ones, 40, target=target)
    steps = []
    study = evomind.tune(
        problem, solver, max_evaluations=limit, progress=lambda *s: steps.append(s)
    )
    done, totals = np.transpose(steps)
    assert (np.diff(done).min(), (totals - done).min(), totals[-1] - done[-1]) == (0, 0, 0)
    assert totals.max() < 10 * done[-1]
    assert 0.7 * limit < study.evaluations <= limit
    assert len(CALLS) <= limit
    assert (len(study.trials) > 3, study.holdout.runs > 1) == (True, True)


@pytest.mark.slow
def test_a_study_with_a_limit_resumes_but_takes_no_more_trials(tmp_path):
    (file := tmp_path / "study.toml").write_text(
        '[[tune]]\nproblems = "onemax:length=20"\nsolver = "one-plus-one:budget=400"\n'
        "max_evaluations = 200_000\ntrials = 12"
    )

    def interrupt(done, total):
        if done > total / 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        evomind.run_experiment(file, out=tmp_path / "kept", progress=interrupt)
    assert not evomind.load(tmp_path / "kept").finished
    (study,) = evomind.run_experiment(file, out=tmp_path / "kept").studies
    assert (study,) == evomind.run_experiment(file).studies
    assert (study.raced, study.runs < 500, study.evaluations <= 200_000) == (True, True, True)
    file.write_text(file.read_text().replace("12", "16"))
    with pytest.raises(evomind.InputError, match="trials was 12"):
        evomind.run_experiment(file, out=tmp_path / "kept")


def test_an_extended_study_of_0_2_with_failures_opens_with_its_own_winner(tmp_path):
    """The figures are those that 0.2.0 gave."""
    stored = Path(__file__).parent.parent / "stored" / "0.2.0-extended-study"
    (study,) = evomind.load(shutil.copytree(stored, tmp_path / "kept")).studies
    assert (len(study.trials), study.winner.number, study.holdout.verdict) == (12, 5, "better")
    assert [key for step in study.path for key in step.changes] == list(study.space)
    assert study.recommended == study.winner.text
