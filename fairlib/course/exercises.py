"""Self-checks that say how an answer fares, and never stop a notebook."""

import inspect
import reprlib
from collections.abc import Callable
from functools import wraps
from typing import Any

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
        returned: list[Any] = []
        try:
            self._test(*(_watched(each, returned) if inspect.isfunction(each) else each for each in answers))
        except NotImplementedError:
            return f"{NOT_YET}: fill in the cell above, run it, and then run this one."
        except Exception as error:
            reason = str(error) or type(error).__name__
            if not (returned and self._test.__doc__):
                return f"{NOT_YET}: {reason}"
            # Any other error is the check's own, as it trips over a value of the wrong kind.
            reason = reason if isinstance(error, AssertionError) else "the check cannot use that value"
            return f"{NOT_YET}: {reason}. {self._test.__doc__} Yours returned {reprlib.repr(returned[0])}."
        return PASSED


def self_check(test: Callable[..., None]) -> SelfCheck:
    """Check a reader's answer now, and print how it went. It never stops the notebook.

    Parameters
    ----------
    test
        A function whose parameter names the reader's function, which it is handed. Its docstring says what
        that should return, and is shown after a wrong answer.

    Returns
    -------
    selfCheck
        The check. Call it to run it again, or decorate a model answer with its `solution`.

    Examples
    --------
    >>> from fairlib import course
    >>> def double(n):
    ...     return 2 * n
    >>> @course.self_check
    ... def check(double):
    ...     assert double(2) == 4
    ✓ Correct.
    """
    check = SelfCheck(test)
    check()
    return check


def _watched(function: Callable[..., Any], returned: list[Any]) -> Callable[..., Any]:
    """Wrap a function, so that it leaves its latest value in `returned`, or nothing if it fails."""

    @wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        returned.clear()
        returned.append(function(*arguments, **options))
        return returned[0]

    return call


def _blank(*_: Any) -> None:
    raise NotImplementedError
