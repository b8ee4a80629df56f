"""A tuning study of any kind of task, with all its input checked and nothing played."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

from evomind.core.errors import InputError, whole_number
from evomind.core.randomness import check_seed
from evomind.lab.running.plans import MAX_RUNS, MAX_TRACE, Plan, check_flag
from evomind.lab.running.runner import Runner
from evomind.lab.studies.allowance import FEWEST_RUNS
from evomind.lab.studies.boards import describe_boards
from evomind.lab.studies.sampling import check_sampler
from evomind.lab.studies.search import planned_runs, play_study
from evomind.lab.studies.space import Dimension, Params, dump_space, parse_space
from evomind.lab.studies.subject import Subject

#: Raise this when a study can no longer go on from the series that an earlier release kept.
RULES = 2
DEFAULT_HOLDOUT = 5000
MAX_TRIALS = 10_000
MAX_EVALUATIONS = 10**18


class StudyPlan(Plan):
    """Optimize the means of the columns `objectives`; `params` changes or adds dimensions."""

    def __init__(
        self,
        name: str,
        subject: Subject,
        *,
        objectives: Sequence[str],
        trials: int,
        runs: int,
        holdout: int = DEFAULT_HOLDOUT,
        params: Params = (),
        sampler: str = "tpe",
        race: bool = True,
        max_evaluations: int | None = None,
        seed: int = 0,
        trace: int = 0,
    ) -> None:
        self.name, self.subject, self.objectives = name, subject, tuple(objectives)
        self.trials = whole_number("trials", trials, 1, MAX_TRIALS)
        self.runs = whole_number("runs", runs, 1, MAX_RUNS)
        self.holdout = whole_number("holdout", holdout, 2, MAX_RUNS)
        self.seed, self.trace = check_seed(seed), whole_number("trace", trace, 0, MAX_TRACE)
        self.sampler = check_sampler(sampler, len(objectives))
        self.params = parse_space(params, subject.keys)
        self.starts = subject.tasks({})
        self.space = subject.worth_searching(self._usual_space() | self.params, self.params)
        if not self.space and not self.params:
            idle = subject.idle({}) if subject.idle else {}
            useful = [key for key in subject.keys if key not in idle]
            raise InputError(
                f"{self.starts[0].label} has nothing to tune by default; name a parameter and its "
                "values, as in --param KEY=0:1 or params={'KEY': (0, 1)}, out of "
                f"{', '.join(useful) or 'none'}"
            )
        self.race, self.max_evaluations = check_flag("race", race), check_limit(max_evaluations)
        budget = sum(subject.budget(task) or 1 for task in self.starts)
        if self.max_evaluations and self.max_evaluations < FEWEST_RUNS * budget:
            raise InputError(
                f"max_evaluations must pay for {FEWEST_RUNS} runs, and one may take {budget:,}; "
                f"allow at least {FEWEST_RUNS * budget:,}, or lower the solver's budget"
            )

    @property
    def identity(self) -> Mapping[str, Any]:
        # A limit is shared out among the trials, so such a study cannot take more of them.
        limit = {"max_evaluations": self.max_evaluations, "trials": self.trials}
        return {
            "type": "study",
            "kind": self.starts[0].kind,
            "name": self.name,
            "seed": self.seed,
            "trace": self.trace,
            "runs": self.runs,
            "holdout": self.holdout,
            "objectives": self.objectives,
            "cost": self.subject.cost,
            "sampler": self.sampler,
            **describe_boards(self.starts, "start"),
            "space": dump_space(self.space),
            "order": list(self.space),  # samplers draw dimension by dimension
            "rules": RULES,
            "race": self.race,
            **(limit if self.max_evaluations else {}),
        }

    @property
    def size(self) -> int:
        return self.trials

    @property
    def work(self) -> int:
        return planned_runs(self.subject, self.identity, self.trials)

    @property
    def unrepeatable(self) -> str | None:
        return next(filter(None, (task.unrepeatable for task in self.starts)), None)

    def capped(self, cap: int) -> Plan:
        plan = copy.copy(self)
        plan.trials, plan.runs, plan.holdout = (
            min(count, cap) for count in (self.trials, self.runs, self.holdout)
        )
        return plan

    def options(self) -> dict[str, object]:
        """The command-line options that every kind of study shares, but for the seed."""
        return {
            **{key: getattr(self, key) for key in ("trials", "runs", "holdout", "sampler")},
            "param": [f"{name}={dimension}" for name, dimension in self.params.items()],
            "max_evaluations": self.max_evaluations,
            "no_race": not self.race,
        }

    def carry_out(self, runner: Runner, prefix: str) -> None:
        play_study(self.subject, self.identity, self.trials, runner, prefix)

    def _usual_space(self) -> dict[str, Dimension]:
        usual = parse_space(self.subject.space, self.subject.keys)
        for key in usual:
            for value in self.subject.starts(key):
                usual[key] = usual[key].including(value)
        return usual


def check_limit(max_evaluations: object) -> int | None:
    """A limit on all the evaluations of a study, or None."""
    if max_evaluations is None:
        return None
    return whole_number("max_evaluations", max_evaluations, 1, MAX_EVALUATIONS)
