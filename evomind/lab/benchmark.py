"""Comparing solvers on the same secrets, or algorithms on the same problem."""

import itertools
import os
from collections.abc import Sequence
from typing import Any, overload

from evomind.core.errors import InputError
from evomind.core.progress import Progress
from evomind.core.textfile import PathLike
from evomind.games.protocol import Solver
from evomind.games.rules import Game
from evomind.lab.arenas import (
    Arena,
    arena_options,
    make_task,
    name_of,
    read_arenas,
    refuse_game_options,
)
from evomind.lab.execution import as_options, execute
from evomind.lab.grids import Grid, expand_grid
from evomind.lab.kinds.game.secrets import Runs, SecretList, choose_secrets
from evomind.lab.loading import KeptRun
from evomind.lab.results.benchmark import Benchmark
from evomind.lab.running.plans import DEFAULT_TRACE, ComparisonPlan, check_flag
from evomind.problems.problem import Problem
from evomind.solvers import Solvers, make_solvers, with_alias

#: Fewer than in a game, since a run may take a million evaluations.
DEFAULT_PROBLEM_RUNS = 100

Subject = Arena | str


@overload
def benchmark(game: Subject, solvers: Solvers = ..., **options: Any) -> Benchmark: ...
@overload
def benchmark(
    game: list[Any] | tuple[Subject, ...], solvers: Solvers = ..., **options: Any
) -> KeptRun: ...
def benchmark(  # type: ignore[misc]
    game: Subject | list[Any] | tuple[Subject, ...],
    solvers: Solvers = "ga",
    *,
    grid: Grid | None = None,
    runs: Runs = None,
    secrets: SecretList = None,
    seed: int = 0,
    max_turns: int | None = None,
    adjust: bool = True,
    trace: int = DEFAULT_TRACE,
    jobs: int | None = 1,
    scheduler: str | None = None,
    out: PathLike | None = None,
    progress: Progress | None = None,
) -> Benchmark | KeptRun:
    """Play every solver on the same secrets or the same problem, and compare each with the first.

    Args:
        game: A `Game` or a `Problem`, or the text of one, such as `"5x8"` or `"onemax:length=50"`;
            or a list of games, or of problems.
        solvers: One solver or several, each as an object or as text such as `"ga:population=50"`.
            A dict gives each a short name, as does text such as `"small=ga:population=20"`.
        grid: Keys of the solvers or of the problems, with a list of values each, such as
            `{"population": [20, 80], "length": [50, 100]}`. Every combination is played.
        runs: How many random secrets to play (1,000 by default), or `"all"` for every code. On a
            problem, how many runs to make (100 by default).
        secrets: The codes to play in place of random ones, as a list or as the path of a file.
        seed: The same seed gives the same results.
        max_turns: A game that takes more guesses is unsolved.
        adjust: Whether to give the guesses with the luck of the feedback removed as well.
        trace: How many of the first runs keep their convergence curves.
        jobs: How many cores to work on, or None for all.
        scheduler: The address of a Dask cluster to work on.
        out: A folder to keep the results in. The same call then resumes or extends them.
        progress: Called with the runs done and the runs planned, as the work goes on.

    Returns:
        A sequence with a `Result` for each solver. It is a `Benchmark`; or, for a list or a grid of
        games or problems, a `KeptRun` with their `benchmarks` and the `rankings` across them.

    Example:
        >>> import evomind
        >>> (knuth,) = evomind.benchmark("4x6", "knuth", runs="all")
        >>> knuth.total_guesses
        5801
    """
    arenas = read_arenas(game)
    games = [each for each in arenas if isinstance(each, Game)]
    problems = [each for each in arenas if isinstance(each, Problem)]
    if bool(games) == bool(problems):
        raise InputError("give one or more games, or problems; an experiment file can hold both")
    if problems:
        refuse_game_options(secrets=secrets, max_turns=max_turns)
    contenders, problems = expand_grid(grid, make_solvers(solvers), problems)
    arenas = [*games, *problems]
    how: dict[str, Any] = {"runs": runs, "secrets": secrets, "max_turns": max_turns}
    plans = [plan_benchmark(a, contenders, seed, trace, adjust=adjust, **how) for a in arenas]
    for one, other in itertools.combinations(plans, 2):
        if one.name == other.name and one.identity == other.identity:
            raise InputError(f"{one.name} is given twice; name each game or problem once")

    options = arena_options(arenas, seed, max_turns, trace)
    options["solver"] = list(map(with_alias, contenders))
    if secrets is not None:
        options["secrets"] = secrets if isinstance(secrets, str | os.PathLike) else "FILE"
    else:
        options |= {"all": True} if runs == "all" else {"runs": plans[0].runs}
    words = ["evomind", "bench", *as_options({**options, "no_adjust": not adjust})]
    run = execute(plans, command=words, jobs=jobs, scheduler=scheduler, out=out, progress=progress)
    return run if isinstance(game, list | tuple) or len(plans) > 1 else run.benchmarks[0]


def plan_benchmark(
    arena: Arena,
    solvers: Sequence[Solver],
    seed: int,
    trace: int,
    *,
    name: str | None = None,
    runs: Runs = None,
    secrets: SecretList = None,
    max_turns: int | None = None,
    adjust: bool = True,
) -> ComparisonPlan:
    """A benchmark with all its input checked, and nothing played. The last three are for games."""
    of_games: dict[str, Any] = {"max_turns": max_turns, "adjust": check_flag("adjust", adjust)}
    if isinstance(arena, Game):
        of_games["secrets"], count = choose_secrets(arena, runs, secrets)
    elif runs == "all":
        raise InputError("a problem has no list of secrets to play all of; give a number of runs")
    else:
        count = DEFAULT_PROBLEM_RUNS if runs is None else runs
    tasks = [make_task(arena, solver, **of_games) for solver in solvers]
    for solver in solvers:
        solver.warn(arena)
    return ComparisonPlan(name or name_of(arena), tasks, count, seed, trace)
