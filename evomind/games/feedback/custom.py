"""A rule of the user's: one function, compiled or not, whose every answer is checked."""

import functools
import numbers
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any

import numba
import numpy as np
from numba import literal_unroll

from evomind.core.arrays import Bytes, Floats, Genes
from evomind.core.compiled import Snapshot, explaining, is_compiled
from evomind.core.errors import BlamedError, InputError, quote
from evomind.games.feedback.rule import Rule
from evomind.games.notation import Answer, Code

_MOST_NUMBERS = 256


@dataclass(frozen=True)
class CustomRule(Rule):
    """Calls `function(secret, guess)`: on tuples, or on arrays if it is compiled."""

    tells_wins = False

    function: Callable[..., Any] = field(compare=False)
    #: A legal code, whose answer to itself shows what the answers look like.
    example: Code
    #: Tells rules apart in caches, and unlike the function is the same after pickling.
    token: int = field(default_factory=lambda: uuid.uuid4().int, repr=False)

    @property
    def name(self) -> str:
        """The function's own name."""
        function = getattr(self.function, "func", self.function)  # inside a partial
        return str(getattr(function, "__name__", type(function).__name__)).strip("<>")

    @functools.cached_property
    def is_compiled(self) -> bool:
        return is_compiled(self.function) and not isinstance(self.function, functools.partial)

    @property
    def width(self) -> int:
        return int(np.size(self._first_answer))

    def score(self, secret: Code, guess: Code) -> Answer:
        """The plain function's answer, which a second call must confirm: compiled, if it is."""
        answer, again = self._call(secret, guess), super().score(secret, guess)
        if np.ravel(answer).tolist() != np.ravel(again).tolist():
            cause = "it must depend on the two codes alone"
            cause += ", and compiled, its whole numbers wrap at 64 bits" * self.is_compiled
            raise self._fault(secret, guess, f"gave {quote(answer)}, then {quote(again)}; {cause}")
        return again

    def from_numbers(self, numbers: list[float]) -> Answer:
        answer = super().from_numbers(numbers)
        return answer if isinstance(self._first_answer, tuple) else answer[0]

    def format(self, answer: Answer) -> str:
        return ",".join(map(str, answer)) if isinstance(answer, tuple) else str(answer)

    def fill(self, guesses: Genes, columns: Bytes, out: Floats) -> None:
        try:
            if self.is_compiled:
                with explaining(lambda: f"the rule {self.name}", self.function):
                    self.kernel(guesses, columns, out)
            else:
                self._fill_plainly(guesses, columns, out)
            problem = None if np.isfinite(out).all() else "gave NaN or an infinity"
        except BlamedError:
            raise
        except (Exception, SystemExit) as error:
            problem = f"failed with {error!r}"
        if problem:  # once more, with care, to name the codes
            for guess in map(tuple, guesses.tolist()):
                for code in map(tuple, columns.T.tolist()):
                    self._check_shape(code, guess)
            raise InputError(f"the rule {self.name} {problem}, but not when it was called again")
        out += 0.0  # so that -0.0 has the bits of 0.0

    @functools.cached_property
    def kernel(self) -> Callable[[Genes, Bytes, Floats], None]:
        """`fill` for a compiled function, without the checks of its answers."""
        (score,) = self._snapshot.jitted()
        is_single = not isinstance(self._first_answer, tuple)
        answers = numba.njit(lambda secret, guess: (score(secret, guess),)) if is_single else score

        def fill(guesses: Genes, columns: Bytes, out: Floats) -> None:
            secret, guess = np.empty(len(columns), np.int64), np.empty(len(columns), np.int64)
            for row in range(len(guesses)):
                for code in range(columns.shape[1]):
                    for peg in range(len(columns)):  # afresh, as the rule may write to them
                        secret[peg], guess[peg] = columns[peg, code], guesses[row, peg]
                    place, answer = 0, answers(secret, guess)
                    for number in literal_unroll(answer):
                        out[row, place % out.shape[1], code] = number
                        place += 1
                    if place != out.shape[1]:
                        raise ValueError("answers of different lengths")

        return numba.njit(fill)  # type: ignore[no-any-return]

    def _fill_plainly(self, guesses: Genes, columns: Bytes, out: Floats) -> None:
        form: Any = np.array if is_compiled(self.function) else tuple  # a partial is not compiled
        function, codes = self.function, list(map(form, columns.T.tolist()))
        for row, guess in enumerate(map(form, guesses.tolist())):
            answers = np.array([function(code, guess) for code in codes])
            if answers.dtype.kind in "SUc":
                raise TypeError("answers that are no numbers")
            out[row] = answers.reshape(len(codes), len(out[row])).T

    @functools.cached_property
    def _snapshot(self) -> Snapshot:
        return Snapshot(self.function)

    @functools.cached_property
    def _plain(self) -> Callable[..., Any]:
        return self._snapshot.plain()[0] if self.is_compiled else self.function

    @functools.cached_property
    def _first_answer(self) -> Answer:
        return self._call(self.example, self.example)

    def _check_shape(self, secret: Code, guess: Code) -> None:
        if np.shape(answer := self._call(secret, guess)) != np.shape(self._first_answer):
            first = f"but {quote(self._first_answer)} elsewhere; all answers need the same length"
            raise self._fault(secret, guess, f"gave {quote(answer)}, {first}")

    def _call(self, secret: Code, guess: Code) -> Answer:
        codes = map(np.array, (secret, guess)) if is_compiled(self.function) else (secret, guess)
        try:
            answer = self._plain(*codes)
        except (Exception, SystemExit) as error:
            raise self._fault(secret, guess, f"failed with {error!r}") from error
        answer = answer.tolist() if isinstance(answer, np.ndarray) else answer
        is_many = isinstance(answer, tuple | list)
        parts = answer if is_many else [answer]
        if not (0 < len(parts) <= _MOST_NUMBERS and all(map(_is_number, parts))):
            wanted = f"it must return a finite number, or a tuple of up to {_MOST_NUMBERS}"
            raise self._fault(secret, guess, f"gave {quote(answer)}; {wanted}")
        plain = Rule.from_numbers(self, list(map(float, parts)))
        return plain if is_many else plain[0]

    def _fault(self, secret: Code, guess: Code, what: str) -> InputError:
        return InputError(f"the rule {self.name}({quote(secret)}, {quote(guess)}) {what}")

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Real | np.bool_) and abs(value) < 1e308  # type: ignore[operator]
