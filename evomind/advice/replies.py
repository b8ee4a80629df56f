"""What a person answers to a suggested guess: its feedback, another guess, or a whole turn."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from evomind.advice.feedback import is_feedback
from evomind.advice.history import interpret_turns
from evomind.advice.turns import WrittenTurn, code_or_none, make_turn, parse_turn, split_turn
from evomind.core.errors import InputError, quote
from evomind.games.rules import Code, Game

Parsed = TypeVar("Parsed")


def parse_reply(
    game: Game, text: str, suggested: Code | None, earlier: Sequence[WrittenTurn] = ()
) -> tuple[Code, WrittenTurn | None]:
    """The guess that was played, and the whole turn unless its feedback is still to come."""
    other = code_or_none(game, text)
    if other and (suggested is None or not _is_meant_as_feedback(game, text, suggested, earlier)):
        return other, None
    if suggested is None or (not is_feedback(game, text) and _looks_like_turn(game, text)):
        turn = parse_turn(game, text)
    else:
        turn = make_turn(game, suggested, text)
    return turn.guess, turn


def is_only_feedback(game: Game, text: str) -> bool:
    """Whether `text` reads as a feedback, and not as a guess."""
    return is_feedback(game, text) and not code_or_none(game, text)


def _is_meant_as_feedback(
    game: Game, code_text: str, suggested: Code, earlier: Sequence[WrittenTurn]
) -> bool:
    """Whether text that spells a code is a feedback. Letters that could be either are refused."""
    read = _or_none(
        lambda: interpret_turns(game, [*earlier, make_turn(game, suggested, code_text)])
    )
    if (
        read and game.counts_pegs and not re.search(r"\d", code_text)
    ):  # on two pegs, "1,0" has to stay a feedback
        _, (black, white) = read[0][-1]
        raise InputError(
            f"{quote(code_text)} could be a feedback or a guess; write {black},{white} or "
            f"{game.format_code(game.parse_code(code_text))}=FEEDBACK"
        )
    return bool(read)


def _looks_like_turn(game: Game, text: str) -> bool:
    return bool(_or_none(lambda: split_turn(game, text))) or _starts_like_code(game, text)


def _starts_like_code(game: Game, text: str) -> bool:
    """Whether the likelier typo is in a guess, so that the error should speak of that."""
    start = re.sub(r"[\s,]", "", text.casefold())[:3]
    symbols = [symbol.casefold() for symbol in game.symbols]
    spelled_out = any(len(symbol) > 1 and start.startswith(symbol[:3]) for symbol in symbols)
    three_pegs = len(start) == 3 and (start.isdigit() or set(start) <= set(symbols))
    return "=" in text or spelled_out or three_pegs


def _or_none(parse: Callable[[], Parsed]) -> Parsed | None:
    try:
        return parse()
    except InputError:
        return None
