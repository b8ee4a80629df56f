"""Looking two guesses ahead: a class costs what the best reply to it leaves."""

import numpy as np

from evomind.codebreaker.choosing.weighing import Scale, class_size, weigh
from evomind.core.arrays import Bytes, Floats, Genes, Integers
from evomind.core.jit import kernel_part, lean_kernel
from evomind.core.lanes import LANES, copy_row


def costs_after_replies(
    weighed: Scale, guesses: int, codes: Bytes, others: Genes, scale: Scale
) -> tuple[Floats, int]:
    """The costs of the guesses that were last weighed, and the scorings that this took.

    The replies to a class are its first `LANES` members and the `others`, of which there are no
    more than that. They are weighed on `scale`, which has the next turn's costs.
    """
    costs, own = np.zeros(guesses), np.empty((LANES, others.shape[1]), np.uint8)
    places = np.empty(len(weighed.carried), np.int64)
    room = np.empty_like(codes), own, places
    return costs, _add_replies(weighed, codes, others, scale, room, costs)


@lean_kernel
def _add_replies(
    weighed: Scale,
    codes: Bytes,
    others: Genes,
    scale: Scale,
    room: tuple[Bytes, Genes, Integers],
    costs: Floats,
) -> int:
    (grouped, own, ends), win, scorings = room, len(scale.carried) - 1, 0
    for guess in range(len(costs)):
        # Sort the codes by class. Each class's mark moves from its start to its end.
        ends[0] = 0
        for outcome in range(win):
            ends[outcome + 1] = ends[outcome] + class_size(weighed, len(codes), outcome, guess)
        for code in range(len(codes)):
            outcome = weighed.outcomes[code, guess]
            copy_row(grouped, ends[outcome], codes, code)
            ends[outcome] += 1
        for outcome in range(win):
            size = class_size(weighed, len(codes), outcome, guess)
            cheapest = float(max(0, size - 1))
            if size > 2:
                members = grouped[ends[outcome] - size : ends[outcome]]
                cheapest, tried = _best_reply(members, own[:size], others, scale)
                scorings += tried * size
            costs[guess] += size + cheapest
    return scorings


@kernel_part
def _best_reply(members: Bytes, own: Genes, others: Genes, scale: Scale) -> tuple[float, int]:
    """The cost of the best reply to a class, and how many replies were tried."""
    for member in range(len(own)):
        for peg in range(own.shape[1]):
            own[member, peg] = members[member, peg]
    cheapest, tried = np.inf, 0
    for replies in (own, others):
        # A reply that cannot win does no better than to leave every code on its own.
        if len(replies) and cheapest > len(members):
            weigh(replies, members, scale)
            tried += len(replies)
            for reply in range(len(replies)):
                cheapest = min(cheapest, scale.costs[reply])
    return cheapest, tried
