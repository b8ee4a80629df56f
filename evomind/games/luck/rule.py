"""Guesses with the luck of the feedback taken out. docs/luck.md explains the method."""

import functools

import numpy as np

from evomind.core.arrays import Floats, Genes, Integers
from evomind.games.luck.positions import within_reach
from evomind.games.luck.splits import Draw, FrozenHistory, Splitter
from evomind.games.luck.value import fitted_network
from evomind.games.rules import Game
from evomind.games.scoring import encode, feedbacks_by_outcome, outcomes_against

_KEPT_DRAWS = 4096


class LuckRule:
    """Takes the luck of the feedback out of finished games on one board.

    Over uniformly random secrets, adjusted guesses have the same mean as plain ones for any solver,
    and far less spread.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        self._network = fitted_network()
        #: Which estimate V this rule uses. Figures of different names must not be mixed.
        self.name = self._network.name
        self._outcomes = len(feedbacks_by_outcome(game.pegs))
        self._splitter = Splitter(game)
        self._luck = functools.lru_cache(_KEPT_DRAWS)(self._luck_by_outcome)

    def __reduce__(self) -> tuple[object, ...]:
        return luck_rule, (self.game,)

    def adjust(self, secrets: Genes, moves: Genes, guesses: Integers) -> Floats:
        """Each game's guesses, less the luck of all its turns.

        Args:
            secrets: A row for each game.
            moves: The guesses played, shaped (games, turns, pegs), with any padding after them.
            guesses: How many were played in each game.

        Returns:
            A number for each game, which depends on that game alone. It is NaN if the game's last
            move is not its secret.

        Example:
            >>> rule = luck_rule(Game(1, 2))
            >>> rule.adjust([[0], [1]], [[[0], [0]], [[0], [1]]], [1, 2]).round(1).tolist()
            [1.5, 1.5]
        """
        adjusted = np.full(len(guesses), np.nan)
        histories = histories_of(self.game, secrets, moves, guesses)
        # In this order, games that begin alike share their positions.
        for run in sorted(range(len(histories)), key=histories.__getitem__):
            if (history := histories[run]) and history[-1][1].black == self.game.pegs:
                draws = self._splitter.draws(history)
                adjusted[run] = len(history) - sum(self._luck(draw)[came] for draw, came in draws)
        return adjusted

    def _luck_by_outcome(self, draw: Draw) -> Floats:
        """Each outcome's V, less the V that was to be expected."""
        split, values = self._splitter.split(draw), np.zeros(self._outcomes)
        values[split.outcomes] = estimates = self._network(split.inputs)
        return values - split.shares @ estimates


def histories_of(
    game: Game, secrets: Genes, moves: Genes, guesses: Integers
) -> list[FrozenHistory]:
    """Each game's moves, with the feedback that its secret gave."""
    feedbacks, histories = feedbacks_by_outcome(game.pegs), []
    for secret, padded, count in zip(secrets, moves, guesses, strict=True):
        played = np.ascontiguousarray(padded, np.uint8)[:count]
        bitsets = encode(played, game.colors, game.whites)
        outcomes = outcomes_against(secret, bitsets, game.colors, game.whites).tolist()
        clues = zip(map(tuple, played.tolist()), map(feedbacks.__getitem__, outcomes), strict=True)
        histories.append(tuple(clues))
    return histories


@functools.lru_cache(maxsize=2)
def luck_rule(game: Game) -> LuckRule | None:
    """The rule that removes luck on a board.

    Args:
        game: The board.

    Returns:
        The rule, or None if the board is too large: half a code may take 262,144 values at most.

    Example:
        >>> luck_rule(Game(8, 12)).name, luck_rule(Game(12, 12))
        ('split-1', None)
    """
    return LuckRule(game) if within_reach(game) else None
