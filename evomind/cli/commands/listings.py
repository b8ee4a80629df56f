"""Commands that say what there is: `solvers` and `problems`."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Annotated, Any

import typer

from evomind.cli.options import Json, read_subjects
from evomind.cli.output import print_json, print_paragraph, print_table
from evomind.core.errors import InputError
from evomind.games.rules import Game

if TYPE_CHECKING:
    from evomind.core.settings import Settings
    from evomind.games.protocol import Solver
    from evomind.problems.problem import Problem

app = typer.Typer()


@app.command()
def solvers(
    solver: Annotated[
        str | None, typer.Argument(help="Show only this one, which may be an import path.")
    ] = None,
    game_name: Annotated[
        str | None, typer.Option("--game", help="The game of the defaults.", show_default="4x6")
    ] = None,
    problem: Annotated[
        str | None, typer.Option(help="In place of a game: the solvers that fit this problem.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List the solvers with every key, default and range.

    Example: evomind solvers annealing --game 5x8
    """
    arena = read_subjects([game_name] if game_name else [], [problem] if problem else [], None)[0]
    from evomind.codebreaker.algorithm import SHARED_KEYS, Algorithm
    from evomind.lab.arenas import name_of
    from evomind.solvers import list_solvers, make_solver

    classes, subject = list_solvers(), name_of(arena)
    if solver and (problem or solver not in classes):
        chosen = make_solver(solver)
        listing = [_describe_solver(chosen.label, chosen, arena)]
    else:
        listing = []
        for name in [solver] if solver else classes:
            try:
                listing.append(_describe_solver(name, classes[name](), arena))
            except InputError:  # it has a required key, or does not fit
                listing += [] if problem else [_describe(name, classes[name], {})]
    if as_json:
        print_json({"problem" if problem else "game": subject, "solvers": listing})
        return
    for entry in listing:
        name, on = entry["name"], entry.get("on", subject)
        shares = not (solver or problem) and name != "ga" and issubclass(classes[name], Algorithm)
        _print_entry(entry, SHARED_KEYS if shares else ())
        if on != subject:
            print_paragraph(f"It plays no game, so these are its defaults on {on}.")
            print()
        elif shares:
            print_paragraph(f"It also has the keys of a turn; see `evomind solvers {name}`.")
            print()
    if not solver or on == subject:
        print_paragraph(f"Defaults are those on {subject}; auto means that it works it out.")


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


def _describe_solver(name: str, solver: "Solver", arena: "Game | Problem") -> dict[str, Any]:
    """On a problem, only the keys that apply. An algorithm for numbers is shown on the sphere."""
    from evomind.codebreaker.algorithm import Algorithm
    from evomind.solvers import make_problem

    if isinstance(arena, Game):
        try:
            if isinstance(solver, Algorithm):
                solver.check(Game.parse("4x6"))
        except InputError:
            arena = make_problem("sphere")
        else:
            return _describe(name, type(solver), solver.resolve(arena))
    solver.check_problem(arena)
    values = {"start_from": None} | solver.resolve_problem(arena)
    entry = _describe(name, type(solver), values)
    return entry | {"keys": [k for k in entry["keys"] if k["key"] in values], "on": arena.label}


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
