"""The one-step rules in any game that can be listed. `choice.py` is their fast form."""

from typing import Any

import numpy as np

from evomind.baselines.board import Board
from evomind.baselines.partitions import Rule, size_costs
from evomind.core.arrays import Floats, Integers
from evomind.core.errors import InputError
from evomind.core.jit import kernel
from evomind.games.feedback.rule import Classes
from evomind.games.lies import Belief, possible_misses
from evomind.games.protocol import History
from evomind.games.rules import Game

#: Of a guess and a secret: about ten seconds' scoring, and for a rule in plain Python a minute's.
MAX_PAIRS, MAX_PLAIN_PAIRS = 2**31, 2**25
_PAIRS_PER_CALL = 2**22


def check_pairs(solver: str, game: Game) -> None:
    """Refuse a game in which scoring every guess against every secret would take too long."""
    pairs = game.size * game.guess_count
    if pairs > (limit := MAX_PAIRS if game.rule.is_compiled else MAX_PLAIN_PAIRS):
        raise InputError(
            f"{solver} scores every guess against every secret, and {game.name} has {pairs:,} such "
            f"pairs, above the limit of {limit:,}; use the solver ga"
            + ", or compile the rule"
            * (pairs <= MAX_PAIRS)
        )


def cheapest_guesses(
    board: Board, rule: Rule, history: History, any_code: bool
) -> tuple[Integers, int]:
    """All the cheapest guesses (the possible ones, if any is), and the scorings spent."""
    belief = board.belief(history)
    possible = belief.ranks
    if len(possible) <= 2:
        return possible[belief.weights == belief.weights.max(initial=0)], 0
    pool = board.allowed(history) if any_code else possible
    if any_code and not history:
        board.tabulate()
    costs = _costs(board, rule, belief, possible)
    ties, scorings = possible[costs == costs.min()], len(possible) ** 2
    is_perfect = len(np.unique(board.classes(ties[:1], possible))) == len(possible)
    if len(pool) > len(possible) and (board.game.lies or not is_perfect):
        others = _costs(board, rule, belief, pool)
        scorings += len(possible) * len(pool)
        if others.min() < costs.min():
            ties = pool[others == others.min()]
    return ties, scorings


def _costs(board: Board, rule: Rule, belief: Belief, guesses: Integers) -> Floats | Integers:
    """With lies, entropy weighs the codes by their chances. The other rules count them."""
    game, step = board.game, _PAIRS_PER_CALL // len(belief.ranks) + 1
    costs: list[Any] = []
    by_size = size_costs(rule, 1 << len(belief.ranks).bit_length())
    for start in range(0, len(guesses), step):
        classes = board.classes(guesses[start : start + step], belief.ranks)
        if game.lies and rule == Rule.ENTROPY:
            misses = len(possible_misses(game, board.code(belief.ranks[belief.weights.argmax()])))
            costs.append(belief.outlook(classes, misses).entropy.round(9))
        else:
            costs.append(_add_up(classes, by_size, rule == Rule.LARGEST))
    return np.concatenate(costs)


@kernel
def _add_up(classes: Classes, by_size: Integers, only_largest: bool) -> Integers:
    costs, sizes = np.zeros(len(classes), np.int64), np.zeros(2**16, np.uint32)
    for guess in range(len(classes)):
        total = largest = 0
        for number in classes[guess]:
            sizes[number] += 1
        for number in classes[guess]:
            total, largest = total + by_size[sizes[number]], max(largest, sizes[number])
            sizes[number] = 0
        costs[guess] = largest if only_largest else total
    return costs
