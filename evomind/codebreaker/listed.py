"""Evolving among a list of words: whatever an operator makes is moved to the nearest of them."""

import numpy as np

from evomind.core.arrays import Bytes, Genes, Words
from evomind.core.jit import kernel
from evomind.core.randomness import random_below
from evomind.games.feedback.wordle import uses_hints
from evomind.games.protocol import History
from evomind.games.rules import Game


def allowed_words(game: Game, history: History) -> Genes | None:
    """The codes that may be guessed next, or None if they are a whole board."""
    if game.lexicon is None:
        return None
    words = game.lexicon.guesses
    for guess, marks in history if game.hard else ():
        words = words[uses_hints(words, guess, marks)]
    return words


def as_columns(words: Genes | None, pegs: int) -> Bytes:
    """Words as `snap` takes them. Without a list, there are no columns."""
    return np.empty((pegs, 0), np.uint8) if words is None else np.ascontiguousarray(words.T)


@kernel
def snap(genes: Genes, columns: Bytes, state: Words) -> None:
    """Replace each code by a word that agrees with it in the most places, if there are words."""
    count = columns.shape[1]
    agreeing, ties = np.empty(count, np.uint8), np.empty(count + 1, np.int64)
    for row in range(len(genes) if count else 0):
        agreeing[:] = 0
        for peg in range(len(columns)):
            letter = genes[row, peg]
            for word in range(count):
                agreeing[word] += columns[peg, word] == letter
        found = 0
        most = np.uint8(0)
        for word in range(count):
            most = max(most, agreeing[word])
        for first in range(0, count, 64):  # most stretches hold no tie, and that test vectorizes
            stretch, hits = agreeing[first : first + 64], np.uint8(0)
            for word in range(len(stretch)):
                hits |= np.uint8(stretch[word] == most)
            for word in range(len(stretch) if hits else 0):
                ties[found] = first + word
                found += stretch[word] == most
        chosen = ties[random_below(state, found)]
        for peg in range(len(columns)):
            genes[row, peg] = columns[peg, chosen]
