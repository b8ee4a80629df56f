"""Looking two guesses ahead: a guess is as good as the best replies to its feedbacks."""

import numpy as np
from numpy.typing import NDArray

from evomind.codebreaker.candidates import Candidates
from evomind.codebreaker.splitting import TOLERANCE
from evomind.core.arrays import Bytes, Floats, Genes, Words
from evomind.core.jit import kernel, lean_kernel
from evomind.games.rules import Code, Game
from evomind.games.scoring import encode, outcomes_into

Counts = NDArray[np.uint16]

_REPLIES = 150


def look_ahead(
    game: Game, ranked: Genes, shortlist: int, candidates: Words, win: int, by_size: Floats
) -> tuple[Code, int]:
    """The best of the leading guesses after one more guess, and the scorings that took.

    Replies come from the leading guesses too, and from the class that they have to split.
    """
    leading = Candidates(max(_REPLIES, shortlist), game.pegs)
    leading.collect(ranked, np.zeros(len(ranked)))
    guesses = np.concatenate((encode(leading.genes, game.colors), candidates), axis=1)
    totals = np.empty(min(shortlist, leading.count))
    weigh_two_guesses(guesses, candidates, win, by_size, totals)
    return tuple(leading.genes[totals.argmin()].tolist()), guesses.shape[1] * candidates.shape[1]


@kernel
def weigh_two_guesses(
    guesses: Words, codes: Words, win: int, by_size: Floats, totals: Floats
) -> None:
    """Fill in the costs of the first guesses. `guesses` ends with the candidates, `codes`."""
    table = np.empty((guesses.shape[1], codes.shape[1]), np.uint8)
    scratch = np.empty(codes.shape[1], np.uint8)
    for guess in range(len(table)):
        outcomes_into(guesses, guess, codes, table[guess], scratch)
    members = np.empty(codes.shape[1], np.uint16)
    sizes = np.empty((win + 32) // 32 * 32, np.uint16)  # whole vectors are the quickest to clear
    for first in range(len(totals)):
        totals[first] = 0
        for result in range(win):
            count = 0
            for code in range(len(members)):
                members[count] = code
                count += int(table[first, code] == result)
            totals[first] += count * by_size[1] + _cheapest_reply(
                table, members[:count], by_size, sizes
            )


@lean_kernel
def _cheapest_reply(table: Bytes, members: Counts, by_size: Floats, sizes: Counts) -> float:
    count, others = len(members), table.shape[0] - table.shape[1]
    cheapest = by_size[count]
    for attempt in range(count + others):
        can_win = attempt < count
        if cheapest <= (count - can_win) * by_size[1] + TOLERANCE:
            break
        reply = others + np.int64(members[attempt]) if can_win else attempt - count
        for result in range(len(sizes)):
            sizes[result] = 0
        # One pass, given up once it is too dear. The reply that wins is paid for and refunded.
        cost, row = -by_size[1] * can_win, table[reply]
        for code in members:
            size = sizes[row[code]]
            sizes[row[code]] = size + np.uint16(1)
            cost += by_size[size + np.uint16(1)] - by_size[size]
            if cost >= cheapest:
                break
        cheapest = min(cheapest, cost)
    return float(cheapest)
