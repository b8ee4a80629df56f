"""The YAML format: a node is `[guess, {feedback: code or node}]`.

It is read from the parser's events, because a loader would take `0012` for an octal number, and
would expand aliases.
"""

from collections.abc import Iterator

import numpy as np
import yaml

from evomind.baselines.files.spelling import Speller, spell_code, spell_feedback
from evomind.baselines.strategy import MAX_STRATEGY_TURNS, Step, Strategy, branches, strategy_board
from evomind.core.arrays import Integers
from evomind.core.errors import InputError
from evomind.games.rules import Feedback

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_SHAPE = "a node is [guess, {feedback: code or node}], and the file may be truncated"


def yaml_lines(strategy: Strategy) -> Iterator[str]:
    """The lines of a strategy's YAML file. Codes stay unquoted, as in the published files."""
    board, pegs = strategy_board(strategy.game), strategy.game.pegs

    def node(step: Step, possible: Integers, indent: str) -> Iterator[str]:
        yield f"{indent}- {spell_code(step.guess)}"
        for index, (feedback, reply, part) in enumerate(branches(board, step, possible)):
            key = f"{indent}{'  ' if index else '- '}{spell_feedback(feedback, pegs)}:"
            if reply is not None and reply.replies:
                yield key
                yield from node(reply, part, indent + "    ")
            else:
                yield f"{key} {spell_code((reply or step).guess)}"

    yield "---"
    yield from node(strategy.root, np.arange(strategy.game.size), "")


def parse_yaml(text: str, speller: Speller) -> Step:
    """The first step of the strategy in a YAML document."""
    reader = _Reader(text, speller)
    try:
        return reader.document()
    except InputError as error:
        raise InputError(f"line {reader.line}: {error}") from None
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        line = mark.line + 1 if mark else reader.line
        raise InputError(
            f"line {line}: this is neither a punch card nor whole YAML "
            f"({problem or 'it holds a control character'}); the file may be truncated"
        ) from None


class _Reader:
    def __init__(self, text: str, speller: Speller) -> None:
        self._events = yaml.parse(text, _LOADER)
        self._speller = speller
        self._anchored_words: dict[str | None, str] = {}
        self.line = 1

    def document(self) -> Step:
        for kind in (yaml.StreamStartEvent, yaml.DocumentStartEvent, yaml.SequenceStartEvent):
            if not isinstance(self._next(), kind):
                raise InputError(
                    "this is neither a punch card with its header of feedbacks, nor a YAML strategy"
                )
        root = self._node(1)
        for end in (yaml.DocumentEndEvent, yaml.StreamEndEvent):
            if not isinstance(self._next(), end):
                raise InputError("a second document follows the strategy")
        return root

    def _node(self, turn: int) -> Step:
        """The rest of a node whose opening bracket has been read."""
        if turn > MAX_STRATEGY_TURNS:
            raise InputError(f"the strategy goes past the limit of {MAX_STRATEGY_TURNS} turns")
        guess = self._speller.code(self._word(self._next()))
        self._expect(yaml.MappingStartEvent)
        replies: dict[Feedback, Step] = {}
        while not isinstance(event := self._next(), yaml.MappingEndEvent):
            feedback = self._speller.feedback(key := self._word(event))
            if feedback in replies:
                raise InputError(f"the feedback {key} is given twice")
            if isinstance(event := self._next(), yaml.SequenceStartEvent):
                replies[feedback] = self._node(turn + 1)
            else:
                replies[feedback] = Step(self._speller.code(self._word(event)), {})
        self._expect(yaml.SequenceEndEvent)
        # YAML that is cut at a line's end is still YAML, but it has lost this, its last entry.
        if replies.pop(Feedback(len(guess), 0), None) is None and turn == 1:
            win = "X" * len(guess)
            raise InputError(f"the first guess has no {win} entry; the file may be truncated")
        return Step(guess, replies)

    def _word(self, event: yaml.Event) -> str:
        if isinstance(event, yaml.ScalarEvent) and event.value:
            self._anchored_words[event.anchor] = event.value
            return str(event.value)
        if isinstance(event, yaml.AliasEvent) and event.anchor in self._anchored_words:
            return self._anchored_words[event.anchor]
        raise self._refusal(event)

    def _expect(self, kind: type[yaml.Event]) -> None:
        if not isinstance(event := self._next(), kind):
            raise self._refusal(event)

    def _refusal(self, event: yaml.Event) -> InputError:
        if isinstance(event, yaml.AliasEvent):
            return InputError("a YAML alias may stand for a code only; write the node out")
        return InputError(_SHAPE)

    def _next(self) -> yaml.Event:
        event: yaml.Event = next(self._events)
        self.line = event.start_mark.line + 1 if event.start_mark else self.line
        return event
