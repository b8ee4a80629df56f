"""A grid: keys of solvers and of problems, each with the values that it is to take."""

import itertools
import logging
import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from evomind.core.errors import InputError, quote, unknown
from evomind.core.import_paths import literal
from evomind.core.settings import format_settings, parse_settings
from evomind.games.protocol import Solver
from evomind.lab.running.plans import MAX_TASKS
from evomind.problems.problem import Problem
from evomind.solvers import list_problems, make_problem

Grid = Mapping[str, Any]

_log = logging.getLogger(__name__)

_OF_PROBLEM = "problem."
_ARGUMENTS = ("length", "values", "target")  # of a user's function
_BETWEEN_VALUES = re.compile(r"[,\s](?![^()]{0,1000}\))")


def read_grid_options(texts: Iterable[str]) -> dict[str, list[str]]:
    """The grid that options such as `population=10,20,40` stand for."""
    grid: dict[str, list[str]] = {}
    for text in texts:
        key, _, values = text.partition("=")
        if not values or "=" in re.sub(r"\(.*?\)", "", values):
            raise InputError(f"cannot read --grid {quote(text)}; write one like population=10,20")
        grid.setdefault(key, []).extend(filter(None, _BETWEEN_VALUES.split(values)))
    return grid


def read_axes(grid: Grid | None, known: Collection[str]) -> dict[str, list[Any]]:
    """Each key's values. TOML reads a key such as `mutate.indpb` as a table inside a table."""
    if not isinstance(grid, Mapping | None):
        raise InputError(f"a grid maps each key to a list of values, not {quote(grid)}")
    axes: dict[str, list[Any]] = {}
    for outer, entry in (grid or {}).items():
        inner = entry if isinstance(entry, Mapping) else {"": entry}
        for typed, values in ((f"{outer}.{key}".rstrip("."), inner[key]) for key in inner):
            key = typed if typed in known else typed.strip().lower().replace("-", "_")
            if key not in known:
                raise unknown("key", typed, known)
            if key in axes:
                raise InputError(f"{key} is given twice; list all its values in one place")
            single = isinstance(values, str) or not isinstance(values, Iterable)
            listed = [values] if single else itertools.islice(values, MAX_TASKS + 1)
            axes[key] = [each.item() if hasattr(each, "item") else each for each in listed]
            if not axes[key]:
                raise InputError(f"{key} is empty in the grid; give at least one value")
    return axes


def points(axes: Mapping[str, Sequence[Any]], before: int = 0) -> Iterator[dict[str, Any]]:
    """Every combination of the values, if there is room for them after the `before` others."""
    if before + math.prod(map(len, axes.values())) > MAX_TASKS:
        raise InputError(f"the grid gives more than the limit of {MAX_TASKS:,} contenders")
    return (dict(zip(axes, each, strict=True)) for each in itertools.product(*axes.values()))


def expand_grid(
    grid: Grid | None, solvers: list[Solver], problems: Sequence[Problem] = ()
) -> tuple[list[Solver], list[Problem]]:
    """Each solver and problem with every combination of the values of the keys that it has.

    A key that both have is the solver's, unless it is written `problem.KEY`.
    """
    if grid is None or grid == {}:
        return solvers, list(problems)
    of_solvers = [key for solver in solvers for key in solver.tunable_keys()]
    of_problems = [p + key for each in problems for key in _keys(each) for p in ("", _OF_PROBLEM)]
    axes = read_axes(grid, dict.fromkeys([*of_solvers, *of_problems]))
    contenders: list[Solver] = []
    for solver in solvers:
        own = {key: values for key, values in axes.items() if key in solver.tunable_keys()}
        for key in (key for key in own if key in solver.changed()):
            _log.warning("The grid's values of %s replace the one in %s.", key, solver.label)
        variants = (_variant(solver, point) for point in points(own, len(contenders)))
        contenders += {variant.label: variant for variant in variants}.values()  # each only once
    rest = {
        k.removeprefix(_OF_PROBLEM): values for k, values in axes.items() if k not in of_solvers
    }
    subjects: list[Problem] = []
    for problem in problems:
        own = {key: values for key, values in rest.items() if key in _keys(problem)}
        sizes = (_with_keys(problem, point) for point in points(own, len(subjects)))
        subjects += {each.text: each for each in sizes}.values()
    return contenders, subjects


def _variant(solver: Solver, point: Mapping[str, Any]) -> Solver:
    """A named solver's variants are named after it and their values."""
    variant = solver.with_settings(**point)
    return variant.called(solver.alias, point) if solver.alias else variant


def _keys(problem: Problem) -> Collection[str]:
    if problem.built_in and (keys := list_problems().get(problem.text.partition(":")[0])):
        return keys.describe()
    return _ARGUMENTS if type(problem) is Problem else ()


def _with_keys(problem: Problem, point: Mapping[str, Any]) -> Problem:
    if not point:
        return problem
    name, _, settings = problem.text.partition(":")
    if problem.built_in:
        return make_problem(f"{name}:{format_settings({**parse_settings(settings), **point})}")
    values = {key: literal(each) if isinstance(each, str) else each for key, each in point.items()}
    named = problem.name and f"{problem.name}:{format_settings(values)}"
    return Problem(problem.function, **problem._arguments() | values, name=named)
