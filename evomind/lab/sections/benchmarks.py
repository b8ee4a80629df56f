"""The `[[benchmark]]` section, which the top of a file may be too."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from evomind.core.errors import InputError, quote
from evomind.core.parsing import naming
from evomind.games.protocol import Solver
from evomind.lab.kinds.game.benchmark import plan_benchmark
from evomind.lab.kinds.problem.benchmark import plan_problem_benchmark
from evomind.lab.running.plans import MAX_TASKS, Plan
from evomind.lab.sections.section import GAME_KEYS, SHARED_KEYS, Section, as_list, check_keys

BENCHMARK_KEYS = (*SHARED_KEYS, *GAME_KEYS, "problems", "solvers", "grid", "secrets", "adjust")


def plan_benchmarks(section: Section) -> Iterator[Plan]:
    """A benchmark on each of the section's games and problems."""
    solvers = solvers_in_grid(section)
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
    for problem, case in section.cases({each: each.label for each in section.problems()}):
        name = case.pop("name")
        plan = plan_problem_benchmark(problem, solvers, runs=section.values.get("runs"), **case)
        yield replace(plan, name=name)


def solvers_in_grid(section: Section) -> list[Solver]:
    """The section's solvers, each with every combination of its grid's values."""
    with naming("solvers"):
        solvers = section.solvers()
    grid = _flattened(section.get("grid", dict, {}))
    with naming("grid"):
        return _expand(solvers, grid)


def _flattened(grid: Mapping[str, Any]) -> dict[str, Any]:
    """TOML reads a key such as `mutate.indpb` as a table inside a table."""
    flat = {key: values for key, values in grid.items() if not isinstance(values, dict)}
    for slot in [key for key in grid if key not in flat]:
        flat |= {f"{slot}.{key}": values for key, values in grid[slot].items()}
    return flat


def _expand(solvers: list[Solver], grid: Mapping[str, Any]) -> list[Solver]:
    """Each solver with every combination of the grid's values, for the keys that it has."""
    check_keys(
        grid, tuple(dict.fromkeys(key for solver in solvers for key in solver.tunable_keys()))
    )
    expanded: list[Solver] = []
    for solver in solvers:
        axes = {key: as_list(key, grid[key]) for key in grid if key in solver.tunable_keys()}
        if len(expanded) + math.prod(map(len, axes.values())) > MAX_TASKS:
            raise InputError(f"it gives more than the limit of {MAX_TASKS:,} solvers")
        points = (dict(zip(axes, each, strict=True)) for each in itertools.product(*axes.values()))
        variants = (_variant(solver, point) for point in points)
        expanded += {variant.label: variant for variant in variants}.values()  # each only once
    return expanded


def _variant(solver: Solver, point: Mapping[str, Any]) -> Solver:
    """A named solver's variants are named after it and their values."""
    variant = solver.with_settings(**point)
    return variant.called(solver.alias, point) if solver.alias else variant
