"""The codes of a game that has a list of them, in place of a whole board."""

import functools
import hashlib
import itertools
import os
import string
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from evomind.core.arrays import Genes, Integers
from evomind.core.errors import InputError
from evomind.games.notation import MAX_COLORS, Code
from evomind.games.words import WordSource, read_word_list, shipped_words

MAX_LISTED_CODES = 2**17


@dataclass(frozen=True)
class Lexicon:
    """The codes that may be guessed, in `lex` order, and those of them that can be the secret."""

    digest: str
    guesses: Genes = field(compare=False, repr=False)
    secret_ranks: Integers = field(compare=False, repr=False)
    #: The files that they came from, by option. None unless `Game.parse` can read them again.
    files: Mapping[str, str] | None = field(default=None, compare=False)
    #: Whether they are our own words, which lack many that a game played elsewhere allows.
    is_shipped: bool = field(default=False, compare=False)

    @classmethod
    def of(
        cls, secrets: Iterable[bytes], others: Iterable[bytes], files: Mapping[str, str] | None
    ) -> "Lexicon":
        """From codes of one length, each as the bytes of its colors, in any order."""
        hidden = set(itertools.islice(secrets, MAX_LISTED_CODES + 1))
        codes = sorted(hidden.union(others))
        if len(codes) > MAX_LISTED_CODES:
            raise InputError(f"a game can list up to {MAX_LISTED_CODES:,} codes, and this has more")
        guesses = np.frombuffer(bytearray().join(codes), np.uint8).reshape(len(codes), -1)
        ranks = np.flatnonzero([code in hidden for code in codes])
        digest = hashlib.sha256(guesses.tobytes() + ranks.astype("<i8").tobytes()).hexdigest()
        return cls(digest[:16], guesses, ranks, files)

    @classmethod
    def of_board(cls, pegs: int, colors: int, repeats: bool, least_first: int) -> "Lexicon":
        """A board's codes whose first color is at least `least_first`."""
        codes = (
            bytes((first, *rest))
            for first in range(least_first, colors)
            for rest in (
                itertools.product(range(colors), repeat=pegs - 1)
                if repeats
                else itertools.permutations({*range(colors)} - {first}, pegs - 1)
            )
        )
        return cls.of(codes, (), {})

    @functools.cached_property
    def secrets(self) -> Genes:
        """The codes that can be the secret."""
        return self.guesses[self.secret_ranks]

    def rank(self, code: Code) -> int:
        """A code's place among the guesses, or -1."""
        return self._ranks.get(bytes(code), -1)

    def is_secret(self, code: Code) -> bool:
        """Whether a code can be the secret."""
        return self.rank(code) in self.secret_ranks

    @functools.cached_property
    def _ranks(self) -> dict[bytes, int]:
        return {bytes(code): rank for rank, code in enumerate(self.guesses.tolist())}


def read_lexicon(
    answers: WordSource | None, allowed: WordSource | None
) -> tuple[Lexicon, list[str]]:
    """Some words as codes, and the letters for their colors: A to Z first, if any is used."""
    secrets = list(shipped_words(5)) if answers is None else read_word_list(answers)
    others = [] if allowed is None else read_word_list(allowed, len(secrets[0]))
    used = set("".join(secrets + others))
    latin = [] if used.isdisjoint(string.ascii_uppercase) else list(string.ascii_uppercase)
    letters = latin + sorted(used.difference(latin))
    if len(letters) > MAX_COLORS:
        raise InputError(f"the words need {len(letters)} letters, over the limit of {MAX_COLORS}")
    colors = {ord(letter): color for color, letter in enumerate(letters)}
    hidden, rest = (
        [word.translate(colors).encode() for word in each] for each in (secrets, others)
    )
    given = {"answers": answers, "allowed": allowed}
    files = {name: str(path) for name, path in given.items() if isinstance(path, str | os.PathLike)}
    is_filed = all(name in files for name, source in given.items() if source is not None)
    lexicon = Lexicon.of(hidden, rest, files if is_filed else None)
    return replace(lexicon, is_shipped=answers is None and allowed is None), letters
