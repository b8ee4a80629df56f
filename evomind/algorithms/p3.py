"""The parameter-less population pyramid, P3 (Goldman and Punch, 2014).

Each level of the pyramid learns which genes belong together from the codes that it holds. A new
code borrows such clusters from those codes, level by level, and joins the next level if it gained.
Unlike the authors' program, it does not evaluate a trial again that it knows would fail.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from evomind.algorithms.heuristic import Heuristic
from evomind.core.arrays import Floats, Genes, Integers, Words
from evomind.core.compiled import compiled
from evomind.core.errors import InputError
from evomind.core.jit import kernel, lean_kernel, popcount
from evomind.core.members import kernel_method
from evomind.core.randomness import GOLDEN_GAMMA, random_below, scale_word
from evomind.engine.driver import Driver
from evomind.engine.population import Population
from evomind.engine.population_type import copy_member
from evomind.operators.mutation import write_value
from evomind.spaces.space import Space

#: A level holds a number for each pair of genes, which is 32 MB here.
MAX_LINKED_GENES = 2048


class Level(NamedTuple):
    """Some codes, and what they say of linkage."""

    codes: Genes
    #: For genes i <= j, the sum of `_weight` over how often each pair of their values occurs.
    weights: Floats
    clusters: Integers  #: a row for each, smallest first: its first gene, and its size
    following: Integers  #: the gene that comes after each, in every cluster that goes on


class Pyramid(Heuristic):
    """Climbs from a random code, then mixes it with ever better ones, by the linkage they show."""

    name, fits = "p3", ("symbols",)

    @compiled
    def evolve(self: Any, search: Driver) -> Iterator[Population]:
        code, trial = search.evaluate(search.initial(1)), search.blank(1)
        self.digests.fill(0)
        levels = [empty_level(code.genes)]
        while True:
            self.climb(code, trial, search)
            height, has_gained = 0, True
            while height < len(levels) and not search.finished:
                if has_gained and self.is_new(code, levels):
                    levels[height] = joined(levels[height], code.genes, search.state)
                    search.pulse(levels[height].weights.size)
                    if height == len(levels) - 1:  # the top level is always empty
                        levels.append(empty_level(code.genes))
                before = code.fitness[0]
                self.mix(code, trial, levels[height], search)
                height, has_gained = height + 1, code.fitness[0] < before
            yield code
            code = search.evaluate(search.random(1))

    def climb(self, code: Population, trial: Population, search: Driver) -> None:
        """Try each other value of each gene, in random order, until none is better."""
        length, values = search.space.length, search.space.values
        order, step, settled = shuffled(length, search.state), 0, 0
        while settled < length and not search.finished:
            place, step, settled = order[step % length], step + 1, settled + 1
            old, start = int(code.genes[0, place]), random_below(search.state, values)
            for shift in range(values):
                value = (start + shift) % values
                if value != old:
                    self.overwrite(trial, code)
                    write_value(trial.genes, 0, place, value, not search.space.distinct)
                    if self.holds_up(trial, code, search) and trial.fitness[0] < code.fitness[0]:
                        self.overwrite(code, trial)
                        settled = 1

    def mix(self, code: Population, trial: Population, level: Level, search: Driver) -> None:
        """Take each cluster from a random code that differs there, unless that is worse."""
        donors, following, state = np.arange(len(level.codes)), level.following, search.state
        for cluster in range(len(level.clusters) if len(donors) > 1 else 0):
            place, size = level.clusters[cluster]
            donor = find_donor(code.genes, level.codes, donors, following, place, size, state)
            if donor < 0:
                continue
            self.overwrite(trial, code)
            for _ in range(size):
                value = level.codes[donor, place]
                write_value(trial.genes, 0, place, value, not search.space.distinct)
                place = following[place]
            if self.holds_up(trial, code, search):
                self.overwrite(code, trial)

    def workspace(self, space: Space) -> dict[str, Any]:
        """A factor for each gene, and a memory of trials, in which newer ones overwrite some."""
        factors = np.random.default_rng(0).integers(2**64, size=space.length, dtype=np.uint64)
        slots = 128 * space.length
        return {"factors": factors, "digests": np.empty(slots, np.uint64), "known": np.empty(slots)}

    def holds_up(self: Any, trial: Population, code: Population, search: Driver) -> bool:
        """Whether a trial is as good as the code."""
        digest = np.uint64(digest_of(trial.genes, self.factors))
        slot = scale_word(digest, len(self.digests))
        if self.digests[slot] != digest or self.known[slot] <= code.fitness[0]:
            self.digests[slot], self.known[slot] = digest, search.evaluate(trial).fitness[0]
        return bool(self.known[slot] <= code.fitness[0])

    @kernel_method
    def overwrite(self, target: Population, source: Population) -> None:
        """Copy a code and its fitness."""
        copy_member(target, 0, source, 0)

    def is_new(self, code: Population, levels: list[Level]) -> bool:
        """No code is in the pyramid twice."""
        copies = 0
        for level in levels:
            copies += holds(level.codes, code.genes)
        return not copies

    def check_space(self, space: Space) -> None:
        super().check_space(space)
        if space.length > MAX_LINKED_GENES:
            raise InputError(
                f"p3 weighs every pair of genes, and so takes at most {MAX_LINKED_GENES:,} genes, "
                f"not {space.length:,}"
            )


@kernel
def empty_level(like: Genes) -> Level:
    """A level for codes like those of a matrix."""
    length = like.shape[1]
    codes, clusters = np.empty((0, length), like.dtype), np.empty((0, 2), np.int64)
    return Level(codes, np.zeros((length, length)), clusters, np.empty(0, np.int64))


@kernel
def joined(level: Level, code: Genes, state: Words) -> Level:
    """A level with one more code, which is the only row of a matrix. It takes over the weights."""
    count, length = level.codes.shape
    codes = np.empty((count + 1, length), code.dtype)
    # Counting by bitsets of the codes that agree with this one takes no table of values.
    agreeing = np.zeros((count // 64 + 1, length), np.uint64)
    for row in range(count):
        for place in range(length):
            codes[row, place] = value = level.codes[row, place]
            agreeing[row // 64, place] |= np.uint64(value == code[0, place]) << np.uint64(row % 64)
    gains, together = np.empty(count + 1), np.empty(length, np.int64)
    for copies in range(count + 1):
        gains[copies] = _weight(copies + 1) - _weight(copies)
    for one in range(length):
        codes[count, one] = code[0, one]
        counts, weights = together[one:], level.weights[one, one:]
        counts[:] = 0
        for word in range(len(agreeing)):
            others = agreeing[word, one:]
            for other in range(len(others)):
                counts[other] += popcount(others[0] & others[other])
        for other in range(len(counts)):
            weights[other] += gains[counts[other]]
    clusters, following = linkage_tree(distances(level.weights, count + 1), state)
    return Level(codes, level.weights, clusters, following)


@lean_kernel
def _weight(copies: int) -> float:
    """`c log c`, scaled to a whole number, so that equal entropies come out exactly equal."""
    return float(math.floor(copies * math.log(max(copies, 1)) * 2**20))


@kernel
def distances(weights: Floats, count: int) -> Floats:
    """`2 - (H(i) + H(j)) / H(i, j)` for each pair of genes: 0 if each tells the other's value."""
    apart, whole = np.empty(weights.shape), _weight(count)
    for one in range(len(weights)):
        for other in range(one, len(weights)):
            joint = whole - weights[one, other]
            alone = 2 * whole - weights[one, one] - weights[other, other]
            apart[one, other] = apart[other, one] = 2 - alone / joint if joint else 0.0
    return apart


