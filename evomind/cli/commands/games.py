"""Commands about one game: `score` and `solve`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from evomind.cli.options import (
    Allowed,
    Answers,
    GameName,
    Json,
    MaxTurns,
    Seed,
    SolverText,
    Symbols,
)
from evomind.cli.output import print_json, print_sentences, print_table, record_json
from evomind.cli.views.hint import feedback_json
from evomind.core.errors import InputError
from evomind.core.wording import counted
from evomind.games.rules import Game

if TYPE_CHECKING:
    from evomind.games.referee import GameRecord

app = typer.Typer()


@app.command()
def score(
    secret: Annotated[str, typer.Argument(help="The hidden code.")],
    guess: Annotated[str, typer.Argument(help="The code to score against it.")],
    game_name: GameName = "4x6",
    symbols: Symbols = None,
    answers: Answers = None,
    allowed: Allowed = None,
    as_json: Json = False,
) -> None:
    """Score a guess against a secret.

    Example: evomind score --game bulls-and-cows 0123 1325
    """
    game = Game.parse(game_name, symbols, answers=answers, allowed=allowed)
    from evomind.games import referee

    feedback = referee.score(game, secret, guess)
    if as_json:
        told = feedback_json(game, feedback)
        print_json(told if isinstance(told, dict) else {"feedback": told})
    else:
        print(game.format_feedback(feedback))


@app.command()
def solve(
    context: typer.Context,
    secret: Annotated[
        str | None, typer.Option(metavar="CODE", help="The code to break.", show_default="random")
    ] = None,
    solver: SolverText = "ga",
    game_name: GameName = "4x6",
    problem: Annotated[
        str | None,
        typer.Option(
            "--problem", metavar="PROBLEM", help="Make one run on this in place of a game."
        ),
    ] = None,
    symbols: Symbols = None,
    answers: Answers = None,
    allowed: Allowed = None,
    seed: Seed = 0,
    max_turns: MaxTurns = None,
    trace: Annotated[
        bool, typer.Option("--trace", help="Show each turn's search, generation by generation.")
    ] = False,
    replay: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the populations as a .html page or a .gif."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Watch a solver break one code, or make one run on a problem.

    Example: evomind solve --game 5x8 --secret 12345 --solver ga:population=300
    """
    if problem is not None:
        has_game = getattr(context.get_parameter_source("game_name"), "name", "") != "DEFAULT"
        for_games: dict[str, object] = {
            "game": has_game,
            "secret": secret,
            "max-turns": max_turns,
        }
        for_games |= {"trace": trace, "symbols": symbols, "answers": answers, "allowed": allowed}
        if name := next(filter(for_games.get, for_games), None):
            raise InputError(f"--{name} applies to games, not to a problem; leave it out")
        return _run_once(problem, solver, seed, replay, as_json)
    game = Game.parse(game_name, symbols, answers=answers, allowed=allowed)
    import evomind.solvers
    from evomind.algorithms.evolution import interpreted

    if replay:
        record = _record(replay, game, solver, secret=secret, seed=seed, max_turns=max_turns)
    else:
        with interpreted():
            record = evomind.solvers.solve(
                game, solver, secret=secret, seed=seed, max_turns=max_turns, trace=trace
            )
    if trace:
        from evomind.cli.views.trace import print_trace, trace_json
    if as_json:
        return print_json(record_json(record) | ({"trace": trace_json(record)} if trace else {}))
    print_sentences([_outcome(record, max_turns or game.turn_limit)])
    print()
    _print_turns(game, record)
    if trace:
        print_trace(record)
    return None


def _outcome(record: "GameRecord", turn_limit: int) -> str:
    guesses = counted(record.guesses, "guess", "guesses")
    if not record.solved:
        reason = "the turns ran out" if record.guesses == turn_limit else "the solver gave up"
        return f"Unsolved after {guesses}: {reason}. The secret was {record.secret}."
    cost = f" and {record.evaluations:,} evaluations (codes tried against the feedback so far)"
    return f"Solved {record.secret} in {guesses}{cost * bool(record.evaluations)}."


def _run_once(text: str, solver: str, seed: int, replay: Path | None, as_json: bool) -> None:
    from evomind.cli.views.experiment import print_benchmark
    from evomind.lab.benchmark import benchmark
    from evomind.solvers import make_problem

    problem = make_problem(text)
    if replay:
        run = _record(replay, problem, solver, seed=seed)
    else:
        run = benchmark(problem, solver, runs=1, seed=seed, trace=0, jobs=1)
    print_benchmark(run, as_json=as_json)


def _record(path: Path, subject: Any, solver: str, **options: Any) -> Any:
    from evomind.reporting.replay.replay import check_replay_path, replay

    check_replay_path(path)
    recording = replay(subject, solver, **options)
    print(f"Wrote the replay to {recording.save(path)}.", file=sys.stderr)
    return recording.outcome


def _print_turns(game: Game, record: "GameRecord") -> None:
    names = [f"{word}s" for word in game.words] if game.counts_pegs else ["feedback"]
    rows = (
        [
            *(number, turn.guess),
            *(turn.feedback if game.counts_pegs else [game.format_feedback(turn.feedback)]),
            f"{turn.evaluations:,}",
            *["lie" * turn.lie] * bool(game.lies),
        ]
        for number, turn in enumerate(record.turns, 1)
    )
    print_table(["turn", "guess", *names, "evaluations", *[""] * bool(game.lies)], rows, left=[1])
