"""A Fallout hint in words."""

from typing import TYPE_CHECKING

from evomind.core.wording import alternatives, counted

if TYPE_CHECKING:
    from evomind.fallout.hints import FalloutHint


def describe_fallout_hint(hint: "FalloutHint") -> str:
    """One or more lines for a person."""
    if hint.status == "contradiction":
        return _describe_contradiction(hint)
    if hint.status == "solved":
        return f"Solved: the password is {hint.guess}."
    remaining = f"Still possible ({len(hint.remaining)}): {' '.join(hint.remaining)}"
    if hint.status == "locked":
        return f"No tries are left.\n{remaining}"
    if len(hint.remaining) == 1:
        advice = f"Try {hint.guess}. It is the only word left, so success is certain."
        return advice + _describe_paths(hint)
    advice = f"Try {hint.guess}."
    if hint.guess not in hint.remaining:
        advice += " It cannot be the password, but it tells the others apart best."
    tries = f"With {counted(hint.tries, 'try', 'tries')} left"
    if hint.failure_chance:
        outlook = f"{tries}, the chance of failure is {100 * hint.failure_chance:.3g}%."
    else:
        outlook = f"{tries}, success is certain."
    return f"{advice}\n{outlook}{_describe_paths(hint)}\n{remaining}"


def _describe_paths(hint: "FalloutHint") -> str:
    if hint.failure_paths is None:
        return ""
    return f" Failing sequences of guesses from this word: {hint.failure_paths:,}."


def _describe_contradiction(hint: "FalloutHint") -> str:
    attempts = ", ".join(f"{word}={likeness}" for word, likeness in hint.tried)
    lines = [f"No word fits {attempts}."]
    if hint.suspects:
        lines.append("Any one of these corrections would mend it:")
        lines += [
            f"  try {suspect.turn}, {suspect.word}: not {suspect.likeness} but "
            f"{alternatives(suspect.corrections)}"
            for suspect in hint.suspects
        ]
    else:
        lines.append("No single likeness would mend it.")
    lines.append("A word that is misspelled or missing from the list has the same effect.")
    return "\n".join(lines)
