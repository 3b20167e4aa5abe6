"""The learners. They get people, labels and at most one complaint a round, and never the distance."""

from copy import deepcopy
from typing import Any

from .._utils.checks import one_of
from ..game import LearnerClass
from ..game.feedback import Explorer, Exploring
from ..paper import Reduction, fake_examples
from ..rehearsal import Rehearsal
from .fixed import FixedPlayer, fixed_game
from .ftpl import ContextFTPL
from .hedge import Hedge
from .oracle_remembering import OracleRemembering, either_remembering
from .rehearsing import Rehearsing
from .remembering import Remembering, gap_limit, project
from .warm_start import prepare

LEARNERS: dict[str, LearnerClass] = {
    "remembering": either_remembering,
    "hedge": Hedge,
    "ftpl": ContextFTPL,
    "rehearsing": Rehearsing,
}


def learner_class(learner: Any) -> Any:
    """Look up a learner's name. A ready learner is copied, so that every fit starts it afresh."""
    if callable(learner):
        return learner
    if hasattr(learner, "policy"):
        return deepcopy(learner)
    one_of("learner, if not a class,", learner, LEARNERS)
    return LEARNERS[learner]


__all__ = [
    "LEARNERS",
    "ContextFTPL",
    "Explorer",
    "Exploring",
    "FixedPlayer",
    "Hedge",
    "OracleRemembering",
    "Reduction",
    "Rehearsal",
    "Rehearsing",
    "Remembering",
    "fake_examples",
    "fixed_game",
    "gap_limit",
    "learner_class",
    "prepare",
    "project",
]
