"""A game: a rule, and a set of codes."""

import copy
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from evomind.core.errors import InputError, quote, whole_number
from evomind.games.names import board_names, read_name
from evomind.games.notation import (
    MASTERMIND_WORDS,
    MAX_COLORS,
    MAX_PEGS,
    PACKED_COLORS,
    PACKED_PEGS,
    Answer,
    Code,
    Feedback,
    Notation,
    default_symbols,
    parse_symbols,
)

if TYPE_CHECKING:  # imported where they are used, since `--help` loads this module
    from evomind.games.feedback.rule import Rule
    from evomind.games.lexicon import Lexicon
    from evomind.games.words import WordSource

__all__ = ["Answer", "Code", "Feedback", "Game", "as_game"]

MAX_LIES = 10
_WORD_RULES = ("wordle", "blacks")


@dataclass(frozen=True, init=False)
class Game:
    """The codes of a board, the rule that scores a guess, and the symbols for the colors.

    Args:
        pegs: The length of a code, from 1 to 128.
        colors: How many colors there are, from 1 to 64.
        repeats: Whether a code may hold a color more than once.
        symbols: A name for each color, such as `"ABCDEF"` or `"red,green,blue"`.
        words: What a black and a white are called.
        whites: Whether feedback tells the whites. If not, `white` is always 0.
        rule: In place of blacks and whites, a function `rule(secret, guess)` that gives a number
            or a tuple of numbers. It gets tuples of colors from 0, or arrays if it is compiled.
        lies: How many false answers the referee may give in a game.
        leading_zero: Whether a code may start with the symbol 0.

    Example:
        >>> evomind.Game(8, 6, whites=False, lies=2).name
        '8x6-blacks-2lies'
    """

    pegs: int
    colors: int
    repeats: bool
    symbols: tuple[str, ...]
    words: tuple[str, str]
    whites: bool
    lies: int
    rule: "Rule" = field(repr=False)
    #: The codes, unless they are the whole board.
    lexicon: "Lexicon | None" = field(repr=False)
    #: Whether a guess must use all the hints so far.
    hard: bool = field(repr=False)
    _notation: Notation = field(repr=False, compare=False)
    _board: str = field(repr=False, compare=False)
    _name: str = field(repr=False, compare=False)
    #: Whether the feedback is blacks and whites.
    counts_pegs: bool = field(repr=False, compare=False)
    #: Whether it is Mastermind on a whole board that the kernels on bitsets and lanes take.
    packed: bool = field(repr=False, compare=False)

    def __init__(
        self,
        pegs: int = 4,
        colors: int = 6,
        *,
        repeats: bool = True,
        symbols: str | Sequence[str] | None = None,
        words: tuple[str, str] = MASTERMIND_WORDS,
        whites: bool = True,
        rule: Callable[..., Any] | None = None,
        lies: int = 0,
        leading_zero: bool = True,
    ) -> None:
        pegs = whole_number("pegs", pegs, 1, MAX_PEGS)
        colors = whole_number("colors", colors, 1, MAX_COLORS)
        _check_flags(repeats=repeats, whites=whites, leading_zero=leading_zero)
        if not repeats and pegs > colors:
            raise InputError(
                f"{pegs} pegs without repeats need at least {pegs} colors, not {colors}"
            )
        names = default_symbols(colors) if symbols is None else parse_symbols(symbols, colors)
        if not leading_zero and (names[0] != "0" or colors == 1):
            raise InputError("only a game whose first symbol is 0 can rule out a leading zero")
        if rule is not None and not (whites and tuple(words) == MASTERMIND_WORDS):
            raise InputError("a rule takes the place of blacks and whites; drop whites and words")
        lexicon = None
        if not leading_zero or (rule is not None and lies):  # a lie is another code's answer
            from evomind.games.lexicon import Lexicon

            lexicon = Lexicon.of_board(pegs, colors, repeats, least_first=not leading_zero)
        self._set(pegs=pegs, colors=colors, repeats=bool(repeats), symbols=names, hard=False)
        self._set(words=tuple(words), whites=bool(whites), lexicon=lexicon)
        self._set(_notation=Notation(names, pegs, bool(repeats)))
        self._set_rule(
            rule, lies, *board_names(pegs, colors, self.repeats, self.words, whites, leading_zero)
        )

    @classmethod
    def of_words(
        cls,
        answers: "WordSource | None" = None,
        allowed: "WordSource | None" = None,
        rule: Callable[..., Any] | str = "wordle",
        *,
        hard: bool = False,
        lies: int = 0,
    ) -> "Game":
        """A game on a list of words.

        Args:
            answers: The words that can be the secret, or a file of them. By default, our own
                five-letter words.
            allowed: Further words that may be guessed.
            rule: `wordle`; `blacks`, which tells how many letters are in place; or a function as
                for `Game`, whose codes number the letters from A = 0.
            hard: Whether Wordle is played in hard mode.
            lies: How many false answers the referee may give in a game.

        Returns:
            The game.

        Example:
            >>> game = Game.of_words(["crane", "caner", "react"], ["salet"])
            >>> game.format_feedback(evomind.score(game, "crane", "react"))
            'yygy.'
        """
        from evomind.games.lexicon import read_lexicon

        _check_flags(hard=hard)
        if hard and (rule != "wordle" or lies):
            raise InputError("hard mode needs Wordle's rule, and no lies")
        if not callable(rule) and rule not in _WORD_RULES:
            raise InputError(f"a rule is 'wordle', 'blacks' or a function, not {quote(rule)}")
        lexicon, letters = read_lexicon(answers, allowed)
        game = cls(lexicon.guesses.shape[1], len(letters), symbols=letters, whites=rule != "blacks")
        notation = replace(game._notation, has_words=True)
        game._set(lexicon=lexicon, hard=bool(hard), _notation=notation)
        name = {"wordle": "wordle" + "-hard" * hard, "blacks": "fallout"}.get(str(rule), "words")
        game._set_rule(None if rule == "blacks" else rule, lies, name, name)
        return game

    @classmethod
    def parse(
        cls,
        name: str,
        symbols: str | Sequence[str] | None = None,
        *,
        answers: "WordSource | None" = None,
        allowed: "WordSource | None" = None,
    ) -> "Game":
        """The game of a name.

        Args:
            name: `4x6`, `5x10-norepeat`, `8x6-blacks`, `4x6-1lie`, `bulls-and-cows`, `wordle` and
                so on, or `MODULE:NAME` for a `Game` of your own.
            symbols: A name for each color, in place of the usual ones.
            answers: For Wordle, the words that can be the secret, or a file of them.
            allowed: For Wordle, further words that may be guessed.

        Returns:
            The game.

        Example:
            >>> Game.parse("4 x 10 no repeats, blacks only").name
            '4x10-norepeat-blacks'
        """
        rules = {} if ":" in name else read_name(name)
        if "hard" not in rules and not (answers is None and allowed is None):
            raise InputError(f"--answers and --allowed give Wordle its words; {name} takes none")
        if "pegs" in rules:
            return cls(symbols=symbols, **rules)
        if symbols is not None:
            raise InputError(f"{name} has symbols of its own; leave out --symbols")
        if rules:
            return cls.of_words(answers, allowed, **rules)
        from evomind.core.import_paths import import_path

        found, arguments = import_path("game", name)
        if not isinstance(found, cls) or arguments:
            raise InputError(f"{quote(name)} is no game; name an evomind.Game, without arguments")
        game = copy.copy(found)
        if not game.has_name:
            game._set(_name=name.strip())
        return game

    def _set(self, **values: Any) -> None:
        vars(self).update(values)  # the dataclass is frozen

    def _set_rule(self, given: Any, lies: int, board: str, name: str) -> None:
        from evomind.games.feedback import custom, mastermind, wordle

        lies = whole_number("lies", lies, 0, MAX_LIES)
        suffix = f"-{lies}lie{'s' * (lies > 1)}" if lies else ""
        rule: Rule = mastermind.Mastermind(self.whites, self.words)
        if callable(given):
            first = range(self.pegs) if self.lexicon is None else self.lexicon.secrets[0].tolist()
            rule = custom.CustomRule(given, tuple(color % self.colors for color in first))
            board = name = f"{rule.name}-{board}"
        elif given == "wordle":
            rule = wordle.Wordle(self.pegs)
        elif given is not None:
            raise InputError(f"a rule is a function of a secret and a guess, not {quote(given)}")
        is_small = self.pegs <= PACKED_PEGS and self.colors <= PACKED_COLORS
        self._set(rule=rule, lies=lies, _board=board + suffix, _name=name + suffix)
        self._set(counts_pegs=given is None, packed=given is None and is_small and not self.lexicon)

    @property
    def board(self) -> str:
        """The name of the rules alone, such as `4x10-norepeat` or `8x6-blacks`."""
        return self._board

    @property
    def name(self) -> str:
        """The name that `parse` reads, such as `4x6` or `bulls-and-cows`."""
        return self._name

    @property
    def size(self) -> int:
        """The number of codes that can be the secret."""
        if self.lexicon:
            return len(self.lexicon.secret_ranks)
        return int(self.colors**self.pegs) if self.repeats else math.perm(self.colors, self.pegs)

    @property
    def guess_count(self) -> int:
        """The number of codes that may be guessed."""
        return len(self.lexicon.guesses) if self.lexicon else self.size

    @property
    def turn_limit(self) -> int:
        """The guesses after which a game is unsolved, unless `max_turns` says otherwise."""
        return 100 + math.ceil(math.log2(self.size))

    @property
    def is_plain(self) -> bool:
        """Whether the game is `packed` and has no lies, as the fastest kernels require."""
        return self.packed and not self.lies

    @property
    def has_name(self) -> bool:
        """Whether `parse` gives this game again, from its name, symbols and `files`."""
        is_ours = not hasattr(self.rule, "function") and self.files is not None
        return is_ours or ":" in self.name

    @property
    def files(self) -> Mapping[str, str] | None:
        """The files of `answers` and `allowed` that `parse` needs, or None if a list has none."""
        return self.lexicon.files if self.lexicon and ":" not in self.name else {}

    @property
    def digests(self) -> dict[str, str]:
        """What a kept run must know beside the name: digests of a list, and of a user's rule."""
        from evomind.core.fingerprint import fingerprint

        digests = {"list": self.lexicon.digest} if self.lexicon else {}
        function = getattr(self.rule, "function", None)
        return digests | ({"rule": f"{self.board} {fingerprint(function)}"} if function else {})

    def parse_guess(self, code: str | Iterable[int]) -> Code:
        """A code that may be played: as `parse_code`, and on the game's list if it has one."""
        colors = self.parse_code(code)
        if self.lexicon and self.lexicon.rank(colors) < 0:
            raise InputError(f"{self.format_code(colors)} is not an allowed guess in {self.name}")
        return colors

    def parse_secret(self, code: str | Iterable[int]) -> Code:
        """A code that can be the secret."""
        colors = self.parse_code(code)
        if self.lexicon and not self.lexicon.is_secret(colors):
            raise InputError(f"{self.format_code(colors)} is not among the secrets of {self.name}")
        return colors

    def parse_code(self, code: str | Iterable[int]) -> Code:
        """A code of the board, from text in this game's symbols or from colors counted from 0."""
        return self._notation.read(code, self._name)

    def check_feedback(self, feedback: Answer) -> Answer:
        """An answer as this game's rule gives them, if it has that form."""
        if not self.counts_pegs:
            return self.rule.check(feedback)
        counts = tuple(feedback) if isinstance(feedback, (tuple, Iterable)) else ()
        if len(counts) != len(Feedback._fields):
            raise InputError(f"feedback is a pair (black, white), not {quote(feedback)}")
        black = whole_number("black", counts[0], 0, self.pegs)
        white = whole_number("white", counts[1], 0, self.pegs - black)
        if white and not self.whites:
            raise InputError(f"{self.name} tells no {self.words[1]}s, but the feedback has {white}")
        return Feedback(black, white)

    def format_code(self, code: Iterable[int], separator: str = " ") -> str:
        """A code in this game's symbols. The separator stands between color names only."""
        return self._notation.write(code, separator)

    def format_feedback(self, feedback: Answer) -> str:
        """Feedback in this game's words: `1 black, 2 white`, `1 bull, 2 cows` or `..y.g`."""
        return self.rule.format(feedback)


def _check_flags(**flags: object) -> None:
    for name, value in flags.items():
        if value not in (True, False):
            raise InputError(f"{name} must be True or False, not {quote(value)}")


def as_game(game: Game | str) -> Game:
    """Public calls take a game or its name."""
    if isinstance(game, Game):
        return game
    if isinstance(game, str):
        return Game.parse(game)
    fix = "; run a problem with benchmark" * hasattr(game, "space")
    raise InputError(f"a game is a Game or a name such as '4x6', not {quote(game)}{fix}")
