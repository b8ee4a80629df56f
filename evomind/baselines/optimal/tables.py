"""What the search precomputes for a board, and the scratch space of one thread."""

import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evomind.baselines.board import Board, board_feedbacks
from evomind.core.arrays import Bytes, Flags, Genes, Integers, Words
from evomind.core.errors import InputError
from evomind.core.jit import inline_kernel, kernel
from evomind.games.scoring import outcome_of, outcomes_into

Ranks = NDArray[np.uint16]
Counts = NDArray[np.uint16]

#: Turns that stand for "no limit". The search never goes deeper than this.
UNLIMITED = 63
#: A total that stands for "cannot be done within the turns".
IMPOSSIBLE = 2**22
#: Guesses whose classes are counted together.
BLOCK_LANES = 1024
_FEW_CODES = 40
_CACHE_LINE = 64
_PAIRS_PER_CALL = 2**25  # a few hundredths of a second
_COST_SCALE = 1024
_NO_FEEDBACK = 255


class Tables(NamedTuple):
    """Read by every thread."""

    codes: Genes  #: the guesses, of which the first ones are the secrets
    #: The feedback's number by secret and guess; the last is the win. A spare row matches nothing.
    feedback: Bytes
    #: The least total for so many codes, by the most classes (wins aside) that a guess can make.
    least_totals: NDArray[np.int32]
    #: The most codes that so many turns can tell apart, by the same number of classes.
    capacities: Integers
    #: A guess at the total for so many codes, to try good guesses first.
    estimates: Integers
    #: A closer guess, which decides what a search of limited width tries at all.
    class_costs: NDArray[np.int32]
    rank_of: Ranks  #: by the code read as a number in base `colors`
    color_bits: Integers  #: the colors that each code holds
    peg_orders: Bytes  #: the permutations of the pegs that are tried as symmetries
    colors: int
    plain: bool  #: whether it is Mastermind on a whole board, which has symmetries
    #: In hard mode, by guess: a row for each place's letter, then one for each letter's count.
    spelling: Bytes
    repeats: bool
    whites: bool
    any_code: bool  #: whether codes that are no longer possible may be guessed
    width: int  #: how many ranks of guesses are tried on a larger set; 0 tries all
    #: Up to this size, a set is solved exactly at any width, and its classes are not counted.
    few_codes: int


class Scratch(NamedTuple):
    """Written by one thread. Rows of the first three belong to the levels of the recursion."""

    members: Ranks  #: the possible codes, sorted by class
    classes: Integers
    guesses: Integers
    bounds: NDArray[np.int32]  #: by guess
    seen: Ranks  #: by guess: the number of its classes
    masks: NDArray[np.uint32]  #: by guess: a bit for each feedback that occurs
    estimates: NDArray[np.int32]  #: by guess
    pairs: Counts  #: by guess: the pairs of codes that it leaves in one class
    hints: Integers  #: for each row of `spelling`: the letter or the least count demanded, or -1
    allowed: Bytes  #: by guess: whether it uses the hints
    leaders: Integers  #: the best ranks of guesses
    sizes: Counts  #: by feedback and guess
    counts: Bytes  #: the same for one block of guesses
    marks: Bytes  #: by code; all zero between uses
    queue: Ranks
    tally: Integers  #: by peg and color, with a spare row
    labels: Integers  #: by peg and color, with two spare rows
    symmetries: Integers
    stop: Flags  #: shared by all threads; once it is set, results mean nothing


@inline_kernel
def wide(number: int | np.integer) -> int:
    """As a plain 64-bit integer. In a kernel, `int` keeps a narrow type, and a literal's own."""
    return np.int64(number)  # type: ignore[return-value]


def search_order(board: Board) -> Integers:
    """The board's ranks as the search numbers them: the secrets first."""
    return np.concatenate([board.secrets, np.setdiff1d(np.arange(len(board.codes)), board.secrets)])


