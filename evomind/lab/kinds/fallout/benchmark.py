"""Comparing Fallout strategies on the same random puzzles."""

from collections.abc import Iterable

from evomind.core.errors import whole_number
from evomind.core.progress import Progress
from evomind.core.textfile import PathLike
from evomind.fallout.strategies import STRATEGIES, parse_strategy
from evomind.fallout.terminal import DEFAULT_TRIES, MAX_TRIES
from evomind.fallout.words import as_letters, load_dictionary
from evomind.lab.conduct import as_options, conduct
from evomind.lab.kinds.fallout.task import FalloutTask
from evomind.lab.results.benchmark import Benchmark
from evomind.lab.running.plans import ComparisonPlan

MAX_ENTRIES = 128


def fallout_benchmark(
    strategies: str | Iterable[str] = STRATEGIES,
    *,
    length: int = 7,
    runs: int = 10_000,
    entries: int = 11,
    tries: int = DEFAULT_TRIES,
    dictionary: PathLike | None = None,
    seed: int = 0,
    jobs: int | None = 1,
    scheduler: str | None = None,
    out: PathLike | None = None,
    progress: Progress | None = None,
) -> Benchmark:
    """Play Fallout strategies on the same random terminals.

    Args:
        strategies: The names of one or several strategies. By default, all of them.
        length: The letters in each word.
        runs: How many terminals each strategy plays.
        entries: The words on a terminal.
        tries: The guesses allowed.
        dictionary: A file of words to draw from, in place of the built-in English ones.
        seed: The same seed gives the same terminals.
        jobs: How many cores to work on, or None for all.
        scheduler: The address of a Dask cluster to work on.
        out: A folder to keep the results in. The same call then resumes or extends them.
        progress: Called with the runs done and the runs planned, as the work goes on.

    Returns:
        A result for each strategy.

    Example:
        >>> evomind.fallout_benchmark("random", length=5, runs=20).results[0].runs
        20
    """
    typed = [strategies] if isinstance(strategies, str) else strategies
    names = list(dict.fromkeys(map(parse_strategy, typed)))
    entries = whole_number("entries", entries, 1, MAX_ENTRIES)
    tries = whole_number("tries", tries, 1, MAX_TRIES)
    letters = as_letters(load_dictionary(length, dictionary))
    tasks = [FalloutTask(name, letters, entries, tries) for name in names]
    plan = ComparisonPlan(f"{entries} words of {length} letters, {tries} tries", tasks, runs, seed)

    options = {"length": length, "runs": runs, "entries": entries, "tries": tries, "seed": seed}
    words = ["evomind", "fallout", "bench", *as_options({**options, "dictionary": dictionary})]
    for name in names:
        words += ["--strategy", name]
    run = conduct([plan], command=words, jobs=jobs, scheduler=scheduler, out=out, progress=progress)
    return Benchmark.of(run.comparisons[0])
