"""Self-checks that say how an answer fares, and never stop a notebook."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
import pandas as pd

from ..game import Batch

PASSED = "✓ Correct."
NOT_YET = "✗ Not yet"


class SelfCheck:
    def __init__(self, test: Callable[..., None]) -> None:
        self._test = test

    def __call__(self) -> None:
        """Check the reader's function as it now stands."""
        names = inspect.signature(self._test).parameters
        print(self._outcome(*(self._test.__globals__.get(name, _blank) for name in names)))

    def solution(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Check the course's own answer. It has another name, so that it never stands in for the reader's."""
        print(f"Our solution: {self._outcome(function)}")
        return function

    def _outcome(self, *answers: Any) -> str:
        latest: dict[str, Any] = {}
        try:
            self._test(*(_watched(each, latest) if inspect.isfunction(each) else each for each in answers))
        except NotImplementedError:
            return f"{NOT_YET}: fill in the cell above, run it, and then run this one."
        except Exception as error:
            reason = error if isinstance(error, AssertionError) else f"{type(error).__name__}: {error}"
            lines = [f"{NOT_YET}: {reason}", self._test.__doc__]
            lines += [f"{name} {_shown(value)}" for name, value in latest.items()]
            return "\n".join(filter(None, lines))
        return PASSED


def self_check(test: Callable[..., None]) -> SelfCheck:
    """Check a reader's answer now, and print how it went. It never stops the notebook.

    Parameters
    ----------
    test
        A function whose parameter names the reader's function, which it is handed. Its docstring says what
        that should return. After a wrong answer the docstring is shown, with the input and the value of the
        latest call, so test each value before you ask for the next.

    Returns
    -------
    SelfCheck
        The check. Call it to run it again, or decorate a model answer with its `solution`.

    Examples
    --------
    >>> from fairlib import course
    >>> def double(n):
    ...     return n * n
    >>> @course.self_check
    ... def check(double):
    ...     course.expect(double(2), 4)
    ...     course.expect(double(3), 6)
    ✗ Not yet: the answer should be 6, and yours is 9.
    The input n was 3
    Your function returned 9
    """
    check = SelfCheck(test)
    check()
    return check


def expect(value: Any, right: Any, within: float = 1e-6, what: str = "the answer") -> None:
    """Fail a self-check unless a value is the right one, in whatever container it comes.

    Parameters
    ----------
    value
        What the reader's function returned, or something measured on that.
    right
        A number, a list of numbers, a set if their order does not matter, or None.
    within
        How far a number may be from the right one.
    what
        The value's name in the message.

    Examples
    --------
    >>> from fairlib import course
    >>> course.expect((0.33, 0.67), [1 / 3, 2 / 3], within=0.01)
    """
    if not _agrees(value, right, within):
        raise AssertionError(f"{what} should be {_shown(right)}, and yours is {_shown(value)}.")


def _agrees(value: Any, right: Any, within: float) -> bool:
    if value is None or right is None:
        return value is right
    if isinstance(right, set):
        value = np.sort(value, axis=None)
        right = sorted(right)
    numbers = np.asarray(value, float).squeeze()
    return numbers.shape == np.squeeze(right).shape and np.allclose(numbers, np.squeeze(right), 0, within)


def _watched(function: Callable[..., Any], latest: dict[str, Any]) -> Callable[..., Any]:
    """Wrap a function, so that it leaves the input and the value of its latest call in `latest`."""

    @wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        latest.clear()
        given = inspect.signature(function).bind(*arguments, **options).arguments
        latest.update({f"The input {name} was": value for name, value in given.items()})
        value = latest["Your function returned"] = function(*arguments, **options)
        return value

    return call


def _shown(value: Any) -> str:
    """Write a value as a reader would. One that takes several lines starts on a line of its own."""
    if isinstance(value, Batch):
        return f"a batch with the tolerance {value.tolerance}, and these people:{_shown(value.people)}"
    with np.printoptions(precision=4, legacy="1.25"), pd.option_context("display.max_rows", 12):
        text = f"{value:.6g}" if isinstance(value, float) else str(value)
    return f"\n{text}" if "\n" in text else text


def _blank(*_: Any) -> None:
    raise NotImplementedError
