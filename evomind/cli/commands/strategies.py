"""Commands about whole strategies: `optimal`, `strategy` and `verify`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from evomind.cli.options import (
    Allowed,
    Answers,
    GameName,
    Jobs,
    Json,
    Out,
    SolverText,
    Symbols,
    count_option,
)
from evomind.cli.output import print_json, print_table, progress_bar
from evomind.core.wording import counted
from evomind.games.rules import Game

if TYPE_CHECKING:
    from evomind.baselines.strategy import Strategy, Verification

app = typer.Typer()

_SEARCH_FACTS = ("criterion", "pool", "width", "proven", "lower_bound", "minmax_proven", "seconds")

Save = Annotated[
    Path | None,
    typer.Option(
        "--save",
        metavar="FILE",
        help="Write the strategy: YAML for .yml or .yaml, or else a punch card or a game list.",
    ),
]


@app.command()
def optimal(
    game_name: GameName = "4x6",
    symbols: Symbols = None,
    answers: Answers = None,
    allowed: Allowed = None,
    criterion: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="average: the least total, then the least worst case. minimum: the reverse.",
        ),
    ] = "average",
    pool: Annotated[
        str, typer.Option(metavar="NAME", help="Guess among all codes, or consistent ones only.")
    ] = "all",
    no_minmax: Annotated[
        bool, typer.Option("--no-minmax", help="Do not break ties by the minmax average.")
    ] = False,
    width: Annotated[
        int | None,
        typer.Option(
            metavar="K",
            help="Try only the K most promising guesses in each position: no proof, but larger "
            "boards.",
        ),
    ] = None,
    opener: Annotated[
        str | None, typer.Option(metavar="CODE", help="The first guess.", show_default="the best")
    ] = None,
    max_turns: Annotated[
        int | None, count_option("--max-turns", help="No secret may take more guesses.")
    ] = None,
    save: Save = None,
    force: Annotated[
        bool, typer.Option("--force", help="Start on a board that is not known to finish.")
    ] = False,
    jobs: Jobs = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Find an optimal strategy, or with --width a good one.

    Example: evomind optimal --game 4x6 --criterion minimum --save 4x6.yml
    """
    game = Game.parse(game_name, symbols, answers=answers, allowed=allowed)
    from evomind.lab.optimal import find_optimal

    if save is not None and save.parent != out:  # the search makes its own folder
        _check_save(save, game)
    with progress_bar("searching") as progress:
        result = find_optimal(
            game,
            criterion=cast(Any, criterion),
            pool=cast(Any, pool),
            minmax=not no_minmax,
            width=width,
            opener=opener,
            max_turns=max_turns,
            force=force,
            jobs=jobs,
            out=out,
            progress=progress,
        )
    if result.minmax_proven:
        remark = "proven optimal"
    else:
        remark = (
            "not minimized"
            if no_minmax or width or not game.is_plain
            else "the best found, not proven"
        )
    facts = {key: getattr(result, key) for key in _SEARCH_FACTS}
    bounds = ", with this opener" * bool(opener) + f", within {max_turns} turns" * bool(max_turns)
    title = (
        f"{f'Best strategy of width {width}' if width else 'Optimal strategy'} for {game.name}, "
        f"criterion {result.criterion}, guessing among {result.pool} codes{bounds}; "
        f"found in {result.seconds:.1f} s."
    )
    if width:
        title += f"\nIt is not proven optimal; no total below {result.lower_bound} is possible."
    _save_and_report(result.strategy, result.verification, save, title, facts, remark, as_json)


@app.command()
def strategy(
    solver: SolverText = "knuth",
    game_name: GameName = "4x6",
    symbols: Symbols = None,
    answers: Answers = None,
    allowed: Allowed = None,
    save: Save = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Work out a deterministic solver's whole strategy, and save it.

    Example: evomind strategy --solver knuth --game 4x6 --save knuth.txt
    """
    game = Game.parse(game_name, symbols, answers=answers, allowed=allowed)
    from evomind.baselines.strategy import check_strategy
    from evomind.lab.strategies import build_strategy
    from evomind.solvers import make_solver

    player = make_solver(solver)
    if save is not None:
        _check_save(save, game)
    with progress_bar("playing") as progress:
        tree = build_strategy(game, player, jobs=jobs, progress=progress)
    title = f"Strategy of {player.label} on {game.name}."
    _save_and_report(tree, check_strategy(tree), save, title, {"solver": player.label}, "", as_json)


@app.command()
def verify(
    file: Annotated[Path, typer.Argument(help="A punch card, YAML, or a list of games.")],
    game_name: Annotated[
        str | None,
        typer.Option("--game", metavar="GAME", help="The board.", show_default="from the file"),
    ] = None,
    answers: Answers = None,
    allowed: Allowed = None,
    as_json: Json = False,
) -> None:
    """Play every secret against a strategy file.

    Codes are shown as the file spells them, with colors from 0, unless --game is given.

    Example: evomind verify knuth.txt
    """
    name = game_name or ("wordle" if answers or allowed else None)
    game = None if name is None else Game.parse(name, answers=answers, allowed=allowed)
    from evomind.baselines.files.io import verify_strategy

    played = verify_strategy(file, game=game)
    if as_json:
        print_json(_as_json(played))
    elif played.valid:
        print(f"{file} is a valid strategy for {played.game.name}.")
        _print_figures(played, "")
    else:
        print(
            f"{file} is a wrong strategy for {played.game.name}: it misses "
            f"{played.secrets - played.solved:,} of {counted(played.secrets, 'secret')}.\n"
            f"The secret {played.failing_secret} fails: {played.failure}."
        )
    if not played.valid:
        raise typer.Exit(1)


def _check_save(save: Path, game: Game) -> None:
    from evomind.baselines.files.io import check_destination

    check_destination(save, game)


def _save_and_report(
    tree: "Strategy",
    played: "Verification",
    save: Path | None,
    title: str,
    facts: dict[str, object],
    remark: str,
    as_json: bool,
) -> None:
    from evomind.baselines.files.io import write_strategy

    if save is not None:
        write_strategy(tree, save)
    opener = tree.game.format_code(tree.root.guess)
    if as_json:
        print_json({**_as_json(played), **facts, "opener": opener, "file": save and str(save)})
        return
    print(f"{title} It opens with {opener}.")
    _print_figures(played, remark)
    if save is not None:
        print(f"\nSaved to {save}.")


def _as_json(played: "Verification") -> dict[str, object]:
    classes = list(map(asdict, played.classes))
    return {**vars(played), "game": played.game.name, "classes": classes}


def _print_figures(played: "Verification", remark: str) -> None:
    print(
        f"\ntotal guesses   {played.total_guesses} over {counted(played.secrets, 'secret')}"
        f"\nmean guesses    {played.mean_guesses:.5f}"
        f"\nworst case      {played.max_guesses} ({played.worst_secret})"
        f"\nminmax average  {played.minmax_average:.5f}{f' ({remark})' if remark else ''}\n"
    )
    print_table(["guesses", "secrets"], played.distribution.items(), left=())
    print()
    print_table(
        ["class", "secrets", "total", "mean"],
        (
            [group.pattern, group.secrets, group.total_guesses, f"{group.mean_guesses:.5f}"]
            for group in played.classes
        ),
    )
