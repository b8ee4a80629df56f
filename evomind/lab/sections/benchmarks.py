"""The `[[benchmark]]` section, which the top of a file may be too."""

from collections.abc import Iterator
from dataclasses import replace

from evomind.core.errors import InputError, quote
from evomind.lab.kinds.game.benchmark import plan_benchmark
from evomind.lab.kinds.problem.benchmark import plan_problem_benchmark
from evomind.lab.running.plans import Plan
from evomind.lab.sections.section import GAME_KEYS, SHARED_KEYS, Section

BENCHMARK_KEYS = (*SHARED_KEYS, *GAME_KEYS, "problems", "solvers", "grid", "secrets", "adjust")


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
