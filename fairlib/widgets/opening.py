"""`fairlib.panel`, which opens the right screen for an interview or a sitting."""

from .._utils.arrays import Values
from .._utils.wording import Words
from ..interview import Interview
from ..sitting import Sitting
from ..tables.outcomes import YES_OUTCOME
from .interview_screen import InterviewScreen
from .panel import Panel


def panel(
    sitting: Sitting | Interview,
    outcome: str = YES_OUTCOME,
    words: Words | None = None,
    ids: Values | None = None,
) -> InterviewScreen | Panel:
    """Open the screen at which a person answers an interview, or judges a sitting.

    After an unfinished trial with `simulate`, the screen begins a new record.

    Parameters
    ----------
    outcome
        What completes "that person's chance of …".
    words
        Plainer names for columns, and for values under keys such as "housing=free".
    ids
        Names for a sitting's rows, which are otherwise counted from 1. An interview has its own.

    Returns
    -------
    InterviewScreen or Panel
        A widget, which a notebook displays.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> X = data.X[["months", "amount", "age"]]
    >>> screen = fl.panel(fl.Interview.scorecard(X, data.y, folder=None), outcome="a loan")
    """
    if sitting.simulated and not sitting.finished:
        sitting.start_again()  # a person never goes on from a program's answers
    if isinstance(sitting, Sitting):
        return Panel(sitting, outcome, words, ids)
    if outcome == YES_OUTCOME:
        outcome = sitting.record.classes.outcome
    return InterviewScreen(sitting, outcome, words)
