"""The sections of an experiment file: their keys, and the plans that they stand for."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from evomind.core.errors import InputError, quote, unknown, whole_number
from evomind.core.parsing import naming
from evomind.core.randomness import check_seed
from evomind.games.protocol import Solver
from evomind.games.rules import Game
from evomind.lab.arenas import Arena, name_of, refuse_game_options
from evomind.lab.benchmark import plan_benchmark
from evomind.lab.grids import expand_grid
from evomind.lab.kinds.baseball.kind import DEFAULT_SWEEP_NAME
from evomind.lab.kinds.baseball.sweep import plan_sweep
from evomind.lab.kinds.baseball.tuning import BASEBALL_TRIAL_RUNS, BASEBALL_TRIALS, baseball_subject
from evomind.lab.kinds.selection.measuring import DEFAULT_SELECTION_NAME, plan_selection
from evomind.lab.running.plans import DEFAULT_TRACE, Plan, check_flag
from evomind.lab.studies.plan import DEFAULT_HOLDOUT, StudyPlan
from evomind.lab.tuning import DEFAULT_TRIAL_RUNS, DEFAULT_TRIALS, plan_tuning
from evomind.problems.problem import Problem
from evomind.solvers import make_problems, make_solver, make_solvers

MAX_REPLICATIONS = 1000

#: Keys that every section has, and those of a section that plays games. The top may set both.
SHARED_KEYS = ("runs", "seed", "replications", "trace")
GAME_KEYS = ("games", "symbols", "answers", "allowed", "max_turns")
_COUNTS = (*SHARED_KEYS, "max_turns", "trials", "holdout")
_STUDY_KEYS = (*SHARED_KEYS, "trials", "holdout", "sampler", "space", "race", "max_evaluations")


@dataclass(frozen=True)
class Section:
    """One table of the file, with the values that it takes over from the top."""

    values: Mapping[str, Any]
    folder: Path

    def get(self, key: str, kind: type, default: Any) -> Any:
        value = self.values.get(key, default)
        if value is not default and not isinstance(value, kind):
            wanted = "a table" if kind is dict else "text in quotes"
            raise InputError(f"{key} must be {wanted}, not {quote(value)}")
        return value

    def texts(self, key: str, default: str) -> list[str]:
        texts = as_list(key, self.values.get(key, default))
        if wrong := [text for text in texts if not isinstance(text, str)]:
            raise InputError(f"{key} must hold text in quotes, not {quote(wrong[0])}")
        return texts

    def pick(self, *keys: str) -> dict[str, Any]:
        return {key: self.values[key] for key in keys if key in self.values}

    def solvers(self) -> list[Solver]:
        """The section's solvers: a list, or a table from short names to solvers."""
        if not isinstance(table := self.values.get("solvers"), dict):
            return make_solvers(self.texts("solvers", "ga"))
        if not table:
            raise InputError("the table is empty; give at least one solver")
        return make_solvers(table)

    def in_grid(self) -> tuple[list[Solver], list[Problem]]:
        """The solvers and the problems, each with every combination of the grid's values."""
        with naming("solvers"):
            solvers = self.solvers()
        grid, problems = self.get("grid", dict, {}), self.problems()
        with naming("grid"):
            return expand_grid(grid, solvers, problems)

    def problems(self) -> list[Problem]:
        """The problems that the section names, if any."""
        if "problems" not in self.values:
            return []
        with naming("problems"):
            return [one for text in self.texts("problems", "") for one in make_problems(text)]

    def games(self) -> list[Game]:
        """The games that the section names. It plays 4x6 if it names no game and no problem."""
        if "problems" in self.values and "games" not in self.values:
            refuse_game_options(**self.pick(*GAME_KEYS, "secrets"))
            return []
        symbols = self.values.get("symbols")
        if not isinstance(symbols, str | list | None):
            raise InputError(f"symbols must be text or a list of names, not {quote(symbols)}")
        lists = {
            key: self.folder / self.get(key, str, "") for key in self.pick("answers", "allowed")
        }
        with naming("games"):
            return [Game.parse(name, symbols, **lists) for name in self.texts("games", "4x6")]

    def cases(self, subjects: Mapping[Any, str]) -> Iterator[tuple[Any, dict[str, Any]]]:
        """Each subject in each replication, with the name, seed and trace of its plan."""
        first = check_seed(self.values.get("seed", 0))
        count = whole_number(
            "replications", self.values.get("replications", 1), 1, MAX_REPLICATIONS
        )
        title, trace = self.get("name", str, ""), self.values.get("trace", DEFAULT_TRACE)
        for subject, usual_name in subjects.items():
            words = [title, usual_name] if title and len(subjects) > 1 else [title or usual_name]
            for seed in range(first, first + count):
                name = ", ".join([*words, f"seed {seed}"] if count > 1 else words)
                yield subject, {"name": name, "seed": seed, "trace": trace}


