"""The task of one solver playing games on one board."""

import functools
import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from evomind.baselines.tree import DecisionTree, TreeSolver
from evomind.core.arrays import Floats, Integers
from evomind.core.randomness import Purpose, solver_rng
from evomind.games.protocol import Solver
from evomind.games.referee import GameRecord, check_max_turns, play_game
from evomind.games.rules import Game
from evomind.lab.columns import Columns, join_curves
from evomind.lab.kinds.game.kind import ADJUSTED_GUESSES, FIRST_HIT, without_luck
from evomind.lab.kinds.game.secrets import Secrets
from evomind.lab.kinds.game.spelling import one_word, spell
from evomind.lab.kinds.game.traces import trace_columns
from evomind.lab.task import Chunk, SolverTask, Task

_MAX_REMEMBERED_SECRETS = 100_000


@dataclass(frozen=True)
class GameTask(SolverTask):
    """Gives the measures of `GameKind`, `secret`, `solved`, `moves`, and with lies `feedback`."""

    kind = "game"

    game: Game
    solver: Solver
    secrets: Secrets = field(default_factory=Secrets)
    max_turns: int | None = None
    adjust: bool = False  #: whether to work out `adjusted_guesses`, where that is possible

    def __post_init__(self) -> None:
        vars(self).update(max_turns=check_max_turns(self.max_turns))  # the dataclass is frozen
        self.solver.check(self.game)

    @property
    def identity(self) -> Mapping[str, Any]:
        return {
            "game": self.game.name,
            "symbols": list(self.game.symbols),
            # Only a plain game is rebuilt from its name when a folder is read.
            **({} if self.game.is_plain else {"size": self.game.size, **self.game.digests}),
            "secrets": self.secrets.identity,
            "max_turns": self.max_turns,
            "solver": self.solver.identity(self.game),
        }

    @property
    def adjustment(self) -> str | None:
        return self.declared.luck.estimate if self.adjust else None

    @property
    def unrepeatable(self) -> str | None:
        nameless = None if self.game.has_name else f"no import path names the game {self.game.name}"
        return self.solver.unrepeatable or nameless

    def shortened(self, evaluations: int) -> Task:
        """The opener, and the first guess that takes a search."""
        return replace(self, max_turns=2)

    @property
    def census(self) -> int | None:
        is_fixed = self.solver.deterministic and not self.game.lies
        return self.game.size if is_fixed and self.secrets.source == "all" else None

    @property
    def kernels(self) -> Hashable:
        return type(self.solver)

    def on_threads(self, jobs: int) -> Task | None:
        if not (isinstance(self.solver, TreeSolver) and self.game.is_plain):
            return None
        return _TreeTask(self.game, self.solver, self.secrets, self.max_turns, self.adjust, jobs)

    def run(self, seed: int, purpose: Purpose, indices: Integers, trace: int) -> Chunk:
        secrets = self.secrets.pick(self.game, seed, purpose, indices)
        records = [
            play_game(
                self.game,
                self.solver,
                tuple(secret),
                solver_rng(seed, purpose, run),
                max_turns=self.max_turns,
                trace=run < trace,
            )
            for run, secret in zip(indices.tolist(), secrets.tolist(), strict=True)
        ]
        results = (chunk := as_chunk(indices, records)).results
        if self.game.lies:
            results = {**results, "feedback": np.array(list(map(_feedback, records)), object)}
        results = {**results, "compiled": np.full(len(records), self._is_compiled)}
        if not self.game.is_plain and self.declared.luck.estimate and self.census is None:
            told = [[turn.feedback for turn in record.turns] for record in records]
            results = {**results, **without_luck(self.game, results, told)}  # now or never
        elif self._works_out_luck:
            results = {**results, **self.declared.luck.adjust(results)}
        return Chunk(results, chunk.traces)

    @property
    def _is_compiled(self) -> bool:
        is_ours = type(self.solver).__module__.startswith("evomind.")
        return bool(getattr(self.solver, "is_compiled", is_ours)) and self.game.rule.is_compiled

    @property
    def _works_out_luck(self) -> bool:
        """Over every secret, a deterministic solver's luck is known to cancel."""
        return self.adjustment is not None and self.census is None


@dataclass(frozen=True)
class _TreeTask(GameTask):
    """Plays a chunk's games all at once, on one decision tree that lasts the whole run."""

    solver: TreeSolver
    jobs: int = 1

    @functools.cached_property
    def _tree(self) -> DecisionTree:
        return self.solver.tree(self.game)

    def run(self, seed: int, purpose: Purpose, indices: Integers, trace: int) -> Chunk:
        secrets = self.secrets.pick(self.game, seed, purpose, indices)
        played = self._tree.play(secrets, jobs=self.jobs)
        guesses = np.minimum(played.guesses, self.max_turns or played.guesses)
        in_game = np.arange(played.moves.shape[1]) < guesses[:, None]
        results = {
            "secret": spell(self.game, secrets[:, None], np.ones_like(guesses)),
            "solved": guesses == played.guesses,
            "guesses": guesses,
            "evaluations": np.zeros_like(guesses),
            "choice_scorings": (played.choice_scorings * in_game).sum(axis=1),
            "seconds": played.seconds,
            "moves": spell(self.game, played.moves, guesses),
            FIRST_HIT.name: np.full(len(guesses), np.nan),
            "compiled": np.ones(len(guesses), bool),
        }
        if self._works_out_luck:
            results[ADJUSTED_GUESSES] = self._adjusted_guesses(results)
        return Chunk(results)

    def _adjusted_guesses(self, results: Columns) -> Floats:
        """A tree plays a secret the same way every time, and small boards repeat their secrets."""
        known, secrets = self._adjusted_by_secret, results["secret"].tolist()
        if len(known) > _MAX_REMEMBERED_SECRETS:
            known.clear()
        new = {secret: row for row, secret in enumerate(secrets) if secret not in known}
        if new:
            games = {name: column[list(new.values())] for name, column in results.items()}
            adjusted = self.declared.luck.adjust(games)[ADJUSTED_GUESSES]
            known.update(zip(new, adjusted.tolist(), strict=True))
        return np.array([known[secret] for secret in secrets])

    @functools.cached_property
    def _adjusted_by_secret(self) -> dict[str, float]:
        return {}


def as_chunk(indices: Integers, records: Sequence[GameRecord]) -> Chunk:
    """The games of some runs, and the curves of those that were traced."""
    runs = zip(indices.tolist(), records, strict=True)
    curves = {run: trace_columns(record) for run, record in runs if record.trace}
    return Chunk(_results(records), join_curves(curves))


def _results(records: Sequence[GameRecord]) -> Columns:
    secrets = [one_word(record.secret) for record in records]
    moves = [" ".join(one_word(turn.guess) for turn in record.turns) for record in records]
    numbers = ("solved", "guesses", "evaluations", "choice_scorings", "seconds")
    return {
        "secret": np.array(secrets, object),
        **{name: np.array([getattr(record, name) for record in records]) for name in numbers},
        "moves": np.array(moves, object),
        FIRST_HIT.name: np.array([_mean_first_hit(record) for record in records]),
    }


def _feedback(record: GameRecord) -> str:
    """What was told, as `1,0 0,2`."""
    return " ".join(",".join(map(str, np.ravel(turn.feedback))) for turn in record.turns)


def _mean_first_hit(record: GameRecord) -> float:
    hits = record.first_hits
    return sum(hits) / len(hits) if hits else math.nan
