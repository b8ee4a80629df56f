"""Deterministic solvers as decision trees, grown one turn at a time for many secrets at once."""

import functools
from abc import abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evomind.baselines.board import Board
from evomind.core.arrays import Floats, Genes, Integers, Words
from evomind.core.jit import kernel, work_clock
from evomind.core.progress import Progress
from evomind.games.protocol import History, Player, Solver
from evomind.games.rules import Answer, Code, Game
from evomind.games.scoring import MAX_OUTCOMES, outcomes_into

MAX_REMEMBERED_DECISIONS = 100_000


class Positions(NamedTuple):
    """Positions that await a guess. In position i, `ranks[starts[i]:stops[i]]` are possible."""

    ranks: Integers
    starts: Integers
    stops: Integers
    played_colors: Integers  #: a bit for each color that a guess has held
    parted_pegs: Integers  #: bit p is set if a guess had different colors on pegs p and p + 1
    last_guesses: Integers  #: ranks; -1 before the first guess

    @classmethod
    def opening(cls, ranks: Integers) -> "Positions":
        """One position, before any guess."""
        return cls(ranks, *np.array([[0], [len(ranks)], [0], [0], [-1]], np.int64))

    def after(self, board: Board, guesses: Integers) -> "Positions":
        """With one more guess noted in each position. Its feedback is not applied."""
        if not board.game.is_plain:
            return self._replace(last_guesses=guesses)
        codes = board.codes[guesses].astype(np.int64)
        parted = (codes[:, :-1] != codes[:, 1:]) @ (1 << np.arange(board.game.pegs - 1))
        return self._replace(
            played_colors=self.played_colors | np.bitwise_or.reduce(1 << codes, axis=1),
            parted_pegs=self.parted_pegs | parted,
            last_guesses=guesses,
        )

    def select(self, chosen: Integers) -> "Positions":
        """Some of the positions."""
        return Positions(self.ranks, *(column[chosen] for column in self[1:]))


class Decisions(NamedTuple):
    """For each position, the rank of its guess and the work of finding it."""

    guesses: Integers
    scorings: Integers
    seconds: Floats

    @classmethod
    def effortless(cls, guesses: Integers) -> "Decisions":
        """Guesses that took no search."""
        return cls(guesses, np.zeros(len(guesses), np.int64), np.zeros(len(guesses)))


@dataclass(frozen=True)
class Played:
    """Many games, one per row. Turns past a game's `guesses` are padding."""

    moves: Genes  #: by game, turn and peg
    guesses: Integers
    choice_scorings: Integers  #: by game and turn
    seconds: Floats  #: a search is charged to the first game that needs it


class TreeSolver(Solver):
    """A solver whose guess follows from the possible codes and the earlier guesses alone."""

    @abstractmethod
    def board(self, game: Game) -> Board:
        """The codes, in the order that this solver ranks them."""

    @abstractmethod
    def decide(
        self, board: Board, positions: Positions, jobs: int, progress: Progress | None
    ) -> Decisions:
        """The guess in each of some positions, all of the same turn."""

    def choose(self, board: Board, possible: Integers, history: History) -> tuple[int, int]:
        """The rank of the guess after some turns, and the scorings spent."""
        position = Positions.opening(possible)
        for guess, _ in history:
            position = position.after(board, board.ranks([guess]))
        decision = self.decide(board, position, 1, None)
        return int(decision.guesses[0]), int(decision.scorings[0])

    @property
    def deterministic(self) -> bool:
        return True

    def start(self, game: Game, rng: np.random.Generator) -> Player:
        self.check(game)
        return _TreePlayer(self, game)

    def tree(self, game: Game) -> "DecisionTree":
        """An empty tree for a plain game. It plays many secrets far faster than one player each."""
        self.check(game)
        return DecisionTree(self, game)


class _TreePlayer(Player):
    def __init__(self, solver: TreeSolver, game: Game) -> None:
        self._solver, self._game = solver, game
        self._history: list[tuple[Code, Answer]] = []

    def guess(self) -> Code | None:
        guess, scorings = _decide_after(self._solver, self._game, tuple(self._history))
        self.choice_scorings += scorings
        return guess

    def observe(self, guess: Code, feedback: Answer) -> None:
        self._history.append((tuple(guess), feedback))


@functools.lru_cache(maxsize=MAX_REMEMBERED_DECISIONS)
def _decide_after(solver: TreeSolver, game: Game, history: History) -> tuple[Code | None, int]:
    board = solver.board(game)
    if not len(possible := board.possible(history)):
        return None, 0
    rank, scorings = solver.choose(board, possible, history)
    return board.code(rank), scorings