@kernel
def linkage_tree(apart: Floats, state: Words) -> tuple[Integers, Integers]:
    """A level's `clusters` and `following`, by average linkage along chains of nearest neighbors.

    It leaves out the cluster of all genes, and the parts of one whose genes always go together.
    """
    length = len(apart)
    # A cluster goes by its first gene. Ties go to the one that comes first in `unmerged`.
    unmerged, chain, links = shuffled(length, state), np.empty(length, np.int64), 0
    last, following, size = np.arange(length), np.arange(length), np.ones(length, np.int64)
    useful, found = np.empty((2 * length, 2), np.int64), 0
    for left in range(length, 1, -1):
        if not links:
            chain[0], links = unmerged[0], 1
        while True:
            one, other = chain[links - 1], chain[links - 2] if links > 1 else -1
            nearest, gap = other, apart[one, other] if links > 1 else math.inf
            for rival in unmerged[:left]:
                if apart[one, rival] < gap and rival != one:
                    nearest, gap = rival, apart[one, rival]
            if nearest == other:
                break
            chain[links], links = nearest, links + 1
        links -= 2
        for part in (one, other):
            useful[found, 0], useful[found, 1] = part, size[part]
            found += gap > 0
        share = size[one] / (size[one] + size[other])
        for index in range(left):
            rival = unmerged[index]
            mean = apart[other, rival] + share * (apart[one, rival] - apart[other, rival])
            apart[one, rival] = apart[rival, one] = mean
            if rival == other:
                gone = index
        unmerged[gone] = unmerged[left - 1]
        following[last[one]], last[one], size[one] = other, last[other], size[one] + size[other]
    return _smallest_first(useful[:found], length, state), following


@kernel
def _smallest_first(clusters: Integers, length: int, state: Words) -> Integers:
    """A counting sort, in which clusters of one size come in random order."""
    ordered, starts = np.empty(clusters.shape, np.int64), np.zeros(length + 1, np.int64)
    for row in range(len(clusters)):
        starts[clusters[row, 1] + 1] += 1
    for size in range(length):
        starts[size + 1] += starts[size]
    for row in shuffled(len(clusters), state):
        first, size = clusters[row]
        ordered[starts[size], 0], ordered[starts[size], 1] = first, size
        starts[size] += 1
    return ordered


@lean_kernel
def find_donor(
    code: Genes, codes: Genes, donors: Any, following: Any, first: int, size: int, state: Words
) -> int:
    """A random row of `codes` that differs from the code in a cluster, or -1."""
    for tried in range(len(donors)):
        drawn = tried + random_below(state, len(donors) - tried)
        donor, place = donors[drawn], first
        donors[drawn], donors[tried] = donors[tried], donor
        for _ in range(size):
            if codes[donor, place] != code[0, place]:
                return int(donor)
            place = following[place]
    return -1


@lean_kernel
def digest_of(code: Genes, factors: Words) -> np.uint64:
    """A word for the only row of a matrix. Another code has it by a chance below 2**-56."""
    total = GOLDEN_GAMMA
    for place in range(len(factors)):
        total += np.uint64(code[0, place]) * factors[place]
    return total


@lean_kernel
def holds(codes: Genes, code: Genes) -> bool:
    """Whether a matrix has the code among its rows."""
    for row in range(len(codes)):
        place = 0
        while place < code.size and codes[row, place] == code[0, place]:
            place += 1
        if place == code.size:
            return True
    return False


@kernel
def shuffled(count: int, state: Words) -> Integers:
    """The numbers below `count` in random order."""
    order = np.arange(count)
    for done in range(count - 1):
        drawn = done + random_below(state, count - done)
        order[done], order[drawn] = order[drawn], order[done]
    return order