def make_tables(board: Board, any_code: bool) -> Tables:
    """Score every guess against every secret, and tabulate the bounds for a search of all."""
    game, size, plain = board.game, board.game.size, board.game.is_plain
    codes = board.codes[search_order(board)]
    # An odd number of cache lines to a row keeps a column from crowding into one cache set.
    feedback = np.zeros((size + 1, (-(-len(codes) // _CACHE_LINE) | 1) * _CACHE_LINE), np.uint8)
    feedback[size] = _NO_FEEDBACK
    feedbacks = range((_score_board if plain else _score_by_rule)(board, feedback))
    spelling = np.zeros((game.hard * (game.pegs + game.colors), feedback.shape[1]), np.uint8)
    if game.hard:
        counts = (codes == np.arange(game.colors)[:, None, None]).sum(axis=2)
        spelling[:, : len(codes)] = np.concatenate([codes.T, counts])

    capacities = np.zeros((len(feedbacks), UNLIMITED + 1), np.int64)
    least_totals = np.zeros((len(feedbacks), size + 1), np.int32)
    sizes = np.arange(size + 1)
    for turns in range(UNLIMITED):
        least_totals += np.maximum(sizes - capacities[:, [turns]], 0)
        capacities[:, turns + 1] = np.minimum(
            1 + np.arange(len(feedbacks)) * capacities[:, turns], size
        )

    rank_of = np.zeros(game.colors**game.pegs if plain else 0, np.uint16)
    if plain:
        rank_of[codes @ game.colors ** np.arange(game.pegs)[::-1]] = np.arange(size)
    return Tables(
        codes=codes,
        feedback=feedback,
        least_totals=least_totals,
        capacities=capacities,
        estimates=np.rint(4 * sizes * np.log2(np.maximum(sizes, 1))).astype(np.int64),
        class_costs=_class_costs(size, len(feedbacks) if plain else min(len(feedbacks), 32)),
        rank_of=rank_of,
        color_bits=np.bitwise_or.reduce(1 << codes.astype(np.int64), axis=1),
        peg_orders=_peg_orders(game.pegs if plain else 1),
        colors=game.colors,
        plain=plain,
        spelling=spelling,
        repeats=game.repeats and plain,
        whites=game.whites and plain,
        any_code=any_code,
        width=0,
        few_codes=_FEW_CODES,
    )


def _score_board(board: Board, feedback: Bytes) -> int:
    """Fill in the table of a plain game, and count its feedbacks."""
    feedbacks, size = board_feedbacks(board.game), board.game.size
    numbers = np.zeros(256, np.uint8)
    numbers[[outcome_of(feedback) for feedback in feedbacks]] = range(len(feedbacks))
    rows = max(_PAIRS_PER_CALL // size, 1)
    for first in range(0, size, rows):  # Ctrl-C acts between calls
        _score_pairs(board.bitsets, numbers, feedback, first, min(first + rows, size))
    return len(feedbacks)


def _score_by_rule(board: Board, feedback: Bytes) -> int:
    """Fill in the table of any other game, where each guess numbers its own feedbacks."""
    order, size, most = search_order(board), board.game.size, 0
    step = max(_PAIRS_PER_CALL // 16 // size, 1)
    for first in range(0, len(order), step):
        classes = board.classes(order[first : first + step], board.secrets)
        if (most := max(most, int(classes.max()))) >= _NO_FEEDBACK:
            raise InputError(
                f"the optimal search takes guesses with up to {_NO_FEEDBACK} answers, and "
                f"{board.game.name} has one with more; use the solver entropy or ga"
            )
        feedback[:size, first : first + len(classes)] = classes.T - np.uint16(1)
    feedback[range(size), range(size)] = most
    return most + 1


def _class_costs(largest: int, feedbacks: int) -> NDArray[np.int32]:
    """The likely total of a class by its size: a curve fitted to the totals of sets on 5x8.

    While some member is likely to tell all the others apart, n codes cost 2n - 1. Beyond that,
    each code's cost grows with the logarithm of n.
    """
    sizes = np.arange(1, largest + 1)
    crowding = np.maximum(sizes - 2, 0) / (0.375 * feedbacks)
    totals = 2 * sizes - 1 + 0.19 * sizes * np.log1p(crowding**2)
    return np.asarray(np.rint(_COST_SCALE * np.append(0, totals)), np.int32)


@kernel
def _score_pairs(bitsets: Words, numbers: Bytes, feedback: Bytes, first: int, end: int) -> None:
    size = bitsets.shape[1]
    outcomes, scratch = np.empty(size, np.uint8), np.empty(size, np.uint8)
    for secret in range(first, end):
        outcomes_into(bitsets, secret, bitsets, outcomes, scratch)
        for guess in range(size):
            feedback[secret, guess] = numbers[outcomes[guess]]


def _peg_orders(pegs: int) -> Bytes:
    """The permutations that move up to four pegs (two, on long boards), but not the identity."""
    orders = set()
    for moved in itertools.combinations(range(pegs), min(pegs, 4 if pegs <= 6 else 2)):
        for places in itertools.permutations(moved):
            moves = dict(zip(moved, places, strict=True))
            orders.add(tuple(moves.get(peg, peg) for peg in range(pegs)))
    return np.array(sorted(orders)[1:], np.uint8).reshape(-1, pegs)


def make_scratch(tables: Tables, stop: Flags) -> Scratch:
    """Scratch space that fits `tables`."""
    (size, pegs), lanes, colors = tables.codes.shape, tables.feedback.shape[1], tables.colors
    feedbacks, columns = len(tables.least_totals), max(pegs, colors)
    return Scratch(
        members=np.zeros((UNLIMITED + 1, size), np.uint16),
        classes=np.zeros((UNLIMITED + 1, 8, feedbacks), np.int64),
        guesses=np.zeros((UNLIMITED + 1, size), np.int64),
        bounds=np.zeros(lanes, np.int32),
        seen=np.zeros(lanes, np.uint16),
        masks=np.zeros(lanes, np.uint32),
        estimates=np.zeros(lanes, np.int32),
        pairs=np.zeros(lanes, np.uint16),
        hints=np.full(len(tables.spelling), -1),
        allowed=np.ones(lanes, np.uint8),
        leaders=np.zeros(size, np.int64),
        sizes=np.zeros((feedbacks, lanes), np.uint16),
        counts=np.zeros((feedbacks, BLOCK_LANES), np.uint8),
        marks=np.zeros(size, np.uint8),
        queue=np.zeros(size, np.uint16),
        tally=np.zeros((pegs + 1, columns), np.int64),
        labels=np.zeros((pegs + 2, columns), np.int64),
        symmetries=np.zeros((len(tables.peg_orders) + colors + 1, pegs, colors), np.int64),
        stop=stop,
    )
