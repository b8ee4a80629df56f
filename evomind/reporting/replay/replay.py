"""Recording one game or run, and what the recording holds."""

import html
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from evomind.algorithms.evolution import interpreted
from evomind.algorithms.generational import Generational
from evomind.codebreaker.algorithm import Algorithm
from evomind.core.arrays import Floats, Genes
from evomind.core.errors import InputError, quote
from evomind.core.saving import save_file
from evomind.core.textfile import PathLike
from evomind.core.wording import counted
from evomind.engine.driver import watching
from evomind.games.protocol import Solver
from evomind.games.referee import GameRecord
from evomind.games.rules import Game, as_game
from evomind.lab.benchmark import benchmark
from evomind.operators.replacement import Elitism
from evomind.problems.baseball.algorithm import PublishedGA
from evomind.problems.problem import Problem
from evomind.reporting.replay.animation import as_gif
from evomind.reporting.replay.page import as_page
from evomind.reporting.replay.recording import Recorder, Scene
from evomind.solvers import is_problem, make_problem, make_solver, solve

_WRITERS: dict[str, Callable[[Scene], str | bytes]] = {
    ".html": as_page,
    ".htm": as_page,
    ".gif": as_gif,
}


@dataclass(frozen=True)
class Replay:
    """One game or run with its populations. A notebook shows it as a player.

    Attributes:
        outcome: The `GameRecord` of a game, or the `Benchmark` of the one run on a problem.
    """

    outcome: Any
    _scene: Scene = field(repr=False)

    def save(self, path: PathLike) -> Path:
        """Write a self-contained page if `path` ends in `.html`, or an animation if in `.gif`."""
        return save_file(
            path := check_replay_path(path), _WRITERS[path.suffix.lower()](self._scene)
        )

    def _repr_html_(self) -> str:
        page = html.escape(as_page(self._scene))
        style = "width: 100%; height: 760px; border: 0"
        frame = f'<iframe title="replay" sandbox="allow-scripts" style="{style}"'
        return f'{frame} srcdoc="{page}"></iframe>'


def check_replay_path(path: PathLike) -> Path:
    """Refuse a file that a replay cannot be written as."""
    if (path := Path(path)).suffix.lower() not in _WRITERS:
        raise InputError(f"a replay is a .html or a .gif file, not {quote(path.name)}")
    return path


def replay(
    game: Game | Problem | str,
    solver: Solver | str = "ga",
    *,
    secret: str | Iterable[int] | None = None,
    seed: int = 0,
    max_turns: int | None = None,
) -> Replay:
    """Play one game, or make one run on a problem, and keep its populations.

    Args:
        game: A game or a problem.
        solver: A `Solver` or its text. One that evolves nothing shows only the board.
        secret: In a game, the code to break.
        seed: The result is that of `solve`, or of a benchmark's first run, with this seed.
        max_turns: A game that takes more guesses is unsolved.

    Returns:
        The recording, thinned to a few megabytes.

    Example:
        >>> evomind.replay("4x6", secret="6514").outcome.solved
        True
    """
    solver = make_solver(solver)
    if is_problem(game):
        if secret is not None or max_turns is not None:
            raise InputError("a secret and max_turns apply to games, not to a problem")
        return _replay_run(make_problem(game), solver, seed)  # type: ignore[arg-type]
    game, recorder = as_game(game), Recorder()  # type: ignore[arg-type]
    if isinstance(solver, Algorithm):
        recorder.has_elites = _has_elites(solver.on_game(game).chosen.algorithm)
    with watching(recorder), interpreted():
        record = solve(game, solver, secret=secret, seed=seed, max_turns=max_turns, trace=True)
    recorder.thin()
    guesses = counted(record.guesses, "guess", "guesses")
    scene = Scene(
        title=f"{solver.label} plays {game.name}",
        ending=f"Solved in {guesses}" if record.solved else f"Unsolved after {guesses}",
        measure="distance",
        frames=recorder.frames,
        symbols=game.symbols,
        turns=_turns(game, record, recorder.candidates),
    )
    return Replay(record, scene)


def _replay_run(problem: Problem, solver: Solver, seed: int) -> Replay:
    towns, maximize = _towns(problem), problem.maximize is True
    recorder = Recorder(maximize, keeps_tours=len(towns) > 0)
    if isinstance(solver, Algorithm):
        recorder.has_elites = _has_elites(solver.on_problem(problem).algorithm)
    with watching(recorder):
        outcome = benchmark(problem, solver, runs=1, seed=seed, trace=1, jobs=1)
    recorder.thin()
    spent = counted(recorder.frames[-1].evaluations, "evaluation")
    is_narrow = problem.space.dtype == np.uint8
    scene = Scene(
        title=f"{solver.label} on {problem.label}",
        ending=f"Solved in {spent}" if outcome[0].solved else f"Ended after {spent}",
        measure="fitness",
        frames=recorder.frames,
        symbols=tuple(map(str, range(problem.space.values))) if is_narrow else (),
        maximize=maximize,
        towns=towns,
    )
    return Replay(outcome, scene)


def _has_elites(algorithm: Any) -> bool:
    is_elitist = type(algorithm) is Generational and isinstance(algorithm.replace, Elitism)
    return is_elitist or isinstance(algorithm, PublishedGA)


def _towns(problem: Problem) -> Floats:
    """The places of a tour's towns, if it has any."""
    towns = getattr(getattr(problem, "family", None), "towns", None)
    if towns is None or towns.distance == "EXPLICIT":
        return np.empty((0, 2))
    return np.asarray(towns.numbers[:, 1::-1] if towns.distance == "GEO" else towns.numbers[:, :2])


def _turns(game: Game, record: GameRecord, candidates: Mapping[int, Genes]) -> Sequence[Any]:
    return [
        {
            "guess": list(game.parse_code(turn.guess)),
            "feedback": game.format_feedback(turn.feedback) + " (a lie)" * turn.lie,
            "candidates": [game.format_code(code) for code in candidates.get(number, ())],
        }
        for number, turn in enumerate(record.turns, 1)
    ]
