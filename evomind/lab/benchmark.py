"""Comparing solvers on the same secrets, or algorithms on the same problem."""

import itertools
import os
from collections.abc import Iterable, Sequence
from typing import Any, TypedDict, Unpack, overload

from evomind.core.errors import InputError
from evomind.core.progress import Progress
from evomind.core.textfile import PathLike
from evomind.evolution.problem import Problem
from evomind.games.rules import Game, as_game
from evomind.lab.conduct import conduct
from evomind.lab.kinds.game.benchmark import Runs, SecretList, game_options, plan_benchmark
from evomind.lab.kinds.game.results import Benchmark
from evomind.lab.kinds.problem.benchmark import (
    plan_problem_benchmark,
    problem_options,
    refuse_game_options,
)
from evomind.lab.kinds.problem.results import ProblemBenchmark
from evomind.lab.loading import KeptRun
from evomind.lab.running.plans import DEFAULT_TRACE, ComparisonPlan
from evomind.solvers import Solvers, is_problem, make_problem, make_solvers, with_alias


class _Options(TypedDict, total=False):
    runs: Runs
    secrets: SecretList
    seed: int
    max_turns: int | None
    adjust: bool
    trace: int
    jobs: int | None
    scheduler: str | None
    out: PathLike | None
    progress: Progress | None


# A type checker cannot tell a problem's text from a game's, and takes it for a game's.
@overload
def benchmark(
    game: Game | str, solvers: Solvers = ..., **options: Unpack[_Options]
) -> Benchmark: ...
@overload
def benchmark(
    game: Problem, solvers: Solvers = ..., **options: Unpack[_Options]
) -> ProblemBenchmark: ...
def benchmark(
    game: Game | Problem | str,
    solvers: Solvers = "ga",
    *,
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
) -> Benchmark | ProblemBenchmark:
    """Play every solver on the same secrets or the same problem, and compare each with the first.

    Args:
        game: A `Game` or a `Problem`, or the text of one, such as `"5x8"` or `"onemax:length=50"`.
        solvers: One solver or several, each as an object or as text such as `"ga:population=50"`.
            A dict gives each a short name, as does text such as `"small=ga:population=20"`.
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
        A `Benchmark` for a game, or a `ProblemBenchmark` for a problem. Either is a sequence with
        a result for each solver.

    Example:
        >>> import evomind
        >>> (knuth,) = evomind.benchmark("4x6", "knuth", runs="all")
        >>> knuth.total_guesses
        5801
    """
    return run_benchmarks(
        [_as_subject(game)],
        solvers,
        runs=runs,
        secrets=secrets,
        seed=seed,
        max_turns=max_turns,
        adjust=adjust,
        trace=trace,
        jobs=jobs,
        scheduler=scheduler,
        out=out,
        progress=progress,
    ).benchmarks[0]


def run_benchmarks(
    subjects: Sequence[Game | Problem],
    solvers: Solvers,
    *,
    runs: Runs,
    secrets: SecretList,
    seed: int,
    max_turns: int | None,
    adjust: bool,
    trace: int,
    **conducting: Any,
) -> KeptRun:
    """A benchmark on each game, or on each problem, as one run. `conducting` goes to `conduct`."""
    contenders = make_solvers(solvers)
    games = [each for each in subjects if isinstance(each, Game)]
    problems = [each for each in subjects if not isinstance(each, Game)]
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
    words += [] if adjust else ["--no-adjust"]
    return KeptRun.of(conduct(plans, command=["evomind", "bench", *words], **conducting))


def _as_subject(given: Any) -> Game | Problem:
    if isinstance(given, list | tuple | set):
        raise InputError(
            "benchmark takes one game or problem; call it for each, or use an experiment file"
        )
    return make_problem(given) if is_problem(given) else as_game(given)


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
