"""Evolving guesses by a steady-state GA whose individuals all split the candidates differently.

Most good guesses have twins that only exchange colors or pegs which the feedback has not yet told
apart. A population of twins leaves nothing to choose from, so a child that makes classes of the
same sizes as a living individual takes that individual's place.
"""

import numpy as np

from evomind.codebreaker.learned.weighing import Scale, class_size, weigh
from evomind.core.arrays import Bytes, Flags, Floats, Genes, Words
from evomind.core.jit import kernel_part, lean_kernel
from evomind.core.lanes import LANES, copy_row
from evomind.core.randomness import GOLDEN_GAMMA, random_below
from evomind.operators.mutation import mutate_once

#: Each individual's genes, its cost (infinite for an empty place) and a digest of its classes.
Individuals = tuple[Genes, Floats, Words]
#: Room for a litter of children, and a flag by digest for each guess that has been bred.
Nursery = tuple[Genes, Flags]

_CHANGES = (0.6, 0.4, 0.0)  # the chances of recoloring a peg, of a swap and of an inversion
_MOST_CHANGES = 4  # further ones, while a child is a guess that has been bred before


class Shortlist:
    """The cheapest guesses so far for some codes, no two with classes of the same sizes."""

    def __init__(self, places: int, codes: Bytes, scale: Scale) -> None:
        #: The scorings of a guess against a code so far.
        self.scorings = 0
        self._genes = np.empty((places, codes.shape[1] // 2), np.uint8)
        self._costs = np.full(places, np.inf)
        self._individuals = self._genes, self._costs, np.zeros(places, np.uint64)
        self._codes, self._scale = codes, scale

    @property
    def is_perfect(self) -> bool:
        """Whether a guess leaves every code on its own."""
        return bool(self._costs[self._costs.argmin()] <= len(self._codes))

    def ranked(self) -> Genes:
        """The guesses, from the cheapest."""
        order = self._costs.argsort(kind="stable")
        return self._genes[order[: np.count_nonzero(self._costs < np.inf)]]

    def offer(self, guesses: Genes) -> None:
        """Weigh some guesses, and keep those that deserve a place."""
        _offer(guesses, self._individuals, self._codes, self._scale)
        self.scorings += len(guesses) * len(self._codes)

    def evolve(self, children: int, repeats: bool, state: Words) -> None:
        """Breed and offer so many children, or fewer if one of them is perfect."""
        litter = np.empty((LANES, self._genes.shape[1]), np.uint8)
        nursery = litter, np.zeros(16 << children.bit_length(), np.bool_)
        bred = _evolve(
            children, nursery, self._individuals, self._codes, self._scale, repeats, state
        )
        self.scorings += bred * len(self._codes)


@lean_kernel
def _evolve(
    children: int,
    nursery: Nursery,
    individuals: Individuals,
    codes: Bytes,
    scale: Scale,
    repeats: bool,
    state: Words,
) -> int:
    (litter, seen), (genes, costs, _) = nursery, individuals
    living, bred = 0, 0
    while bred < children:
        while living < len(costs) and costs[living] < np.inf:
            living += 1
        born = litter[: children - bred]
        for child in range(len(born)):
            parent, rival = random_below(state, living), random_below(state, living)
            copy_row(born, child, genes, rival if costs[rival] < costs[parent] else parent)
        mutate_once(born, scale.colors, repeats, _CHANGES, state)
        for child in range(len(born)):
            for _change in range(_MOST_CHANGES):
                if _is_new(born, child, seen):
                    break
                mutate_once(born[child : child + 1], scale.colors, repeats, _CHANGES, state)
        bred += len(born)
        if _offer(born, individuals, codes, scale) <= len(codes):
            break
    return bred


@kernel_part
def _is_new(genes: Genes, row: int, seen: Flags) -> bool:
    """Mark a guess as seen. Now and then a new one is taken for an old one, which does no harm."""
    digest = np.uint64(0)
    for peg in range(genes.shape[1]):
        digest = (digest + np.uint64(genes[row, peg])) * GOLDEN_GAMMA
    slot = np.int64(digest >> np.uint64(32)) & len(seen) - 1
    is_new, seen[slot] = not seen[slot], True
    return is_new


@lean_kernel
def _offer(guesses: Genes, individuals: Individuals, codes: Bytes, scale: Scale) -> float:
    """Let each guess take the place of its twin or of the worst. Returns the lowest cost."""
    genes, costs, digests = individuals
    worst, lowest = _worst(costs), np.inf
    for guess in range(len(guesses)):
        lane = guess % LANES
        if lane == 0:
            weigh(guesses[guess : guess + LANES], codes, scale)
        cost = scale.costs[lane]
        if cost <= costs[worst]:
            digest, place = np.uint64(1), worst
            for outcome in range(len(scale.carried) - 1):
                digest = (
                    digest + np.uint64(class_size(scale, len(codes), outcome, lane))
                ) * GOLDEN_GAMMA
            for other in range(len(costs)):
                place = other if digests[other] == digest else place
            copy_row(genes, place, guesses, guess)
            costs[place], digests[place], lowest = cost, digest, min(lowest, cost)
            if place == worst:
                worst = _worst(costs)
    return lowest


@kernel_part
def _worst(costs: Floats) -> int:
    """The first place with the highest cost, so that empty places fill up from the front."""
    worst = 0
    for place in range(len(costs)):
        worst = place if costs[place] > costs[worst] else worst
    return worst
