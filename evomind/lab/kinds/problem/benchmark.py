"""The plan of running several algorithms on the same problem."""

from collections.abc import Iterable

from evomind.core.errors import InputError
from evomind.games.protocol import Solver
from evomind.lab.conduct import as_options
from evomind.lab.kinds.problem.task import problem_task
from evomind.lab.running.plans import DEFAULT_TRACE, ComparisonPlan
from evomind.problems.problem import Problem

#: Fewer than in a game, since a run may take a million evaluations.
DEFAULT_PROBLEM_RUNS = 100


def plan_problem_benchmark(
    problem: Problem, solvers: Iterable[Solver], *, runs: object, seed: int, trace: int
) -> ComparisonPlan:
    """A benchmark with all its input checked, and nothing run."""
    if runs == "all":
        raise InputError("a problem has no list of secrets to play all of; give a number of runs")
    tasks = [problem_task(problem, solver) for solver in solvers]
    for task in tasks:
        task.solver.warn(problem)
    count = DEFAULT_PROBLEM_RUNS if runs is None else runs
    aliases = [task.solver.alias for task in tasks]
    return ComparisonPlan(problem.label, tasks, count, seed, trace, aliases)  # type: ignore[arg-type]


def problem_options(problem: Problem, seed: int, trace: int) -> list[str]:
    """The command-line options that stand for these values."""
    usual_trace = trace == DEFAULT_TRACE
    return as_options(
        {"problem": problem.text, "seed": seed, "trace": None if usual_trace else trace}
    )


def refuse_game_options(**options: object) -> None:
    """Refuse those of a game's options that were given, which is all that are not None."""
    if given := [name for name, value in options.items() if value is not None]:
        raise InputError(f"{given[0]} applies to games, not to a problem; leave it out")
