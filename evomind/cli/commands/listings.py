"""Commands that say what there is: `solvers` and `problems`."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Annotated, Any

import typer

from evomind.cli.options import GameName, Json
from evomind.cli.output import print_json, print_paragraph, print_table
from evomind.core.errors import InputError
from evomind.games.rules import Game

if TYPE_CHECKING:
    from evomind.core.settings import Settings
    from evomind.games.protocol import Solver

app = typer.Typer()


@app.command()
def solvers(
    solver: Annotated[
        str | None, typer.Argument(help="Show only this one, which may be an import path.")
    ] = None,
    game_name: GameName = "4x6",
    as_json: Json = False,
) -> None:
    """List the solvers with every key, default and range.

    Defaults that follow from the board are shown for --game.

    Example: evomind solvers annealing --game 5x8
    """
    game = Game.parse(game_name)
    from evomind.codebreaker.algorithm import SHARED_KEYS, Algorithm
    from evomind.solvers import list_solvers, make_solver

    classes = list_solvers()
    if solver is None or solver in classes:
        classes = {name: classes[name] for name in classes if solver in (None, name)}
        listing = [_describe(name, kind, _defaults(kind, game)) for name, kind in classes.items()]
    else:
        chosen = make_solver(solver)
        listing = [_describe(chosen.label, type(chosen), chosen.resolve(game))]
    if as_json:
        print_json({"game": game.name, "solvers": listing})
        return
    for entry in listing:
        name = entry["name"]
        shares = solver is None and name != "ga" and issubclass(classes[name], Algorithm)
        _print_entry(entry, SHARED_KEYS if shares else ())
        if shares:
            print_paragraph(f"It also has the keys of a turn; see `evomind solvers {name}`.")
            print()
    print_paragraph(f"Defaults are those on {game.name}; auto means that the solver works it out.")


@app.command()
def problems(as_json: Json = False) -> None:
    """List the built-in problems with every key, default and range.

    Example: evomind problems
    """
    from evomind.solvers import list_problems

    listing = [_describe(name, keys, {}) for name, keys in list_problems().items()]
    if as_json:
        print_json({"problems": listing})
        return
    for entry in listing:
        _print_entry(entry)


def _defaults(solver: "type[Solver]", game: Game) -> Mapping[str, Any]:
    try:
        return solver().resolve(game)
    except InputError:  # it has a required key, or cannot play this board
        return {}


def _describe(name: str, kind: "type[Settings]", defaults: Mapping[str, Any]) -> dict[str, Any]:
    keys = [
        {
            "key": key.name,
            "default": defaults.get(key.name, key.default),
            "range": key.range,
            "meaning": key.description,
        }
        for key in kind.describe().values()
    ]
    return {"name": name, "summary": (kind.__doc__ or "").partition("\n")[0], "keys": keys}


def _print_entry(entry: Mapping[str, Any], hidden: Collection[str] = ()) -> None:
    print_paragraph(f"{entry['name']}: {entry['summary']}")
    print()
    if keys := [key for key in entry["keys"] if key["key"] not in hidden]:
        print_table(list(keys[0]), ([*map(_cell, key.values())] for key in keys), left=range(4))


def _cell(value: object) -> str:
    if value is None:
        return "auto"
    if isinstance(value, float):
        return str(round(value, 6))
    return str(value).lower() if isinstance(value, bool) else str(value)
