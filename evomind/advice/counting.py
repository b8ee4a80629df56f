"""The codes that fit some turns of any game: by the exact search, or by listing the secrets."""

import itertools
import math

import numpy as np

from evomind.advice.census import Census, take_census
from evomind.advice.marks import is_win
from evomind.baselines.board import listed as list_board
from evomind.core.arrays import Genes
from evomind.games.lies import Belief
from evomind.games.protocol import History
from evomind.games.rules import Code, Game

_MOST_LISTED = 2**20


def is_listed(game: Game) -> bool:
    """Whether the codes that fit are found by going through all the secrets."""
    return not game.is_plain and game.size <= _MOST_LISTED


def find_fitting(
    game: Game, history: History, budget: int, *, listed: int = 1, counting: bool = False
) -> Census:
    """As `take_census`, in any game. Where no exact method reaches, it finds nothing."""
    if game.is_plain:
        return take_census(game, history, budget, listed=listed, counting=counting)
    if wins := {guess for guess, answer in history if is_win(game, guess, answer)}:
        misses = [turn for turn in history if not is_win(game, *turn)]
        codes = _fitting(game, list(wins), misses) if len(wins) == 1 else ()
        return Census(len(codes), codes, 0)
    if is_listed(game):
        found = list_board(game, "lex").belief(history).codes
        return Census(len(found), as_codes(found[:listed]), 0)
    return _with_lies(game, history, budget, listed) if game.packed else Census(None, (), 0)


def as_codes(genes: Genes) -> tuple[Code, ...]:
    """The rows of a matrix."""
    return tuple(map(tuple, genes.tolist()))


def _fitting(game: Game, codes: list[Code], history: History) -> tuple[Code, ...]:
    genes = np.array(codes, np.uint8).reshape(-1, game.pegs)
    return as_codes(Belief.of(game, genes, history).codes)


def _with_lies(game: Game, history: History, budget: int, listed: int) -> Census:
    """Inclusion and exclusion over the sets of turns that may be lies."""
    turns, lies = len(history), min(game.lies, len(history))
    played = {guess for guess, _ in history}
    # No lie denies a win, so a guess that was played is out, however well it fits.
    count = -sum(
        sum(game.rule.score(code, guess) != told for guess, told in history) <= lies
        for code in played
    )
    codes, work, is_exact = set[Code](), 0, True
    for size in range(lies, -1, -1):
        sign = (-1) ** (lies - size)
        weight = 1 if size == lies else sign * math.comb(turns - size - 1, lies - size)
        share = budget // math.comb(turns, size)
        for kept in itertools.combinations(history, turns - size) if weight else ():
            if work >= budget or not (is_exact or size == lies):
                return Census(None, tuple(sorted(codes))[:listed], work)
            wanted = listed + len(played) if len(codes) < listed else 0
            census = take_census(game, kept, share, listed=wanted, counting=is_exact)
            codes |= {*census.codes} - played
            count, work = count + weight * (census.count or 0), work + census.work
            is_exact &= census.count is not None
    return Census(count if is_exact else None, tuple(sorted(codes))[:listed], work)
