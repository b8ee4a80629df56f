"""The fitness: how far a code is from explaining all the feedback so far."""

from collections.abc import Iterable

import numpy as np

from evomind.core.arrays import Bytes, Floats, Genes
from evomind.core.errors import InputError, quote
from evomind.core.jit import kernel_part
from evomind.core.lanes import (
    LANES,
    above,
    apart,
    equal,
    load,
    load_fourths,
    plus,
    read_four,
    spread,
    store,
    write_four,
)
from evomind.games.protocol import History
from evomind.games.rules import Answer, Game
from evomind.spaces.space import Space

#: A history as users write it, before it is checked.
WrittenHistory = Iterable[tuple[str | Iterable[int], Answer]]


def space_of(game: Game) -> Space:
    """A game's codes as a search sees them."""
    return Space(game.pegs, game.colors, distinct=not game.repeats)


class Evidence:
    """The turns of one game so far, kept in the form that the fitness kernel reads."""

    def __init__(self, game: Game, history: WrittenHistory = ()) -> None:
        self.game = game
        self.history: History = ()
        #: A row for each turn: the guess; for each of its pegs, how many earlier pegs have that
        #: color; the blacks; and the whites.
        self.turns: Bytes = np.empty((0, 2 * game.pegs + 2), np.uint8)
        self._flat_turns = self._flat_guesses = bytearray()
        for turn in history:
            if not isinstance(turn, tuple | list) or len(turn) != 2:
                raise InputError(f"a turn is (guess, (black, white)), not {quote(turn)}")
            self.add(*turn)

    def add(self, guess: str | Iterable[int], feedback: Answer) -> None:
        """Take in one more turn."""
        code, counts = self.game.parse_code(guess), self.game.check_feedback(feedback)
        self.history = (*self.history, (code, counts))
        self._flat_guesses = self._flat_guesses + bytes(code)
        if self.game.counts_pegs:
            earlier = [code[:peg].count(color) for peg, color in enumerate(code)]
            flat = self._flat_turns = self._flat_turns + bytes((*code, *earlier, *counts))
            self.turns = np.ndarray((len(self.history), 2 * len(code) + 2), np.uint8, flat)

    @property
    def guesses(self) -> Genes:
        """A row for each turn."""
        return np.ndarray((len(self.history), self.game.pegs), np.uint8, self._flat_guesses)


def new_scratch(game: Game) -> Bytes:
    """Where `lay_out` and `measure` work: a row for each peg and each color, and a spare one."""
    return np.zeros((game.pegs + game.colors + 1, 4 * LANES), np.uint8)


@kernel_part
def measure(
    genes: Genes,
    turns: Bytes,
    colors: int,
    whites: bool,
    by_matches: bool,
    scratch: Bytes,
    distances: Floats,
) -> None:
    """Fill in the distance of each code from the `turns` of an `Evidence`, a code to a lane."""
    pegs = genes.shape[1]
    totals = pegs + colors  # a spare row of the scratch
    most_turns = 255 // (2 * pegs)  # whose errors fit into a lane together
    for first in range(0, len(genes), LANES):
        codes, out = genes[first : first + LANES], distances[first : first + LANES]
        lay_out(codes, colors, scratch)
        for start in range(0, max(len(turns), 1), most_turns):
            total = spread(0)
            for turn in range(start, min(start + most_turns, len(turns))):
                black = matches = spread(0)
                for peg in range(pegs):
                    color, earlier = turns[turn, peg], spread(turns[turn, pegs + peg])
                    black = plus(black, equal(load(scratch, peg), spread(color)))
                    matches = plus(matches, above(load(scratch, pegs + color), earlier))
                true_black, true_white = turns[turn, 2 * pegs], turns[turn, 2 * pegs + 1]
                total = plus(total, apart(black, spread(true_black)))
                if whites:
                    expected = plus(spread(true_black) if by_matches else black, spread(true_white))
                    total = plus(total, apart(matches, expected))
            store(scratch, totals, total)
            for lane in range(len(out)):
                out[lane] = scratch[totals, lane] + (out[lane] if start else 0.0)


@kernel_part
def lay_out(codes: Genes, colors: int, scratch: Bytes) -> None:
    """Give each code a column: first its pegs, and then how often it holds each color."""
    pegs = codes.shape[1]
    staging = pegs + colors  # the row in which four pegs of each code lie side by side
    for group in range(0, pegs - 3, 4):
        for lane in range(len(codes)):
            write_four(scratch, staging, 4 * lane, read_four(codes, lane, group))
        for place in range(4):
            store(scratch, group + place, load_fourths(scratch, staging, place))
    for peg in range(pegs - pegs % 4, pegs):
        for lane in range(len(codes)):
            scratch[peg, lane] = codes[lane, peg]
    for color in range(colors):
        count = spread(0)
        for peg in range(pegs):
            count = plus(count, equal(load(scratch, peg), spread(color)))
        store(scratch, pegs + color, count)
