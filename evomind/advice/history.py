"""From written turns to a history: one notation for the game, and feedback that a code can give."""

import logging
import re
from collections.abc import Iterable, Sequence

from evomind.advice.feedback import (
    EMPTY_HOLES,
    NOTATIONS,
    Reading,
    Spelling,
    crosses_out,
    spell_out,
)
from evomind.advice.turns import WrittenTurn
from evomind.core.errors import InputError, quote
from evomind.core.parsing import naming
from evomind.core.wording import counted
from evomind.games.lies import possible_misses
from evomind.games.protocol import History
from evomind.games.referee import check_hard_mode
from evomind.games.rules import Answer, Code, Feedback, Game

_NATIVE_NOTATIONS = {"black": ("bw", "xo"), "bull": ("bc", "ab", "xo"), "strike": ("sb", "xo")}

_log = logging.getLogger(__name__)


def make_history(game: Game, turns: Sequence[WrittenTurn]) -> History:
    """The history that some turns spell. Each spelling with a second meaning is logged."""
    history, notices = interpret_turns(game, turns)
    for notice in notices:
        _log.warning("%s", notice)
    return history


def interpret_turns(game: Game, turns: Sequence[WrittenTurn]) -> tuple[History, list[str]]:
    """Read every feedback in the notation of the whole game, and check it against the rules.

    Args:
        game: The rules.
        turns: All the turns so far. A later one may settle what an earlier one meant.

    Returns:
        The history, and a sentence for each spelling that has a second common meaning.
    """
    spellings = {
        turn.feedback: spell_out(game, turn.feedback)
        for turn in turns
        if game.counts_pegs and isinstance(turn.feedback, str)
    }
    shown = [set(each.readings) for each in spellings.values() if _shows_notation(each)]
    history, notices = list[tuple[Code, Answer]](), list[str | None]()
    for guess, feedback, place in turns:
        with naming(place):
            if feedback in spellings:
                feedback, notice = _interpret(game, feedback, spellings[feedback], shown)
                notices.append(notice)
            notices.append(_check_listed(game, guess))
            check_hard_mode(game, history, guess)
            if game.counts_pegs:
                notices.append(_check_possible(game, guess, feedback))
        history.append((guess, feedback))
    return history, list(dict.fromkeys(filter(None, notices)))


def _shows_notation(spelling: Spelling) -> bool:
    """A lone B or O, or a pair of numbers, says nothing about the notation in use."""
    return "sb" not in spelling.readings or {"bw", "xo"}.isdisjoint(spelling.readings)


def _interpret(
    game: Game, text: str, spelling: Spelling, shown: Iterable[set[str]]
) -> tuple[Feedback, str | None]:
    """What a spelling means in the notations that the game has shown, or else in its own."""
    settled = {name for names in shown if len(_readings(spelling, names)) == 1 for name in names}
    native = ("ab",) if spelling.text == "x" and crosses_out(game) else _native(game)
    choices = (_readings(spelling, names) for names in (settled, native, NOTATIONS))
    readings = next(filter(None, choices))
    if not game.whites:
        readings = [each for each in readings if not each.feedback.white] or readings[:1]
    if len(feedbacks := dict.fromkeys(each.feedback for each in readings)) > 1:
        meanings = " or ".join(f'"{game.format_feedback(each)}"' for each in feedbacks)
        pairs = " or ".join(f"{black},{white}" for black, white in feedbacks)
        raise InputError(f"the feedback {quote(text)} could mean {meanings}; write {pairs}")
    feedback, outs = readings[0]
    if outs is not None and sum(feedback) + outs != game.pegs:
        raise InputError(
            f"the strikes, balls and outs of {quote(text)} add up to {sum(feedback) + outs}, but "
            f"a code has {counted(game.pegs, 'digit')}; if nothing matched, write out or 0,0"
        )
    other = _second_meaning(
        game, spelling, feedback, is_settled=bool(settled & {*spelling.readings})
    )
    if other is None or (other.white and not game.whites):
        return feedback, None
    return feedback, (
        f"The feedback {quote(text)} was read as {game.format_feedback(feedback)}. "
        f"If it means {game.format_feedback(other)}, write {other.black},{other.white}."
    )


def _readings(spelling: Spelling, notations: Iterable[str]) -> list[Reading]:
    names = [name for name in notations if name in spelling.readings]
    names = sorted(names) if isinstance(notations, set) else names
    return list(dict.fromkeys(each for name in names for each in spelling.readings[name]))


def _native(game: Game) -> tuple[str, ...]:
    if game.words[0] == "black" and game.colors == 10 and not game.repeats:
        return ("bw", "xo", "ab")  # Bulls and Cows or number baseball, named by its board
    return _NATIVE_NOTATIONS.get(game.words[0], ())


def _second_meaning(
    game: Game, spelling: Spelling, feedback: Feedback, *, is_settled: bool
) -> Feedback | None:
    """What else people commonly mean by a spelling that was read as `feedback`."""
    if EMPTY_HOLES.fullmatch(spelling.text):
        marks = len(spelling.text.replace(" ", ""))
        return Feedback(0, marks) if marks < game.pegs else None  # + is a black, and - a white
    if re.fullmatch(rf"0 ?/ ?{game.pegs}", spelling.text) and feedback.white:
        return Feedback(0, 0)  # none out of so many
    if spelling.text == "x" and not (feedback.black or is_settled):
        return Feedback(1, 0)  # the X of XOO
    if spelling.labels == {"x"} and feedback.black == game.pegs:
        return Feedback(0, 0)  # every peg is crossed out
    if spelling.labels == {"o"} and feedback.white and not is_settled:
        return Feedback(0, 0)  # outs
    if spelling.labels == {"b"} and feedback.black and not (is_settled or game.repeats):
        return Feedback(0, feedback.black)  # balls, or the cows of 1A2B
    return None


def _check_listed(game: Game, guess: Code) -> str | None:
    """A game that is played elsewhere may allow more than our list, but so would a typo."""
    if game.lexicon is None or game.lexicon.rank(guess) >= 0 or game.lexicon.is_shipped:
        return None
    return f"{game.format_code(guess)} is not among the guesses of {game.name}; is it mistyped?"


def _check_possible(game: Game, guess: Code, feedback: Feedback) -> str | None:
    if feedback.white and not game.whites:
        raise InputError(
            f"{game.name} tells no {game.words[1]}s, but the feedback has {feedback.white}; "
            f"write the number of {game.words[0]}s alone"
        )
    if feedback == (game.pegs, 0) or (game.lexicon and sum(feedback) <= game.pegs):
        return None
    if feedback in possible_misses(game, guess):
        return None
    fault = f"no code gives {game.format_feedback(feedback)} for {game.format_code(guess)}"
    if sum(feedback) > game.pegs:
        raise InputError(f"{fault}: there are only {game.pegs} pegs")
    if game.lies:
        return f"As {fault}, that counts as a lie."
    if feedback == (game.pegs - 1, 1):
        raise InputError(f"{fault}: the last peg would have no other place to go")
    raise InputError(f"{fault}: check the guess and the counts")
