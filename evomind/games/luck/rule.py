"""Guesses with the luck of the feedback taken out. See docs/reference/statistics.md."""

import functools
from collections.abc import Sequence

import numpy as np

from evomind.core.arrays import Floats, Genes, Integers
from evomind.core.errors import InputError
from evomind.games.luck.positions import within_reach
from evomind.games.luck.splits import Draw, FrozenHistory, Splitter
from evomind.games.luck.value import fitted_network
from evomind.games.luck.weighted import MAX_WEIGHTED_CODES, WeightedLuck
from evomind.games.rules import Answer, Game
from evomind.games.scoring import feedbacks_by_outcome

Told = Sequence[Sequence[Answer]]

_KEPT_DRAWS = 4096


class LuckRule:
    """Takes the luck of the feedback out of finished games of one kind.

    Over uniformly random secrets, adjusted guesses have the same mean as plain ones for any solver,
    and far less spread.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        self._luck = _SplitLuck(game) if game.is_plain else WeightedLuck(game)
        #: Which estimate V this rule uses. Figures of different names must not be mixed.
        self.name = self._luck.name

    def __reduce__(self) -> tuple[object, ...]:
        return luck_rule, (self.game,)

    def adjust(
        self, secrets: Genes, moves: Genes, guesses: Integers, told: Told | None = None
    ) -> Floats:
        """Each game's guesses, less the luck of all its turns.

        Args:
            secrets: A row for each game.
            moves: The guesses played, shaped (games, turns, pegs), with any padding after them.
            guesses: How many were played in each game.
            told: Each game's feedback, which is needed where it may have been a lie.

        Returns:
            A number for each game, which depends on that game alone. It is NaN if the game's last
            move is not its secret.

        Example:
            >>> rule = luck_rule(Game(1, 2))
            >>> rule.adjust([[0], [1]], [[[0], [0]], [[0], [1]]], [1, 2]).round(1).tolist()
            [1.5, 1.5]
        """
        adjusted = np.full(len(guesses), np.nan)
        histories = histories_of(self.game, secrets, moves, guesses, told)
        # In this order, games that begin alike share their positions.
        for run in sorted(range(len(histories)), key=histories.__getitem__):
            if (history := histories[run]) and history[-1][0] == tuple(secrets[run]):
                adjusted[run] = len(history) - self._luck.of(history)
        return adjusted


class _SplitLuck:
    """Luck on a plain board, whose V is learned from how a class splits."""

    def __init__(self, game: Game) -> None:
        self._network = fitted_network()
        self.name = self._network.name
        self._outcomes = len(feedbacks_by_outcome(game.pegs))
        self._splitter = Splitter(game)
        self._luck = functools.lru_cache(_KEPT_DRAWS)(self._luck_by_outcome)

    def of(self, history: FrozenHistory) -> float:
        return float(sum(self._luck(draw)[came] for draw, came in self._splitter.draws(history)))

    def _luck_by_outcome(self, draw: Draw) -> Floats:
        """Each outcome's V, less the V that was to be expected."""
        split, values = self._splitter.split(draw), np.zeros(self._outcomes)
        values[split.outcomes] = estimates = self._network(split.inputs)
        return values - split.shares @ estimates


def histories_of(
    game: Game, secrets: Genes, moves: Genes, guesses: Integers, told: Told | None = None
) -> list[FrozenHistory]:
    """Each game's moves, with the feedback that was told, or else that its secret gives."""
    if game.lies and told is None:
        raise InputError(f"the luck of {game.name} depends on the feedback that was told")
    histories = []
    for run, secret in enumerate(map(tuple, np.asarray(secrets).tolist())):
        played = list(map(tuple, np.asarray(moves[run])[: guesses[run]].tolist()))
        answers = told[run] if told else [game.rule.score(secret, guess) for guess in played]
        histories.append(tuple(zip(played, answers, strict=True)))
    return histories


@functools.lru_cache(maxsize=2)
def luck_rule(game: Game) -> LuckRule | None:
    """The rule that removes luck in a game.

    Args:
        game: The game.

    Returns:
        The rule, or None if the game is too large. In Mastermind without lies, half a code may
        take 262,144 values at most. Any other game may have 131,072 codes.

    Example:
        >>> luck_rule(Game(8, 12)).name, luck_rule(Game(12, 12))
        ('split-1', None)
    """
    is_small = within_reach(game) if game.is_plain else game.size <= MAX_WEIGHTED_CODES
    return LuckRule(game) if is_small else None
