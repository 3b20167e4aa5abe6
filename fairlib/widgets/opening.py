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
    """Open the screen at which a person answers an interview, or judges a sitting."""
    if sitting.simulated and not sitting.finished:
        sitting.start_again()  # a person never goes on from a program's answers
    if isinstance(sitting, Sitting):
        return Panel(sitting, outcome, words, ids)
    if outcome == YES_OUTCOME:
        outcome = sitting.record.classes.outcome
    return InterviewScreen(sitting, outcome, words)
