"""A line for each secret, with the guesses that find it: `salet,courd,nymph`. It suits any game."""

import re
from collections.abc import Iterator

from evomind.baselines.strategy import MAX_STRATEGY_TURNS, Step, Strategy, branches, strategy_board
from evomind.core.arrays import Integers
from evomind.core.errors import InputError
from evomind.core.parsing import naming
from evomind.core.tables import TableFormat, read_rows
from evomind.games.rules import Answer, Game

_CODE = re.compile(r"""[^\s,;|"']+""")


def game_lines(strategy: Strategy) -> Iterator[str]:
    """The games of a strategy."""
    board = strategy_board(strategy.game)

    def lines(step: Step, possible: Integers, start: str) -> Iterator[str]:
        line = start + strategy.game.format_code(step.guess, "-").lower()
        for _, reply, part in branches(board, step, possible):
            yield from [line] if reply is None else lines(reply, part, f"{line},")

    return lines(strategy.root, board.secrets, "")


def parse_games(text: str, game: Game) -> Step:
    """The first step of the strategy that plays all these games."""
    start: dict[Answer, Step] = {}
    form = TableFormat(lambda names: None, lambda line: True, symbols=game.symbols)
    for number, line, _, _ in read_rows(text, form):
        with naming(f"line {number}"):
            if len(words := _CODE.findall(line)) > MAX_STRATEGY_TURNS:
                raise InputError(f"the game goes past the limit of {MAX_STRATEGY_TURNS} turns")
            guesses, replies, answer = list(map(game.parse_code, words)), start, None
            for word, guess in zip(words, guesses, strict=True):
                step = replies.setdefault(answer, Step(guess, {}))
                if step.guess != guess:
                    rival = game.format_code(step.guess)
                    raise InputError(f"it plays {word} where an earlier line plays {rival}")
                replies, answer = step.replies, game.rule.score(guesses[-1], guess)  # type: ignore[assignment]
    if not start:
        raise InputError("the file holds no games")
    return start[None]
