"""A game's secrets in `lex` order. The GA must not import this: an import contract checks it."""

import numpy as np

from evomind.core.arrays import Genes, Integers
from evomind.games.rules import Game


def all_codes(game: Game) -> Genes:
    """Every possible secret. The caller has checked that `game.size` of them fit in memory."""
    return codes_at(game, np.arange(game.size))


def codes_at(game: Game, ranks: Integers) -> Genes:
    """The codes at some places in `lex` order, without listing the others."""
    if game.lexicon:
        return game.lexicon.secrets[ranks]
    codes = np.empty((len(ranks), game.pegs), np.uint8)
    rest = np.asarray(ranks, np.int64)
    for peg in reversed(range(game.pegs)):
        rest, codes[:, peg] = np.divmod(rest, game.colors if game.repeats else game.colors - peg)
    if not game.repeats:  # so far each peg counts among the colors that earlier pegs left
        for peg in reversed(range(game.pegs - 1)):
            codes[:, peg + 1 :] += codes[:, peg + 1 :] >= codes[:, [peg]]
    return codes
