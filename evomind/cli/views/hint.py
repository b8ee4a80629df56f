"""A hint in words, and as JSON."""

import operator
from collections.abc import Iterator
from dataclasses import astuple
from typing import TYPE_CHECKING

from evomind.core.wording import counted
from evomind.games.rules import Answer, Game

if TYPE_CHECKING:
    from evomind.advice.hints import Hint
    from evomind.advice.suspects import Suspect

_UNDECIDED = (
    "The search used up its budget: it found no code that fits these turns, and no proof that "
    "none does. Check the feedback, or play any guess and ask again."
)


def describe_hint(game: Game, hint: "Hint") -> str:
    """One or more lines for a person."""
    if hint.status == "contradiction":
        return _describe_contradiction(game, hint)
    if hint.status == "undecided":
        return _UNDECIDED
    if hint.status == "solved":
        return f"Solved: the code is {hint.guess}."
    if hint.remaining == 1:
        return f"Try {hint.guess}. It is the only code left."
    advice = f"Try {hint.guess} ({hint.solver or 'a code that fits; the solver offered none'})."
    if hint.remaining is None:
        return f"{advice} Too many possibilities remain to count."
    listing = f": {', '.join(hint.codes)}" if hint.codes else ""
    return f"{advice} {counted(hint.remaining, 'code')} remain{listing}."


def hint_json(game: Game, hint: "Hint") -> dict[str, object]:
    """`suspects` holds the turn numbers, and `corrections` what would mend each."""
    return {
        "status": hint.status,
        "guess": hint.guess,
        "solver": hint.solver,
        "remaining": hint.remaining,
        "codes": hint.codes,
        "suspects": [suspect.turn for suspect in hint.suspects],
        "corrections": [
            {
                "turn": suspect.turn,
                "guess": suspect.guess,
                "feedbacks": [feedback_json(game, each) for each in suspect.corrections],
            }
            for suspect in hint.suspects
        ],
        "suspects_complete": hint.suspects_complete,
        "other_words": hint.other_words,
    }


def feedback_json(game: Game, feedback: Answer) -> object:
    """`black` and `white`, or under another rule the feedback as it is typed."""
    return feedback._asdict() if game.counts_pegs else game.format_feedback(feedback)


def _describe_contradiction(game: Game, hint: "Hint") -> str:
    lines = ["These turns contradict each other: no code fits them all."]
    if hint.suspects and not game.counts_pegs:
        lines += ["The smallest slip that would explain it:", *_describe_slips(game, hint)]
    elif hint.suspects:
        black, white = game.words
        counts = f"{black}s,{white}s" if game.whites else f"{black}s"
        lines.append(f"Any one of these corrections would mend it ({counts}):")
        lines += (_describe_suspect(game, suspect) for suspect in hint.suspects)
    if not hint.suspects_complete:
        lines.append("The search for corrections used up its budget, and may have missed some.")
    elif not hint.suspects:
        lines.append("No single correction would mend it: at least two turns are wrong.")
    if hint.other_words:
        lines.append(f"These fit, but are not among the answers: {', '.join(hint.other_words)}.")
    elif game.lexicon and game.lexicon.is_shipped:
        lines.append("Or the word is not among ours; --answers FILE gives your game's own list.")
    return "\n".join(lines)


def _describe_slips(game: Game, hint: "Hint") -> Iterator[str]:
    """The corrections that change the fewest marks or numbers."""

    def changes(given: Answer, mended: Answer) -> float:
        if isinstance(mended, tuple) and isinstance(given, tuple):
            return float(sum(map(operator.ne, given, mended)))
        return 1 if isinstance(given, str) else float(abs(given - mended))

    least = min(changes(s.feedback, each) for s in hint.suspects for each in s.corrections)
    for turn, guess, given, corrections in map(astuple, hint.suspects):
        if near := [game.format_feedback(c) for c in corrections if changes(given, c) == least]:
            typed = game.format_feedback(given)
            yield f"  turn {turn}, {guess}: not {typed} but {' or '.join(near)}"


def _describe_suspect(game: Game, suspect: "Suspect") -> str:
    feedbacks = (suspect.feedback, *suspect.corrections)
    given, *mended = (
        f"{black},{white}" if game.whites else str(black) for black, white in feedbacks
    )
    return f"  turn {suspect.turn}, {suspect.guess}: not {given} but {' or '.join(mended)}"
