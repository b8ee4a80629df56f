"""The copy of a study's trials in `study.db`, for Optuna's own tools."""

import math
import sqlite3
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import numpy as np
import optuna
from optuna.trial import FrozenTrial, TrialState

from evomind.core.errors import InputError
from evomind.lab.kind import Measure
from evomind.lab.storage.folder import STUDY_NAME
from evomind.lab.storage.store import access_error, reports_damage
from evomind.lab.studies.results import Study
from evomind.lab.studies.sampling import distributions, quietly
from evomind.lab.studies.space import SearchSpace
from evomind.lab.studies.trials import Trial, is_reliable

_NO_MEAN = 1e18  # for a winner that solved no run: finite, so that it still beats the others


class StudyCopy:
    """One study in `study.db`. The result store is the authority."""

    def __init__(self, folder: Path, name: str, space: SearchSpace, objectives: Sequence[Measure]):
        self._path, self._name, self._objectives = folder / STUDY_NAME, name, objectives
        self._distributions = distributions(space)
        with _translating_errors(self._path), ExitStack() as opened:
            if not self._path.exists():  # made aside, since a kill must not leave half a schema
                partial = folder / f".{STUDY_NAME}.partial"
                partial.unlink(missing_ok=True)
                with _storage(partial, "PRAGMA journal_mode = OFF"):
                    pass  # opening writes the schema
                partial.replace(self._path)
            self._storage = opened.enter_context(
                _storage(self._path, "PRAGMA synchronous = NORMAL")
            )
            self._study = self._open_study()
            self._copied = len(self._held())
            self._opened = opened.pop_all()

    def extend(self, trials: Sequence[Trial]) -> None:
        """Add those of the trials so far that the copy lacks."""
        with _translating_errors(self._path):
            self._study.add_trials(map(self._freeze, trials[self._copied :]))
        self._copied = max(self._copied, len(trials))

    def settle(self, study: Study) -> None:
        """Hold the trials as the study ended, unless the copy is of a longer one.

        They change in place, since the dashboard's notes hang on their ids.
        """
        wanted = [self._freeze(trial, won=trial is study.winner) for trial in study.trials]
        with _translating_errors(self._path):
            if len(held := self._held()) > len(wanted):
                return
            if self._importances_mislead(study, wanted):
                for trial, frozen in zip(study.trials, wanted, strict=True):
                    if trial is not study.winner and frozen.state == TrialState.COMPLETE:
                        frozen.state = TrialState.PRUNED
            for old, new in zip(held, wanted, strict=True):
                if (old.state, old.values) != (new.state, new.values):
                    self._replace(old._trial_id, new)
            effects = {name: e.direction for name, e in study.effects.items() if e.detectable}
            self._study.set_user_attr("effects", effects)
            self._study.set_user_attr("recommended", study.recommended)

    def close(self) -> None:
        """Let go of the file."""
        self._opened.close()

    def _open_study(self) -> optuna.Study:
        study = optuna.create_study(
            storage=self._storage,
            study_name=self._name,
            directions=["maximize" if each.maximize else "minimize" for each in self._objectives],
            load_if_exists=True,
        )
        study.set_metric_names([each.name for each in self._objectives])
        return study

    def _held(self) -> list[FrozenTrial]:
        """Without any trials that a user has added."""
        trials = self._study.get_trials(deepcopy=False)
        return [trial for trial in trials if trial.user_attrs.keys() & {"label", "refusal"}]

    def _replace(self, trial_id: int, new: FrozenTrial) -> None:
        with self._storage.engine.begin() as connection:  # Optuna changes only a running trial
            query = "UPDATE trials SET state = 'RUNNING' WHERE trial_id = ?"
            connection.exec_driver_sql(query, (trial_id,))
        for key, value in new.user_attrs.items():
            self._storage.set_trial_user_attr(trial_id, key, value)
        self._storage.set_trial_state_values(trial_id, new.state, new.values)

    def _importances_mislead(self, study: Study, trials: Sequence[FrozenTrial]) -> bool:
        """Optuna takes importances from the complete trials untested, and shows none for one."""
        if sum(dimension.size != 1 for dimension in study.space.values()) < 2:
            return False
        if any(trial.pruned for trial in study.trials):  # a few finalists say nothing
            return True
        copy = optuna.create_study(directions=self._study.directions)
        copy.add_trials(trials)
        sign = -1 if self._objectives[0].maximize else 1
        with warnings.catch_warnings(action="ignore"):
            theirs = optuna.importance.get_param_importances(
                copy, target=lambda t: sign * t.values[0]
            )
        ours = [
            (e.detectable, np.nan_to_num(e.size)) for e in map(study.effects.__getitem__, theirs)
        ]
        return ours != sorted(ours, reverse=True)

    def _freeze(self, trial: Trial, *, won: bool = False) -> FrozenTrial:
        """A trial that ranks last for its unsolved runs gets the worst value, unless it won."""
        values = []
        for value, objective in zip(trial.values, self._objectives, strict=True):
            if not math.isfinite(value) or not (won or is_reliable(trial)):
                value = (_NO_MEAN if won else math.inf) * (-1 if objective.maximize else 1)
            values.append(value)
        state = TrialState.PRUNED if trial.pruned else TrialState.COMPLETE
        details = {"label": trial.label, "unsolved": trial.unsolved, "runs": trial.runs}
        return optuna.trial.create_trial(
            state=TrialState.FAIL if trial.refusal else state,
            params=dict(trial.params),
            distributions={name: self._distributions[name] for name in trial.params},
            values=None if trial.refusal else values,
            user_attrs={"refusal": trial.refusal} if trial.refusal else details,
        )


@contextmanager
def _storage(path: Path, pragma: str) -> Iterator[optuna.storages.RDBStorage]:
    """Optuna's storage, whose connections are closed even if opening it fails."""
    with ExitStack() as connections:

        def connect() -> sqlite3.Connection:  # a URL would misread a `?` or a `%` in the path
            connection = connections.enter_context(closing(sqlite3.connect(path, timeout=60)))
            connection.execute(pragma)
            return connection

        storage = optuna.storages.RDBStorage("sqlite://", engine_kwargs={"creator": connect})
        try:
            yield storage
        finally:
            storage.remove_session()
            storage.engine.dispose()


@contextmanager
def _translating_errors(path: Path) -> Iterator[None]:
    """Optuna and SQLAlchemy both wrap what SQLite raises."""
    try:
        with quietly():
            yield
    except Exception as error:
        cause: BaseException | None = error
        while cause and not isinstance(cause, sqlite3.Error):
            cause = cause.__cause__
        if cause is None:
            raise
        if not reports_damage(cause):
            raise access_error(path, cause) or OSError(f"cannot use {path}: {cause}") from None
        raise InputError(
            f"{path} is damaged ({cause}) and was left as it is; it is only a copy, so delete it "
            "and the same command writes it again"
        ) from None
