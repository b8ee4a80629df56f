"""Tuning the number-baseball GA's population, elites and mutation chance."""

from collections.abc import Mapping
from dataclasses import replace

from evomind.core.errors import InputError
from evomind.core.progress import Progress
from evomind.core.textfile import PathLike
from evomind.lab.execution import as_options, execute
from evomind.lab.kinds.baseball.sweep import BaseballTask, RuleChanges, read_changes
from evomind.lab.running.plans import DEFAULT_TRACE
from evomind.lab.studies.plan import DEFAULT_HOLDOUT, StudyPlan
from evomind.lab.studies.results import Study
from evomind.lab.studies.space import Params, Value
from evomind.lab.studies.subject import Subject
from evomind.problems.baseball.settings import MAX_POPULATION, MIN_ELITES, BaseballGA, pressure_of

BASEBALL_TRIALS = 100
BASEBALL_TRIAL_RUNS = 2_000

_USUAL_SPACE = {"population": "3:50:log", "elites": "2:20:log", "mutation": "0.02:1"}


def tune_baseball(
    rules: RuleChanges = "",
    *,
    trials: int = BASEBALL_TRIALS,
    runs: int = BASEBALL_TRIAL_RUNS,
    holdout: int = DEFAULT_HOLDOUT,
    params: Params = (),
    sampler: str = "tpe",
    race: bool = True,
    seed: int = 0,
    trace: int = DEFAULT_TRACE,
    jobs: int | None = 1,
    scheduler: str | None = None,
    out: PathLike | None = None,
    progress: Progress | None = None,
) -> Study:
    """Minimize evaluations from the published GA, or from `rules`; then retest on fresh goals.

    Args:
        rules: The rules of the start that differ from the published ones, as text or by name.
        trials: How many settings to try.
        runs: The most goals that a trial plays. All trials meet the same goals.
        holdout: The fresh goals on which the winner meets the start.
        params: Changes or adds to the search of `population`, `elites` and `mutation`.
        sampler: `tpe`, `random`, `cma-es` or `nsga-ii`.
        race: Whether to drop the trials that have lost. Otherwise each plays all its `runs`.
        seed: The same seed gives the same study.
        trace: How many of the retest's first runs keep their convergence curves.
        jobs: How many cores to work on, or None for all.
        scheduler: The address of a Dask cluster to work on.
        out: A folder to keep the study in. The same call then resumes or extends it.
        progress: Called with the runs done and the runs planned, as the work goes on.

    Returns:
        The study, with its trials and its retest.

    Example:
        >>> import evomind
        >>> study = evomind.tune_baseball("digits=2", trials=4, runs=10, holdout=10)
        >>> sorted(study.best)
        ['elites', 'mutation', 'population']
    """
    plan = StudyPlan(
        "baseball",
        baseball_subject(rules),
        objectives=["evaluations"],
        trials=trials,
        runs=runs,
        holdout=holdout,
        params=params,
        sampler=sampler,
        race=race,
        seed=seed,
        trace=trace,
    )
    options = {**read_changes(rules), **plan.options(), "seed": seed, "trace": trace}
    words = ["evomind", "baseball", "tune", *as_options(options)]
    run = execute([plan], command=words, jobs=jobs, scheduler=scheduler, out=out, progress=progress)
    return run.studies[0]


def baseball_subject(rules: RuleChanges = "") -> Subject:
    """The GA as the tuner sees it: with `elites` in place of a pressure, which rarely fits."""
    start = BaseballGA(**read_changes(rules))

    def build(params: Mapping[str, Value]) -> BaseballTask:
        changes = dict(params)
        population = int(changes.get("population", start.population))
        elites = int(changes.pop("elites", start.elites))
        if elites >= population:
            raise InputError(f"{elites} elites leave no room for children among {population} genes")
        pressure = pressure_of(population, population - elites)
        return BaseballTask(start.with_settings(**changes, pressure=pressure))

    def repair(params: Mapping[str, Value]) -> Mapping[str, Value]:
        if "elites" not in params:
            return params
        population = int(params.get("population", start.population))
        return {**params, "elites": min(int(params["elites"]), population - 1)}

    keys = dict(BaseballGA.describe())
    del keys["pressure"], keys["digits"]  # fewer digits would win by changing the problem
    keys["elites"] = replace(
        keys["population"],
        name="elites",
        default=start.elites,
        low=MIN_ELITES,
        high=MAX_POPULATION - 1,
        description="genes that a generation keeps",
    )
    return Subject(
        build, {**dict(start), "elites": start.elites}, keys, _USUAL_SPACE, repair=repair
    )
