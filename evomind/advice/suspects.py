"""After a contradiction: the turns whose correction alone would mend it."""

from dataclasses import dataclass

import numpy as np

from evomind.advice.census import SECOND, Census
from evomind.advice.counting import find_fitting, is_listed
from evomind.games.protocol import History
from evomind.games.rules import Answer, Code, Game
from evomind.games.scoring import feedbacks_by_outcome

SUSPECTS_BUDGET = 10 * SECOND
_LARGEST_SHARE = 10  # one search may take a tenth of the budget
_SAMPLE = 100


@dataclass(frozen=True, slots=True)
class Suspect:
    """A turn that may have been mistyped."""

    turn: int  #: from 1
    guess: str
    feedback: Answer  #: as it was given
    corrections: tuple[Answer, ...]  #: each leaves a code that fits all the turns


def find_suspects(
    game: Game, history: History, budget: int = SUSPECTS_BUDGET
) -> tuple[tuple[Suspect, ...], bool]:
    """The suspects in a history that no code fits, and whether the search was complete."""
    inquiry = _Inquiry(game, budget)
    suspects = []
    for index, (guess, feedback) in enumerate(history):
        others = [*history[:index], *history[index + 1 :]]
        if corrections := inquiry.feedbacks_for(guess, others):
            suspects.append(Suspect(index + 1, game.format_code(guess), feedback, corrections))
    return tuple(suspects), inquiry.complete


class _Inquiry:
    """Searches that draw on one budget."""

    def __init__(self, game: Game, budget: int) -> None:
        self.complete = True
        self._game, self._left, self._share = game, budget, budget // _LARGEST_SHARE

    def feedbacks_for(self, guess: Code, history: History) -> tuple[Answer, ...]:
        """What `guess` earns against the codes that fit `history`."""
        game = self._game
        sample = self._take_census(history, game.size if is_listed(game) else _SAMPLE)
        codes = np.array(sample.codes, np.uint8).reshape(-1, game.pegs)
        earned = set(game.rule.distinct_answers(guess, codes))
        if sample.codes and len(sample.codes) != sample.count:  # the sample may have missed some
            for feedback in feedbacks_by_outcome(game.pegs):
                if feedback in earned or (feedback.white and not game.whites):
                    continue
                if self._take_census([*history, (guess, feedback)], 1).codes:
                    earned.add(feedback)
        return tuple(sorted(earned))

    def _take_census(self, history: History, listed: int) -> Census:
        census = Census(None, (), 0)
        if self._left > 0:
            census = find_fitting(self._game, history, min(self._left, self._share), listed=listed)
        self._left -= census.work
        self.complete &= bool(census.codes) or census.count == 0
        return census
