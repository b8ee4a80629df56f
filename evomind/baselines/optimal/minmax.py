"""Among the optimal strategies, one with the least minmax average.

Every part of an optimal strategy is optimal, so the choice is among each position's tied guesses.
A cap on the minmax average caps the total of each repeat pattern, and so of each group of
patterns. A position's `floor` is the least that it can spend on each group. A backtracking search
picks guesses while the floors fit under the caps, and bisection finds the least cap that works.
"""

import bisect
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from evomind.baselines.optimal.options import CLASS_SIZE, CLASS_TOTAL, KIND, Options, Position
from evomind.baselines.optimal.search import TreeSearch
from evomind.baselines.optimal.tables import UNLIMITED, Ranks
from evomind.core.arrays import Integers

#: Guesses by a position's members and turns. Single codes are left out.
Choices = dict[tuple[bytes, int], int]

_STEPS_PER_CODE = 5  # a search without backtracking takes about one step for every three codes
_FEWEST_STEPS = 20_000
_ROUNDING = 1e-6  # above any error of floats, and below one over a pattern's size


class _Node(NamedTuple):
    position: Position
    kind: int

    @property
    def key(self) -> tuple[bytes, int]:
        return self.position.members.tobytes(), self.position.turns


class _OutOfStepsError(Exception):
    """The backtracking neither found a strategy nor ruled one out."""


def first_choices(search: TreeSearch, root: Position) -> Choices:
    """Any one optimal strategy, the same on every run."""
    choices, pending = {}, [_Node(root, 0)]
    while pending:
        node = pending.pop()
        options = search.options(node.position, every=False)
        choices[node.key] = int(options.guesses[0])
        pending += _children(search, node, options, 0)
    return choices


def _children(search: TreeSearch, node: _Node, options: Options, index: int) -> list[_Node]:
    """The positions of two or more codes that one of the options leads to."""
    rows = options.classes[index]
    numbers = np.flatnonzero(rows[:, CLASS_SIZE] > 1).tolist()
    return [_child(search, node, options, index, number) for number in numbers]


def _child(search: TreeSearch, node: _Node, options: Options, index: int, number: int) -> _Node:
    members, turns, *_ = node.position
    part = members[search.tables.feedback[members, options.guesses[index]] == number]
    row = options.classes[index, number]
    left = turns - (turns < UNLIMITED)
    position = Position(part, left, int(row[CLASS_TOTAL]), int(options.guesses[index]))
    return _Node(position, int(row[KIND]))


class Balancer:
    """The search for the least minmax average below one optimal position."""

    def __init__(self, search: TreeSearch, root: Position) -> None:
        self._search, self._root = search, _Node(root, 0)
        self._sizes = np.bincount(search.patterns)
        groups = np.arange(1, 2 ** len(self._sizes))
        self._groups = groups >> np.arange(len(self._sizes))[:, None] & 1  # by pattern and group
        self._floors: dict[tuple[int, int], Integers] = {}
        self._weighed: dict[tuple[bytes, int], tuple[Options, Integers]] = {}

    def balance(self) -> tuple[Choices, bool]:
        """The best strategy found, and whether every lower minmax average was ruled out."""
        turns = self._root.position.turns
        caps = np.unique(
            np.concatenate([np.arange(size * turns + 1) / size for size in self._sizes])
        )
        floor = self._weigh(self._root)[1].min(axis=0)
        low = bisect.bisect_left(caps, True, key=lambda cap: (self._room(cap) >= floor).all())
        high, tried, unrefuted, best = len(caps), low, low, Choices()
        while low < high:
            room = self._room(caps[tried])
            try:
                found = self._fit(room - floor)
                unrefuted = unrefuted if found else tried + 1
            except _OutOfStepsError:
                found = None
            if found:
                best, slack = found
                high = bisect.bisect_left(caps, self._largest_mean(room - slack))
            else:
                low = tried + 1
            tried = (low + high) // 2
        return best, high == unrefuted

    def _largest_mean(self, spent: Integers) -> float:
        return float((spent[self._groups.sum(axis=0) == 1] / self._sizes).max())

    def _room(self, cap: float) -> Integers:
        """The most that each group may spend if no pattern's mean is above `cap`."""
        return (self._sizes * cap + _ROUNDING).astype(np.int64) @ self._groups

    def _weigh(self, node: _Node) -> tuple[Options, Integers]:
        """A position's options, and the floor of each."""
        if node.key in self._weighed:
            return self._weighed[node.key]
        options = self._search.options(node.position, every=True)
        members, turns, *_ = node.position
        floors = np.tile(self._one_each(members), (len(options.guesses), 1))
        indices, numbers = np.nonzero(options.classes[:, :, CLASS_SIZE])
        rows = options.classes[indices, numbers].tolist()
        for index, number, row in zip(indices.tolist(), numbers.tolist(), rows, strict=True):
            key = row[KIND], min(turns - 1, row[CLASS_SIZE])
            if key not in self._floors:
                self._floors[key] = self._floor(_child(self._search, node, options, index, number))
            floors[index] += self._floors[key]
        self._weighed[node.key] = options, floors
        return options, floors

    def _floor(self, node: _Node) -> Integers:
        if len(node.position.members) == 1:
            return self._one_each(node.position.members)
        floor: Integers = self._weigh(node)[1].min(axis=0)
        return floor

    def _one_each(self, members: Ranks) -> Integers:
        spent: Integers = self._groups[self._search.patterns[members]].sum(axis=0)
        return spent

    def _moves(self, node: _Node, slack: Integers) -> Iterator[tuple[int, list[_Node], Integers]]:
        """The guesses that fit, the one that leaves most room first, with what each leaves."""
        options, floors = self._weigh(node)
        left = slack + floors.min(axis=0) - floors
        fitting = np.flatnonzero(left.min(axis=1) >= 0)
        tightness = (2**32 // (left[fitting] + 1)).sum(axis=1)
        for index in fitting[np.argsort(tightness, kind="stable")].tolist():
            children = _children(self._search, node, options, index)
            yield int(options.guesses[index]), children, left[index]

    def _fit(self, slack: Integers) -> tuple[Choices, Integers] | None:
        """A strategy that spends at most `slack` above the floor, and what it leaves; or None.

        The largest open position goes first, which leaves the small ones for fine adjustment.
        """
        stack = [([self._root], slack, self._moves(self._root, slack))]
        chosen: list[tuple[tuple[bytes, int], int]] = []
        dead_ends = set()
        for _ in range(max(_FEWEST_STEPS, _STEPS_PER_CODE * int(self._sizes.sum()))):
            if not stack:
                return None
            agenda, slack, moves = stack[-1]
            if (move := next(moves, None)) is None:
                dead_ends.add(_state(agenda, slack))
                stack.pop()
                continue
            guess, children, left = move
            chosen[len(stack) - 1 :] = [(agenda[-1].key, guess)]
            rest = agenda[:-1]
            for child in children:
                bisect.insort(rest, child, key=lambda node: len(node.position.members))
            if not rest:
                return dict(chosen), left
            if not dead_ends or _state(rest, left) not in dead_ends:
                stack.append((rest, left, self._moves(rest[-1], left)))
        raise _OutOfStepsError


def _state(agenda: list[_Node], slack: Integers) -> tuple[int, bytes]:
    return sum(hash((node.kind, node.position.turns)) for node in agenda), slack.tobytes()
