"""Small games of every sort, and rules as users write them."""

from pathlib import Path

import numba
import pytest

from evomind import Game
from evomind.games.words import shipped_words

#: Words with long runs of near misses, such as BIGHT to WIGHT.
TRICKY = [word for word in shipped_words(5) if word.endswith(("IGHT", "ATCH", "OUND"))]
OTHERS = list(shipped_words(5)[::97])

_LISTS = Path(__file__).parents[3] / "shared" / "data" / "wordle"
OFFICIAL = {"answers": _LISTS / "answers.txt", "allowed": _LISTS / "allowed.txt"}
needs_official_lists = pytest.mark.skipif(not _LISTS.is_dir(), reason="Wordle's lists are not here")


def jotto(secret, guess):
    return len(set(secret) & set(guess))


@numba.njit
def higher_and_lower(secret, guess):
    return (secret > guess).sum(), 0.5 * (secret < guess).sum()


WORDLE = Game.of_words(TRICKY, OTHERS)
HARD = Game.of_words(TRICKY, OTHERS, hard=True)
JOTTO = Game.of_words(OTHERS, rule=jotto)
COMPILED = Game(3, 4, rule=higher_and_lower)
GAMES = [
    *(WORDLE, HARD, JOTTO, COMPILED),
    Game.of_words(OTHERS, lies=1),
    Game.of_words(OTHERS, rule="blacks"),
    Game(2, 3, rule=lambda secret, guess: 0),
    *map(Game.parse, ["3x3-1lie", "2x4-blacks-2lies", "2x10-norepeat-no-leading-zero", "2x30"]),
]
