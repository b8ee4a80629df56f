"""Counts and lists as sentences say them."""

from collections.abc import Iterable


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 code`, `1,296 codes`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def alternatives(choices: Iterable[object]) -> str:
    """`1`, `1 or 2`, `1, 2 or 3`."""
    *others, last = map(str, choices)
    return f"{', '.join(others)} or {last}" if others else last


def listed(words: Iterable[str], last_word: str = "and") -> str:
    """Words as a sentence lists them. A long list is cut short."""
    *others, last = words
    if len(others) > 7:
        others, last = others[:7], f"{len(others) - 6:,} more"
    return f"{', '.join(others)} {last_word} {last}" if others else last
