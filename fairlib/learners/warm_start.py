"""A class chosen by a name or a classifier, and starting weights that favour its accurate hypotheses."""

from dataclasses import replace
from typing import Any

from .._utils.arrays import Table, Values
from .._utils.checks import binary_labels, one_of
from ..game.settings import Settings
from ..hypotheses.classifiers import ClassifierClass
from ..hypotheses.listed import require_listed
from ..hypotheses.rules import scores, stumps

WARMTH = 150  # one point of error rate costs a hypothesis a factor of e^1.5 in starting weight


def prepare(
    X: Table, y: Values, hypotheses: Any, start: str, settings: Settings, seed: int | None
) -> tuple[Any, Settings]:
    """Return the class that `hypotheses` names, and the settings with the start that `start` names."""
    one_of("start", start, ["uniform", "accurate"])
    if start == "accurate" and settings.feedback == "one-sided":
        raise ValueError(
            'start="accurate" reads all the labels, which one-sided feedback hides. Use "uniform".'
        )
    if hasattr(hypotheses, "fit"):
        hypotheses = ClassifierClass(hypotheses, X, seed=seed or 0)
    elif callable(hypotheses):
        hypotheses = hypotheses(X, binary_labels(y, X))
    if not hasattr(hypotheses, "oracle"):
        one_of("hypotheses, if not a class or a classifier,", hypotheses, ["scores", "stumps"])
        hypotheses = scores(X, y, seed) if hypotheses == "scores" else stumps(X)
    if start == "accurate":
        listed = require_listed(hypotheses, "A warm start")
        error_rates = listed.losses(listed.encode(X), binary_labels(y, X)) / len(X)
        settings = replace(settings, start=-WARMTH * error_rates)
    return hypotheses, settings
