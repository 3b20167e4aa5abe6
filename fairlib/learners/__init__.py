"""The learners. They get people, labels and at most one complaint a round, and never the distance."""

from ..protocol import LearnerClass
from .ftpl import ContextFTPL
from .hedge import Hedge
from .reduction import Reduction, fake_examples
from .remembering import Remembering

LEARNERS: dict[str, LearnerClass] = {"remembering": Remembering, "hedge": Hedge, "ftpl": ContextFTPL}

__all__ = ["LEARNERS", "ContextFTPL", "Hedge", "Reduction", "Remembering", "fake_examples"]
