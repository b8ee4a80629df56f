"""The dialogue of `evomind assist`."""

import re
from collections.abc import Sequence

from evomind.advice.hints import advise
from evomind.advice.history import interpret_turns
from evomind.advice.marks import example
from evomind.advice.replies import is_only_feedback, parse_reply
from evomind.advice.turns import WrittenTurn, check_turn_count, code_or_none, make_turn
from evomind.cli.dialogues.prompt import QUIT_WORDS, UNDO_WORDS, ask, split_command
from evomind.cli.views.hint import describe_hint
from evomind.core.errors import InputError
from evomind.games.protocol import History, Solver
from evomind.games.rules import Code, Game

_HELP = """\
  {example:<16}{counts} for the guess shown; words work too
  GUESS           you played another guess; or in one line, GUESS=FEEDBACK
  undo            take back the last turn
  fix N FEEDBACK  correct turn N
  turns, help, quit"""


class Assistant:
    """Suggests guesses for a game that is played elsewhere."""

    def __init__(self, game: Game, turns: Sequence[WrittenTurn], solver: Solver, seed: int) -> None:
        self._game, self._solver, self._seed = game, solver, seed
        self._turns: list[WrittenTurn] = []
        self._history: History = ()
        self._notices: set[str] = set()  # each is given once
        self._guess: Code | None = None  # the one whose feedback comes next
        self._own_guess = self._over = False
        self.contradicted = False
        self._take(turns)

    def run(self) -> None:
        """Talk until the code is broken or the person quits."""
        symbols = f", with the symbols {' '.join(self._game.symbols)}" * self._game.counts_pegs
        print(f"{self._game.name}{symbols}. You can type:")
        self._print_help()
        self._advise()
        while not self._over:
            try:
                if line := ask(self._prompt()):
                    self._handle(line)
            except InputError as error:
                print(f"error: {error}")

    def _prompt(self) -> str:
        if self._guess is None:
            return "fix, undo or quit> " if self.contradicted else "GUESS=FEEDBACK> "
        return f"{len(self._history) + 1}. {self._game.format_code(self._guess)} = "

    def _handle(self, line: str) -> None:
        command, rest = split_command(line)
        if command == "fix" and self._history and rest[:1].isdigit():
            self._fix(rest)
        elif (rest and command != "fix") or self._is_listed_word(line):
            self._play(line)
        elif command in QUIT_WORDS:
            self._over = True
        elif command in UNDO_WORDS:
            self._undo()
        elif command in ("help", "h", "?", "fix"):
            self._print_help()
        elif command in ("turns", "history"):
            self._print_turns()
        else:
            self._play(line)

    def _is_listed_word(self, line: str) -> bool:
        """TURNS may be a guess, and then the command is /turns."""
        code = None if line.startswith("/") else code_or_none(self._game, line)
        return bool(code and self._game.lexicon and self._game.lexicon.rank(code) >= 0)

    def _play(self, line: str) -> None:
        if self.contradicted and self._guess is None and is_only_feedback(self._game, line):
            raise InputError("no guess is waiting for feedback; fix or undo a turn first")
        guess, turn = parse_reply(self._game, line, self._guess, self._turns)
        check_turn_count(len(self._history) + 1)
        if turn is None:
            self._guess, self._own_guess = guess, True
        else:
            self._take([*self._turns, turn])
            self._advise()

    def _take(self, turns: Sequence[WrittenTurn]) -> None:
        """Make `turns` the game, unless they are refused. A new one may change how others read."""
        history, notices = interpret_turns(self._game, turns)
        both = zip(self._turns, turns, self._history, history, strict=False)
        for number, (was, written, before, after) in enumerate(both, 1):
            if was == written and before != after:
                print(
                    f"One game has one notation, so the {written.feedback} of turn {number} is now "
                    f"read as {self._game.format_feedback(after[1])}."
                )
        for notice in notices:
            if notice not in self._notices:
                print(notice)
        self._notices.update(notices)
        self._turns = [turn._replace(place=f"turn {at}") for at, turn in enumerate(turns, 1)]
        self._history = history

    def _undo(self) -> None:
        if not self._own_guess:
            if not self._history:
                raise InputError("there is no turn to undo")
            self._take(self._turns[:-1])
            print(f"Turn {len(self._history) + 1} is taken back.")
        self._advise()

    def _fix(self, text: str) -> None:
        match = re.fullmatch(r"([0-9]{1,3})[\s:=]+(.+)", text)
        if not match or not 1 <= int(match[1]) <= len(self._history):
            raise InputError(f"write fix N FEEDBACK, with N from 1 to {len(self._history)}")
        index, turns = int(match[1]) - 1, list(self._turns)
        turns[index] = make_turn(self._game, turns[index].guess, match[2])
        self._take(turns)
        self._advise()

    def _print_help(self) -> None:
        black, white = self._game.words
        if not self._game.counts_pegs:
            print(_HELP.format(example=example(self._game), counts="the feedback, or win,"))
        elif self._game.whites:
            print(_HELP.format(example="1,2", counts=f"{black}s and {white}s"))
        else:
            print(_HELP.format(example="2", counts=f"the {black}s"))

    def _print_turns(self) -> None:
        for number, (guess, feedback) in enumerate(self._history, 1):
            code = self._game.format_code(guess)
            print(f"  {number}. {code} = {self._game.format_feedback(feedback)}")
        if not self._history:
            print("No turn has been played yet.")

    def _advise(self) -> None:
        hint = advise(self._game, self._history, self._solver, self._seed)
        print(f"\n{describe_hint(self._game, hint)}")
        self._guess = self._game.parse_code(hint.guess) if hint.guess else None
        self._own_guess = False
        self._over, self.contradicted = hint.status == "solved", hint.status == "contradiction"
