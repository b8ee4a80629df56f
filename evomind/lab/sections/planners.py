"""Each sort of section: its keys, and the plans that it stands for."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from evomind.core.errors import InputError, quote
from evomind.core.parsing import naming
from evomind.games.rules import Game
from evomind.lab.kinds.baseball.kind import DEFAULT_SWEEP_NAME
from evomind.lab.kinds.baseball.sweep import plan_sweep
from evomind.lab.kinds.baseball.tuning import BASEBALL_TRIAL_RUNS, BASEBALL_TRIALS, baseball_subject
from evomind.lab.kinds.game.benchmark import plan_benchmark
from evomind.lab.kinds.problem.benchmark import plan_problem_benchmark
from evomind.lab.kinds.selection.measuring import DEFAULT_SELECTION_NAME, plan_selection
from evomind.lab.running.plans import Plan
from evomind.lab.sections.section import GAME_KEYS, SHARED_KEYS, Section
from evomind.lab.studies.plan import DEFAULT_HOLDOUT, StudyPlan
from evomind.lab.tuning import DEFAULT_TRIAL_RUNS, DEFAULT_TRIALS, Arena, name_of, plan_tuning
from evomind.solvers import make_solver

_STUDY_KEYS = (*SHARED_KEYS, "trials", "holdout", "sampler", "space", "race", "max_evaluations")


def plan_benchmarks(section: Section) -> Iterator[Plan]:
    """A benchmark on each of the section's games and problems."""
    solvers, problems = section.in_grid()
    secrets = section.values.get("secrets")
    if isinstance(secrets, str):
        secrets = section.folder / secrets
    elif isinstance(secrets, list) and (bare := [c for c in secrets if isinstance(c, int | float)]):
        raise InputError(f"secrets must hold text in quotes, not {quote(bare[0])}")
    for game, case in section.cases({game: game.name for game in section.games()}):
        name = case.pop("name")
        runs, max_turns = section.values.get("runs"), section.values.get("max_turns")
        plan = plan_benchmark(
            game,
            solvers,
            runs=runs,
            secrets=secrets,
            max_turns=max_turns,
            **section.pick("adjust"),
            **case,
        )
        yield replace(plan, name=name)
    for problem, case in section.cases({each: each.label for each in problems}):
        name = case.pop("name")
        plan = plan_problem_benchmark(problem, solvers, runs=section.values.get("runs"), **case)
        yield replace(plan, name=name)


def plan_sweeps(section: Section) -> Iterator[Plan]:
    """One sweep for each seed of the section."""
    for _, case in section.cases({None: DEFAULT_SWEEP_NAME}):
        yield plan_sweep(**section.pick("pressures", "rules", "variants", "grid", "runs"), **case)


def plan_selections(section: Section) -> Iterator[Plan]:
    """One comparison for each seed of the section."""
    solvers, _ = section.in_grid()
    for _, case in section.cases({None: DEFAULT_SELECTION_NAME}):
        yield plan_selection(solvers, playing=True, **section.pick("runs"), **case)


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


_PLAYING = (*GAME_KEYS, "problems", "adjust")
#: Each section's title, with its planner and its keys.
SECTIONS = {
    "benchmark": (plan_benchmarks, (*SHARED_KEYS, *_PLAYING, "solvers", "grid", "secrets")),
    "sweep": (plan_sweeps, (*SHARED_KEYS, "pressures", "rules", "variants", "grid")),
    "selection": (plan_selections, (*SHARED_KEYS, "solvers", "grid")),
    "tune": (plan_studies, (*_STUDY_KEYS, *_PLAYING, "solver", "objective", "together")),
    "baseball_tune": (plan_baseball_studies, (*_STUDY_KEYS, "rules")),
}
