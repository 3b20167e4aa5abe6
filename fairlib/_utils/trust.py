"""Input that would almost surely give a wrong result is refused, unless the caller passes `trust=True`."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# A variable of the context, since twins must also get past the checks of a model inside a user's pipeline.
_TRUSTED = ContextVar("trusted", default=False)


class SuspectInput(ValueError):
    """The input is legal, but it is very unlikely to be what was meant."""


@contextmanager
def trusting(trust: bool = True) -> Iterator[None]:
    """Let everything inside this block pass the checks for suspect input, if `trust` is true."""
    token = _TRUSTED.set(trust or trusted())
    try:
        yield
    finally:
        _TRUSTED.reset(token)


def trusted() -> bool:
    return _TRUSTED.get()


def refuse(cause: str) -> None:
    if not trusted():
        raise SuspectInput(f"{cause} If the input is right as it is, pass trust=True.")
