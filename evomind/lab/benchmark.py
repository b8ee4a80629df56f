"""Comparing solvers on the same secrets, or algorithms on the same problem."""

import itertools
import os
from collections.abc import Iterable, Sequence
from typing import Any, overload

from evomind.core.errors import InputError
from evomind.core.progress import Progress
from evomind.core.textfile import PathLike
from evomind.games.rules import Game, as_game
from evomind.lab.conduct import conduct
from evomind.lab.grids import Grid, expand_grid
from evomind.lab.kinds.game.benchmark import Runs, SecretList, game_options, plan_benchmark
from evomind.lab.kinds.problem.benchmark import (
    plan_problem_benchmark,
    problem_options,
    refuse_game_options,
)
from evomind.lab.loading import KeptRun
from evomind.lab.results.benchmark import Benchmark
from evomind.lab.running.plans import DEFAULT_TRACE, ComparisonPlan
from evomind.problems.problem import Problem
from evomind.solvers import Solvers, is_problem, make_problems, make_solvers, with_alias

Subject = Game | Problem | str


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
    given: Sequence[Any] = game if isinstance(game, list | tuple) else [game]
    games = [as_game(each) for each in given if not is_problem(each)]
    problems = [one for each in given if is_problem(each) for one in make_problems(each)]
    if bool(games) == bool(problems):
        raise InputError("give one or more games, or problems; an experiment file can hold both")
    contenders, problems = expand_grid(grid, make_solvers(solvers), problems)
    shared: dict[str, Any] = {"runs": runs, "seed": seed, "trace": trace}
    if problems:
        refuse_game_options(secrets=secrets, max_turns=max_turns)
        plans = [plan_problem_benchmark(each, contenders, **shared) for each in problems]
        words = problem_options(problems[0], seed, trace)
        words += _repeated("--problem", (problem.text for problem in problems[1:]))
    else:
        shared |= {"secrets": secrets, "max_turns": max_turns, "adjust": adjust}
        plans = [plan_benchmark(game, contenders, **shared) for game in games]
        words = game_options(games[0], seed, max_turns, trace)
        words += _repeated("--game", (game.name for game in games[1:]))
    _refuse_repeats(plans)
    words += _repeated("--solver", map(with_alias, contenders))
    words += _runs_options(runs if runs == "all" else plans[0].runs, secrets)
    command = ["evomind", "bench", *words, *["--no-adjust"] * (not adjust)]
    run = KeptRun.of(
        conduct(plans, command=command, jobs=jobs, scheduler=scheduler, out=out, progress=progress)
    )
    return run if given is game or len(plans) > 1 else run.benchmarks[0]


def _repeated(option: str, values: Iterable[str]) -> list[str]:
    return [word for value in values for word in (option, value)]


def _runs_options(runs: Runs, secrets: SecretList) -> list[str]:
    if secrets is None:
        return ["--all"] if runs == "all" else ["--runs", str(runs)]
    return ["--secrets", str(secrets) if isinstance(secrets, str | os.PathLike) else "FILE"]


def _refuse_repeats(plans: Sequence[ComparisonPlan]) -> None:
    for one, other in itertools.combinations(plans, 2):
        if one.name == other.name and one.identity == other.identity:
            raise InputError(f"{one.name} is given twice; name each game or problem once")
