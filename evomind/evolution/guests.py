"""Running users' code inside a search: naming it in errors."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from evomind.core.errors import InputError


class GuestError(InputError):
    """An error that already names the user's operator, fitness or algorithm that caused it."""


@contextmanager
def blaming(name: Callable[[], str]) -> Iterator[None]:
    """Turn whatever a user's code raises, or its exit, into an error that starts with its name."""
    try:
        yield
    except GuestError:
        raise
    except InputError as error:
        raise GuestError(f"{name()} broke a rule: {error}") from None
    except SystemExit as error:
        raise GuestError(f"{name()} called sys.exit({error.code!r})") from error
    except Exception as error:
        raise GuestError(f"{name()} raised {error!r}") from error