def check_keys(table: Mapping[str, Any], known: tuple[str, ...]) -> None:
    """Refuse unknown keys, and counts in quotes."""
    for key, value in table.items():
        if key not in known:
            raise unknown("key", key, known)
        if key in _COUNTS and isinstance(value, str) and value.strip().isdecimal():
            raise InputError(f"{key} is a number, so drop the quotes around {quote(value)}")


def as_list(key: str, value: Any) -> list[Any]:
    """A list, for which one value may stand."""
    if value == []:
        raise InputError(f"{key} is empty; give at least one value")
    return value if isinstance(value, list) else [value]


def plan_benchmarks(section: Section) -> Iterator[Plan]:
    """A benchmark on each of the section's games and problems."""
    solvers, problems = section.in_grid()
    secrets = section.values.get("secrets")
    if isinstance(secrets, str):
        secrets = section.folder / secrets
    elif isinstance(secrets, list) and (bare := [c for c in secrets if isinstance(c, int | float)]):
        raise InputError(f"secrets must hold text in quotes, not {quote(bare[0])}")
    how = section.pick("runs", "max_turns", "adjust")
    for arenas in (section.games(), problems):
        for arena, case in section.cases({each: name_of(each) for each in arenas}):
            yield plan_benchmark(arena, solvers, secrets=secrets, **how, **case)


def plan_sweeps(section: Section) -> Iterator[Plan]:
    """One sweep for each seed of the section."""
    for _, case in section.cases({None: DEFAULT_SWEEP_NAME}):
        yield plan_sweep(**section.pick("pressures", "rules", "variants", "grid", "runs"), **case)


def plan_selections(section: Section) -> Iterator[Plan]:
    """One comparison for each seed of the section."""
    solvers, _ = section.in_grid()
    for _, case in section.cases({None: DEFAULT_SELECTION_NAME}):
        yield plan_selection(solvers, playing=True, **section.pick("runs"), **case)


def plan_studies(section: Section) -> Iterator[Plan]:
    """A study for each game and problem of a `[[tune]]` section, or one for all `together`."""
    with naming("solver"):
        solver = make_solver(section.get("solver", str, "ga"))
    together = check_flag("together", section.values.get("together", False))
    arenas: list[Arena] = [*section.games(), *section.problems()]
    groups = [arenas] if together else [[arena] for arena in arenas]
    by_name = {name_of(*group): group for group in groups}
    for name, case in section.cases({name: name for name in by_name}):
        group = by_name[name]
        yield plan_tuning(
            group,
            solver,
            objective=section.get("objective", str, "guesses"),
            max_turns=section.values.get("max_turns") if isinstance(group[0], Game) else None,
            usual_space="space" not in section.values,
            **section.pick("adjust"),
            **_study_settings(section, DEFAULT_TRIALS, DEFAULT_TRIAL_RUNS),
            **case,
        )


def plan_baseball_studies(section: Section) -> Iterator[Plan]:
    """The studies of a `[[baseball_tune]]` section."""
    with naming("rules"):
        subject = baseball_subject(section.values.get("rules", ""))
    if "space" in section.values:
        subject = replace(subject, space=())
    settings = _study_settings(section, BASEBALL_TRIALS, BASEBALL_TRIAL_RUNS)
    for _, case in section.cases({None: "baseball"}):
        yield StudyPlan(subject=subject, objectives=[subject.cost], **settings, **case)


def _study_settings(section: Section, trials: int, runs: int) -> dict[str, Any]:
    usual = {"trials": trials, "runs": runs, "holdout": DEFAULT_HOLDOUT}
    space = section.get("space", dict, {})
    return {**usual, **section.pick(*usual, "sampler", "race", "max_evaluations"), "params": space}


_PLAYING = (*GAME_KEYS, "problems", "adjust")
#: Each section's title, with its planner and its keys.
SECTIONS = {
    "benchmark": (plan_benchmarks, (*SHARED_KEYS, *_PLAYING, "solvers", "grid", "secrets")),
    "sweep": (plan_sweeps, (*SHARED_KEYS, "pressures", "rules", "variants", "grid")),
    "selection": (plan_selections, (*SHARED_KEYS, "solvers", "grid")),
    "tune": (plan_studies, (*_STUDY_KEYS, *_PLAYING, "solver", "objective", "together")),
    "baseball_tune": (plan_baseball_studies, (*_STUDY_KEYS, "rules")),
}
