"""The one error family. The API shows each as problem JSON, the command line as one line."""

from collections.abc import Iterator
from contextlib import contextmanager


class FitmotionError(Exception):
    """A failure whose message is written for the person who caused it or can mend it."""

    def __init__(self, message: str, **details: object) -> None:
        super().__init__(message)
        self.details = details


class InvalidInputError(FitmotionError):
    """The input is malformed, or cannot be what it claims to be."""


class TooLargeError(InvalidInputError):
    """The input is past a stated limit."""


class UnauthenticatedError(FitmotionError):
    """Nobody is signed in."""


class ForbiddenError(FitmotionError):
    """The person signed in may not do this."""


class NotFoundError(FitmotionError):
    """There is no such thing, or it belongs to somebody else."""


class ConflictError(FitmotionError):
    """The request contradicts what is already stored."""


class TooManyAttemptsError(FitmotionError):
    """Signing in has failed too often; it may be tried again in a few minutes."""


class UnavailableError(FitmotionError):
    """The store or the model cannot answer now; the same request may succeed later."""


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Start the message of any bad input with the file or field that it came from."""
    try:
        yield
    except InvalidInputError as error:
        raise type(error)(f"{source}: {error}") from error


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Turn a failed import into a message that says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise UnavailableError(
            f"this needs {error.name}: run `pip install '.[{extra}]'` in fitmotion's folder"
        ) from error
