"""Wordle's totals on the original game's lists, which the user brings."""

from functools import partial

from evomind.baselines.strategy import check_strategy
from evomind.core.errors import InputError
from evomind.games.rules import Game
from evomind.lab.optimal import find_optimal
from evomind.lab.strategies import build_strategy
from evomind.reproduction.figures import Context, ExactFigure

_SIZES = 2315, 12_972
#: By rule: its own opener, the total with that, and the total with SALET.
_ONE_STEP = {
    "knuth": ("ARISE", 8272, 8158),
    "most-parts": ("TRACE", 7949, 7937),
    "expected-size": ("ROATE", 8059, 7979),
    "entropy": ("SOARE", 8020, 7946),
}


def original_game(context: Context, name: str = "wordle") -> Game:
    """The game on the user's lists, if those can be the original ones."""
    sizes = 0, 0
    if context.answers and context.allowed:
        game = Game.parse(name, answers=context.answers, allowed=context.allowed)
        if (sizes := (game.size, game.guess_count)) == _SIZES:
            return game
    given = ", not {:,} and {:,}".format(*sizes) if any(sizes) else ""
    raise InputError(
        "the figures of wordle need --answers FILE and --allowed FILE, with the original game's "
        f"{_SIZES[0]:,} answers and {_SIZES[1]:,} allowed words{given}"
    )


def _one_step(solver: str, context: Context) -> str:
    game = context.once(original_game)
    strategy = build_strategy(game, solver)
    return f"{game.format_code(strategy.root.guess)} {check_strategy(strategy).total_guesses}"


def _optimal(name: str, context: Context) -> int:
    game = original_game(context, name)
    found = find_optimal(game, opener="salet", max_turns=6, force=True, jobs=context.jobs)
    return found.total_guesses


FIGURES = [
    *(
        ExactFigure(
            f"{name} from SALET within six guesses: optimal total",
            "Alex Selby, alex1770/wordle",
            published=total,
            measure=partial(_optimal, name),
        )
        for name, total in (("wordle", 7920), ("wordle-hard", 8122))
    ),
    *(
        ExactFigure(
            f"{solver}: opener and total",
            "an independent computation",
            published=published,
            measure=partial(_one_step, solver),
        )
        for rule, (opener, own, salet) in _ONE_STEP.items()
        for solver, published in (
            (rule, f"{opener} {own}"),
            (f"{rule}:opener=salet", f"SALET {salet}"),
        )
    ),
]
