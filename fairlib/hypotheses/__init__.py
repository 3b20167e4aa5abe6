"""What a learner chooses among: classes of rules that say 0 or 1, and policies, which mix them."""

from .._utils.migrations import moved_names
from ..paper import Oracle, softmax
from .classifiers import ClassifierClass
from .listed import ListedClass
from .oracle import HypothesisClass
from .oracle_only import Labellings
from .outside_models import RowScores, probabilities_of
from .policy import Policy, expected_error
from .rules import scores, stumps

__getattr__ = moved_names(__name__)
__all__ = [
    "ClassifierClass",
    "HypothesisClass",
    "Labellings",
    "ListedClass",
    "Oracle",
    "Policy",
    "RowScores",
    "expected_error",
    "probabilities_of",
    "scores",
    "softmax",
    "stumps",
]
