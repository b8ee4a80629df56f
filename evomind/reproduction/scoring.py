"""The scoring examples of the Mastermind exercise in Coursera's Kotlin course."""

from evomind.games.referee import score
from evomind.games.rules import Feedback, Game
from evomind.reproduction.figures import ExactFigure

_GAME = Game(4, 6, symbols="ABCDEF")


def _example(secret: str, guess: str, black: int, white: int) -> ExactFigure:
    return ExactFigure(
        f"secret {secret}, guess {guess}",
        "Coursera Kotlin",
        published=_GAME.format_feedback(Feedback(black, white)),
        measure=lambda _: _GAME.format_feedback(score(_GAME, secret, guess)),
    )


FIGURES = [
    _example("ABCD", "ABCD", 4, 0),
    _example("ABCD", "CDBA", 0, 4),
    _example("ABCD", "ABDC", 2, 2),
    _example("AABC", "ADFE", 1, 0),
    _example("AABC", "ADFA", 1, 1),
    _example("AABC", "DFAA", 0, 2),
    _example("AABC", "DEFA", 0, 1),
]
