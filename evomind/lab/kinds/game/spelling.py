"""Secrets and moves as the text that a store keeps, and back."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evomind.core.arrays import Genes, Integers
from evomind.games.rules import Game

_PEG_SEPARATOR = "-"  # between color names, because spaces separate the moves


def one_word(code: str) -> str:
    """A formatted code without spaces."""
    return code.replace(" ", _PEG_SEPARATOR)


def spell(game: Game, codes: Genes, counts: Integers) -> Any:
    """The first `counts[i]` codes of each `codes[i]` as one text, with spaces between."""
    if max(map(len, game.symbols)) > 1:
        rows = (row[:count] for row, count in zip(codes.tolist(), counts, strict=True))
        words = ([game.format_code(code, _PEG_SEPARATOR) for code in row] for row in rows)
        return np.array([" ".join(row) for row in words], object)
    letters = np.full((*codes.shape[:2], game.pegs + 1), " ")
    letters[:, :, :-1] = np.array(game.symbols)[codes]
    letters = letters.reshape(len(codes), -1)
    letters[np.arange(letters.shape[1]) >= counts[:, None] * (game.pegs + 1) - 1] = ""
    return letters.view(f"U{letters.shape[1]}")[:, 0]


def read_games(
    game: Game, secrets: NDArray[Any], moves: NDArray[Any], guesses: Integers
) -> tuple[Genes, Genes]:
    """The secrets as a matrix, and each game's moves as one, with zeros after its last move."""
    played = np.zeros((len(guesses), max(int(guesses.max()), 1), game.pegs), np.uint8)
    played[np.arange(played.shape[1]) < guesses[:, None]] = _read_codes(game, moves)
    return _read_codes(game, secrets), played


def _read_codes(game: Game, texts: NDArray[Any]) -> Genes:
    words = " ".join(texts.tolist()).split()
    colors = {symbol: color for color, symbol in enumerate(game.symbols)}
    if max(map(len, colors)) == 1:
        pegs = [colors[letter] for letter in "".join(words)]
    else:
        pegs = [colors[name] for word in words for name in word.split(_PEG_SEPARATOR)]
    return np.array(pegs, np.uint8).reshape(-1, game.pegs)
