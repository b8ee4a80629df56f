"""From a board and a criterion to an optimal strategy."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from evomind.baselines.board import Board, listed
from evomind.baselines.optimal.memo import make_memo
from evomind.baselines.optimal.minmax import Balancer, first_choices
from evomind.baselines.optimal.options import Position
from evomind.baselines.optimal.search import TreeSearch
from evomind.baselines.optimal.tables import IMPOSSIBLE, UNLIMITED, search_order
from evomind.baselines.strategy import Strategy, grow_strategy, is_win, partition
from evomind.core.arrays import Integers
from evomind.core.errors import InputError
from evomind.core.progress import Progress
from evomind.core.wording import counted
from evomind.games.rules import Code, Game

Criterion = Literal["average", "minimum"]


@dataclass(frozen=True)
class Goal:
    """What is searched for."""

    game: Game
    criterion: Criterion
    any_code: bool = True
    minmax: bool = True
    width: int | None = None  #: the ranks of guesses that are tried; None tries all
    opener: Code | None = None
    max_turns: int = UNLIMITED


class Solution(NamedTuple):
    """What a search finds."""

    strategy: Strategy
    minmax_proven: bool  #: whether no strategy that ties has a lower minmax average
    lower_bound: int | None  #: after a search of limited width, a total that no strategy beats


def solve_board(
    goal: Goal, memo: Integers | None = None, jobs: int = 1, progress: Progress | None = None
) -> Solution:
    """An optimal strategy, or with a width the best among those of that width."""
    board = listed(goal.game, "lex")
    order = search_order(board)
    places = np.argsort(order).astype(np.uint16)
    if goal.opener and not _tells_something(board, goal.opener):
        raise InputError(f"the opener {goal.game.format_code(goal.opener)} tells no secrets apart")
    if goal.game.size == 1:
        strategy = grow_strategy(goal.game, lambda possible, turn: board.code(possible[0]))
        return Solution(strategy, goal.width is None, lower_bound=1 if goal.width else None)
    memo = make_memo(goal.game.size) if memo is None else memo
    with TreeSearch(
        board, goal.any_code, memo, jobs, progress or (lambda done, total: None)
    ) as search:
        if goal.opener:
            search.open_with(int(places[board.ranks([goal.opener])[0]]))
        lower_bound = None
        if goal.width is not None:
            lower_bound = search.lower_bound()
            search.narrow(goal.width)
            if goal.criterion == "average":
                search.race_openers(goal.max_turns)
        root = (_least_average if goal.criterion == "average" else _least_worst_case)(search, goal)
        one_pattern = not search.patterns.any()
        if goal.width is not None:
            choices, proven = first_choices(search, root), False
        elif goal.minmax and goal.game.is_plain and not one_pattern:
            choices, proven = Balancer(search, root).balance()
        else:
            choices, proven = first_choices(search, root), one_pattern

    def choose(possible: Integers, turn: int) -> Code:
        if len(possible) == 1:
            return board.code(possible[0])
        return board.code(order[choices[places[possible].tobytes(), root.turns - turn]])

    return Solution(grow_strategy(goal.game, choose), proven, lower_bound)


def _tells_something(board: Board, guess: Code) -> bool:
    parts = [part for _, part in partition(board, board.secrets, guess)]
    return len(parts) > 1 or is_win(board, parts[0], guess)


def _least_average(search: TreeSearch, goal: Goal) -> Position:
    total, turns = search.least_total(goal.max_turns, IMPOSSIBLE)
    if not turns:
        raise _no_strategy(goal)
    while fewer := search.least_total(turns - 1, total + 1)[1]:
        turns = fewer
    return Position(search.everything, turns, total)


def _least_worst_case(search: TreeSearch, goal: Goal) -> Position:
    for turns in range(1, goal.max_turns + 1):
        if (found := search.least_total(turns, IMPOSSIBLE))[1]:
            return Position(search.everything, turns, found[0])
    raise _no_strategy(goal)


def _no_strategy(goal: Goal) -> InputError:
    limits = f" of width {goal.width}" * bool(goal.width) + " with this opener" * bool(goal.opener)
    turns = counted(goal.max_turns, "guess", "guesses")
    return InputError(f"no strategy{limits} finds every secret of {goal.game.name} within {turns}")
