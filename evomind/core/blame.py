"""Naming the user's code that an error came from."""

from collections.abc import Callable

from evomind.core.errors import InputError


class BlamedError(InputError):
    """An error that already names the user's operator, fitness or algorithm that caused it."""


class Blame:
    """A context in which an exception, or an exit, becomes an error that starts with a name."""

    def __init__(self, name: Callable[[], str]) -> None:
        self._name = name

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if error is None or isinstance(error, BlamedError):
            return
        if isinstance(error, InputError):
            raise BlamedError(f"{self._name()} broke a rule: {error}") from None
        if isinstance(error, SystemExit):
            raise BlamedError(f"{self._name()} called sys.exit({error.code!r})") from error
        if isinstance(error, Exception):
            raise BlamedError(f"{self._name()} raised {error!r}") from error
