"""Measuring selection operators, and asking theory about them."""

import inspect
import logging
from collections.abc import Iterable, Mapping
from typing import Any

from evomind.codebreaker.solver import GeneticSolver
from evomind.core.import_paths import Function
from evomind.core.progress import Progress
from evomind.core.textfile import PathLike
from evomind.games.protocol import Solver
from evomind.lab.execution import as_options, execute
from evomind.lab.kinds.selection.selectors import PRESSURE_KEYS, selector_of
from evomind.lab.kinds.selection.task import SelectionTask
from evomind.lab.results.benchmark import Benchmark
from evomind.lab.running.plans import DEFAULT_TRACE, ComparisonPlan
from evomind.lab.theory.schemes import ExactSelection
from evomind.solvers import make_solver, make_solvers, with_alias

DEFAULT_SELECTION_NAME = "Selection alone"
DEFAULT_SELECTION_RUNS = 1000

#: A solver, its text, or a bare `select` operator.
Selecting = Solver | str | Function

_log = logging.getLogger(__name__)


def measure_selection(
    solvers: Selecting | Iterable[Selecting] | Mapping[str, Selecting] = "ga",
    *,
    runs: int = DEFAULT_SELECTION_RUNS,
    seed: int = 0,
    trace: int = DEFAULT_TRACE,
    jobs: int | None = 1,
    scheduler: str | None = None,
    out: PathLike | None = None,
    progress: Progress | None = None,
) -> Benchmark:
    """Measure each solver's `select` operator alone, at the solver's `population`.

    Args:
        solvers: One solver or several, each as an object or as text, or a dict that gives them
            short names. A bare operator stands for `ga` with that operator in its `select` slot.
        runs: How many runs to make. Each is one selection from normal fitness, and one takeover.
        seed: The same seed gives the same results.
        trace: How many of the first runs keep their takeover curves.
        jobs: How many cores to work on, or None for all.
        scheduler: The address of a Dask cluster to work on.
        out: A folder to keep the results in. The same call then resumes or extends them.
        progress: Called with the runs done and the runs planned, as the work goes on.

    Returns:
        A sequence with a result for each solver: its intensity, loss of diversity, takeover time
        and chance of losing the best, with their intervals and any exact values.

    Example:
        >>> (result,) = evomind.measure_selection("ga:tournament=4", runs=100)
        >>> round(result.intensity, 1), round(result.exact.takeover_generations, 3)
        (1.0, 5.439)
    """
    contenders = _as_solvers(solvers)
    plan = plan_selection(contenders, runs=runs, seed=seed, trace=trace)
    options = {"solver": list(map(with_alias, contenders)), "runs": runs, "seed": seed}
    words = ["evomind", "selection", *as_options({**options, "trace": trace})]
    run = execute([plan], command=words, jobs=jobs, scheduler=scheduler, out=out, progress=progress)
    return run.records[0]


def exact_selection(solver: Selecting = "ga") -> ExactSelection:
    """Compute what theory says of a solver's selection, at the solver's `population`.

    Args:
        solver: A solver, its text, or a bare operator, as `measure_selection` takes them.

    Returns:
        The exact values. One that is not known for this operator is None.

    Example:
        >>> exact = evomind.exact_selection("ga:tournament=2,population=150")
        >>> round(exact.intensity_limit, 4), round(exact.takeover_generations, 3)
        (0.5642, 10.339)
    """
    _warn(solver := _as_solver(solver))
    return selector_of(solver).scheme.exact()


def plan_selection(
    solvers: Iterable[Solver],
    *,
    runs: int = DEFAULT_SELECTION_RUNS,
    seed: int,
    trace: int,
    name: str = DEFAULT_SELECTION_NAME,
    playing: bool = False,
) -> ComparisonPlan:
    """The checked plan of `measure_selection`.

    Solvers that may be `playing` elsewhere in the run get no notice for their other keys.
    """
    tasks = list(map(SelectionTask, solvers))
    plan = ComparisonPlan(name, tasks, runs, seed, trace)
    for task in tasks:
        _warn(task.solver, playing=playing)
    return plan


def _as_solvers(given: Any) -> list[Solver]:
    if isinstance(given, Mapping):
        return make_solvers({name: _as_solver(each) for name, each in given.items()})
    single = isinstance(given, Solver | str) or not isinstance(given, Iterable)
    return list(map(_as_solver, [given] if single else given))


def _as_solver(given: Selecting) -> Solver:
    if isinstance(given, Solver | str) or not callable(given) or inspect.isclass(given):
        return make_solver(given)  # type: ignore[arg-type]
    solver = GeneticSolver()
    solver.toolbox.register("select", given)
    return solver


def _warn(solver: Solver, *, playing: bool = False) -> None:
    given = [key for key in solver.changed() if key in PRESSURE_KEYS or not playing]
    for notice in selector_of(solver).notices(given):
        _log.warning("In %s, %s.", solver.label, notice)
