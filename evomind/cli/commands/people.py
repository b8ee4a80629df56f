"""Commands for a person at the board: `hint`, `assist` and `play`."""

import string
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from evomind.cli.dialogues.prompt import conversation
from evomind.cli.options import Allowed, Answers, GameName, Json, Seed, Symbols, count_option
from evomind.cli.output import print_json
from evomind.cli.views.hint import describe_hint, hint_json
from evomind.core.errors import InputError, whole_number
from evomind.games.rules import Game

app = typer.Typer()

Turns = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="GUESS=FEEDBACK",
        help="The turns so far: 1122=1,0 or 1122=BW or 0123=1A2B, and so on. "
        "Where only blacks are told, 1122=1. In Wordle, salet=..y.g.",
        show_default=False,
    ),
]
HistoryFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Earlier turns: one a line, or a table with a header."),
]
OptionalSolver = Annotated[
    str | None,
    typer.Option(
        "--solver",
        metavar="SOLVER",
        help="NAME[:KEY=VALUE,...], or your own as MODULE:CLASS; see `evomind solvers`.",
        show_default="the strongest that suits the board",
    ),
]


@app.command()
def hint(
    turns: Turns = None,
    history: HistoryFile = None,
    solver: OptionalSolver = None,
    game_name: GameName = "4x6",
    symbols: Symbols = None,
    answers: Answers = None,
    allowed: Allowed = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Suggest your next guess, and count the codes that remain.

    If the turns contradict each other, the exit status is 1 and the likely typos are named.

    Example: evomind hint 1122=1,0 1344=0,1
    """
    game = Game.parse(game_name, symbols, answers=answers, allowed=allowed)
    import evomind.advice.hints

    advice = evomind.advice.hints.hint(
        game, _rejoin(game, turns or ()), history=history, solver=solver, seed=seed
    )
    if as_json:
        print_json(hint_json(game, advice))
    if not (as_json and advice.guess):
        print(describe_hint(game, advice), file=sys.stderr if as_json else sys.stdout)
    if advice.status == "contradiction":
        raise typer.Exit(1)


@app.command()
def assist(
    turns: Turns = None,
    history: HistoryFile = None,
    solver: OptionalSolver = None,
    game_name: GameName = "4x6",
    symbols: Symbols = None,
    answers: Answers = None,
    allowed: Allowed = None,
    seed: Seed = 0,
) -> None:
    """Get a hint for each turn of a game that you play elsewhere.

    Example: evomind assist --game bulls-and-cows
    """
    game = Game.parse(game_name, symbols, answers=answers, allowed=allowed)
    from evomind.advice.hints import choose_solver, gather_turns
    from evomind.cli.dialogues.assist import Assistant
    from evomind.core.randomness import check_seed

    written = gather_turns(game, _rejoin(game, turns or ()), history)
    adviser = choose_solver(game, solver)
    adviser.warn(game)
    assistant = Assistant(game, written, adviser, check_seed(seed))
    with conversation():
        assistant.run()
    if assistant.contradicted:
        raise typer.Exit(1)


@app.command()
def play(
    game_name: GameName = "4x6",
    symbols: Symbols = None,
    answers: Answers = None,
    allowed: Allowed = None,
    letters: Annotated[bool, typer.Option("--letters", help="Play with A, B, C, ...")] = False,
    names: Annotated[
        bool, typer.Option("--names", help="Play with red, green, blue, ...; initials will do.")
    ] = False,
    max_turns: Annotated[
        int | None,
        count_option(
            "--max-turns",
            help="How many guesses you get.",
            show_default="10; 6 in Wordle; more in harder games",
        ),
    ] = None,
    secret: Annotated[
        str | None, typer.Option(metavar="CODE", help="The code to break.", show_default="random")
    ] = None,
    solver: OptionalSolver = None,
    seed: Annotated[
        int | None,
        count_option(help="The same seed gives the same code.", show_default="random"),
    ] = None,
    color: Annotated[
        bool | None,
        typer.Option("--color/--no-color", help="Colored pegs.", show_default="on a terminal"),
    ] = None,
) -> None:
    """Break a code yourself, with hints and a review at the end.

    Example: evomind play --names
    """
    if letters + names + (symbols is not None) > 1:
        raise InputError("give only one of --letters, --names and --symbols")
    game = Game.parse(game_name, symbols, answers=answers, allowed=allowed)
    if letters or names:
        game = Game.parse(game_name, _names_of_colors(game, letters))
    import secrets

    from evomind.advice.hints import choose_solver
    from evomind.advice.turns import MAX_TURNS
    from evomind.cli.dialogues.play import Codemaker
    from evomind.core.randomness import MAX_SEED, check_seed
    from evomind.games.drawing import draw_secret

    if max_turns is None:
        max_turns = min(_usual_turns(game), MAX_TURNS)
    max_turns = whole_number("max_turns", max_turns, 1, MAX_TURNS)
    seed = secrets.randbelow(MAX_SEED) if seed is None else check_seed(seed)
    code = draw_secret(game, seed) if secret is None else game.parse_secret(secret)
    adviser = choose_solver(game, solver)
    adviser.warn(game)
    codemaker = Codemaker(game, code, max_turns, adviser, seed, color)
    with conversation():
        codemaker.run()


def _names_of_colors(game: Game, letters: bool) -> list[str]:
    from evomind.cli.views.pegs import PALETTE

    if game.colors > len(PALETTE):
        raise InputError(f"--letters and --names go up to {len(PALETTE)} colors")
    return list(string.ascii_uppercase if letters else PALETTE)[: game.colors]


def _usual_turns(game: Game) -> int:
    if game.name.startswith("wordle"):
        return 6 + 3 * game.lies
    if game.packed and game.whites:
        return 10 + 2 * game.lies
    return max(10, game.pegs * game.colors // 2) + 2 * game.lies


def _rejoin(game: Game, arguments: Iterable[str]) -> list[str]:
    """Put together what the shell split, as in an unquoted `1122=1 black 2 white`."""
    turns: list[str] = []
    for argument in arguments:
        is_guess = turns and not game.counts_pegs and turns[-1].isalnum()  # as in `salet ..y.g`
        if (is_guess or (turns and "=" in turns[-1])) and not any(
            mark in argument for mark in "=:>"
        ):
            turns[-1] += f" {argument}"
        else:
            turns.append(argument)
    return turns
