"""The `[[tune]]` and `[[baseball_tune]]` sections."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from evomind.core.errors import InputError, quote
from evomind.core.parsing import naming
from evomind.games.rules import Game
from evomind.lab.kinds.baseball.tuning import BASEBALL_TRIAL_RUNS, BASEBALL_TRIALS, baseball_subject
from evomind.lab.running.plans import Plan
from evomind.lab.sections.section import GAME_KEYS, SHARED_KEYS, Section
from evomind.lab.studies.plan import DEFAULT_HOLDOUT, StudyPlan
from evomind.lab.tuning import DEFAULT_TRIAL_RUNS, DEFAULT_TRIALS, Arena, name_of, plan_tuning
from evomind.solvers import make_solver

_STUDY_KEYS = (*SHARED_KEYS, "trials", "holdout", "sampler", "space", "race", "max_evaluations")
TUNE_KEYS = (*_STUDY_KEYS, *GAME_KEYS, "problems", "solver", "objective", "adjust", "together")
BASEBALL_TUNE_KEYS = (*_STUDY_KEYS, "rules")


def plan_studies(section: Section) -> Iterator[Plan]:
    """A study for each game and problem of a `[[tune]]` section, or one for all `together`."""
    with naming("solver"):
        solver = make_solver(section.get("solver", str, "ga"))
    if not isinstance(together := section.values.get("together", False), bool):
        raise InputError(f"together must be true or false, not {quote(together)}")
    arenas: list[Arena] = [*section.games(), *section.problems()]
    groups = [arenas] if together else [[arena] for arena in arenas]
    by_name = {name_of(group): group for group in groups}
    for name, case in section.cases({name: name for name in by_name}):
        group = by_name[name]
        yield plan_tuning(
            group,
            solver,
            objective=section.get("objective", str, "guesses"),
            max_turns=section.values.get("max_turns") if isinstance(group[0], Game) else None,
            usual_space="space" not in section.values,
            **section.pick("adjust"),
            **_study_settings(section, DEFAULT_TRIALS, DEFAULT_TRIAL_RUNS),
            **case,
        )


def plan_baseball_studies(section: Section) -> Iterator[Plan]:
    """The studies of a `[[baseball_tune]]` section."""
    with naming("rules"):
        subject = baseball_subject(section.values.get("rules", ""))
    if "space" in section.values:
        subject = replace(subject, space=())
    settings = _study_settings(section, BASEBALL_TRIALS, BASEBALL_TRIAL_RUNS)
    for _, case in section.cases({None: "baseball"}):
        yield StudyPlan(subject=subject, objectives=[subject.cost], **settings, **case)


def _study_settings(section: Section, trials: int, runs: int) -> dict[str, Any]:
    usual = {"trials": trials, "runs": runs, "holdout": DEFAULT_HOLDOUT}
    space = section.get("space", dict, {})
    return {**usual, **section.pick(*usual, "sampler", "race", "max_evaluations"), "params": space}