class DecisionTree:
    """One solver's decisions on one board. Each is made when a secret first needs it."""

    def __init__(self, solver: TreeSolver, game: Game) -> None:
        self._solver, self._game = solver, game
        # The guesses that took a search, and its scorings, by turn and first possible code.
        self._known: dict[int, dict[int, tuple[int, int]]] = {}

    def play(self, secrets: Genes, *, jobs: int = 1, progress: Progress | None = None) -> Played:
        """Play legal secrets to the end, on `jobs` threads. Progress restarts with each turn."""
        upkeep = -work_clock()
        board = self._solver.board(self._game)
        size, targets = len(board.codes), board.ranks(secrets)
        positions = Positions.opening(np.arange(size))
        position_of = np.zeros(size, np.int64)
        guesses, seconds = np.zeros(len(targets), np.int64), np.zeros(len(targets))
        log: list[Integers] = []
        playing = np.arange(len(targets))
        while len(playing):
            needed, first, where = np.unique(
                position_of[targets[playing]], return_index=True, return_inverse=True
            )
            positions = positions.select(needed)
            upkeep += work_clock()
            decisions = self._decide(len(log), board, positions, jobs, progress)
            upkeep -= work_clock()
            seconds[playing[first]] += decisions.seconds
            log.append(np.zeros((2, len(targets)), np.int64))
            log[-1][:, playing] = decisions.guesses[where], decisions.scorings[where]
            guesses[playing] += 1
            playing = playing[decisions.guesses[where] != targets[playing]]
            positions = _next_positions(board, positions, decisions.guesses, position_of)
        moves, scorings = np.reshape(log, (len(log), 2, len(targets))).transpose(1, 2, 0)
        seconds += (upkeep + work_clock()) / max(len(targets), 1)
        return Played(board.codes[moves.astype(np.int64)], guesses, scorings, seconds)

    def _decide(
        self, turn: int, board: Board, positions: Positions, jobs: int, progress: Progress | None
    ) -> Decisions:
        count, firsts = len(positions.starts), positions.ranks[positions.starts]
        decisions = Decisions.effortless(np.full(count, -1))
        known = self._known.setdefault(turn, {})
        for index in np.flatnonzero(np.isin(firsts, list(known))).tolist():
            decisions.guesses[index], decisions.scorings[index] = known[int(firsts[index])]
        if len(new := np.flatnonzero(decisions.guesses < 0)):
            made = self._solver.decide(board, positions.select(new), jobs, progress)
            for column, values in zip(decisions, made, strict=True):
                column[new] = values
            searched = np.column_stack([firsts[new], *made[:2]])[made.scorings > 0].tolist()
            known.update((first, (guess, scorings)) for first, guess, scorings in searched)
        return decisions


def _next_positions(
    board: Board, positions: Positions, guesses: Integers, position_of: Integers
) -> Positions:
    """Split each position by the feedback to its guess, and note each code's new position."""
    ranks, starts, stops = positions[:3]
    starts, stops, parents = _split(board.bitsets, ranks, starts, stops, guesses, position_of)
    return positions.after(board, guesses).select(parents)._replace(starts=starts, stops=stops)


@kernel
def _split(
    bitsets: Words,
    ranks: Integers,
    starts: Integers,
    stops: Integers,
    guesses: Integers,
    position_of: Integers,
) -> tuple[Integers, Integers, Integers]:
    """A stable counting sort of each stretch of `ranks`: the classes, and where each came from."""
    bounds, parents = np.empty((2, len(ranks)), np.int64), np.empty(len(ranks), np.int64)
    slots, numbers = np.empty(MAX_OUTCOMES, np.int64), np.empty(MAX_OUTCOMES, np.int64)
    found = 0
    for parent in range(len(starts)):
        members = ranks[starts[parent] : stops[parent]].copy()
        codes = np.empty((len(bitsets), len(members)), np.uint64)
        for word in range(len(bitsets)):
            for index in range(len(members)):
                codes[word, index] = bitsets[word, members[index]]
        outcomes, scratch = np.empty(len(members), np.uint8), np.empty(len(members), np.uint8)
        outcomes_into(bitsets, guesses[parent], codes, outcomes, scratch)
        slots.fill(0)
        for index in range(len(members)):
            slots[outcomes[index]] += 1
        start = starts[parent]
        for value in range(MAX_OUTCOMES):
            size = slots[value]
            if size:
                bounds[0, found], bounds[1, found], parents[found] = start, start + size, parent
                slots[value], numbers[value] = start, found
                start += size
                found += 1
        for index in range(len(members)):
            ranks[slots[outcomes[index]]] = members[index]
            slots[outcomes[index]] += 1
            position_of[members[index]] = numbers[outcomes[index]]
    return bounds[0, :found], bounds[1, :found], parents[:found]
