"""How a classifier from any library turns its chances into decisions."""

from typing import Any

import numpy as np
from scipy.special import expit

from .arrays import Floats, Label, Table

CUTOFF = 0.5  # where nothing says otherwise


def decided(chances: Any, cutoff: float | None) -> Any:
    """Say how often each person gets a yes: always or never at a `cutoff`, and by lottery without one."""
    return chances if cutoff is None else (chances >= cutoff) * 1.0


def decisions_of(model: Any, X: Table, chances: Floats, positive: Label | None) -> Floats:
    """Say how often each row of X, with these `chances`, gets `positive` by the model's own rule."""
    last = _last_step(model)
    if hasattr(last, "chances") or hasattr(last, "probabilities"):  # one of our models or policies
        return np.asarray(decided(chances, getattr(last, "cutoff", None)))
    if hasattr(model, "predict"):
        return np.asarray(np.ravel(model.predict(X)) == positive, float)
    return np.asarray(decided(chances, CUTOFF))


def cutoff_of(model: Any, X: Table, chances: Floats, positive: Label | None) -> float:
    """Find the cut-off that gives the model's own decisions on X. If none does, it is one half."""
    decisions = decisions_of(model, X, chances, positive)
    highest_no = chances[decisions < 1].max(initial=0)
    lowest_yes = chances[decisions > 0].min(initial=1)
    # Many cut-offs fit between those two, so one that the model states comes first.
    candidates = [*_stated(_last_step(model)), CUTOFF, (highest_no + lowest_yes) / 2]
    fitting = [cutoff for cutoff in candidates if highest_no - 1e-7 <= cutoff <= lowest_yes + 1e-7]
    return float(next((cutoff for cutoff in fitting if 0 < cutoff < 1), CUTOFF))


def _stated(model: Any) -> list[float]:
    """List the cut-offs that a model's own threshold may stand for.

    A threshold may concern either class, and either its chance or its log-odds.
    """
    stated = [getattr(model, name, None) for name in ("cutoff", "best_threshold_", "threshold")]
    numbers = [float(value) for value in stated if isinstance(value, int | float | np.floating)]
    return [cutoff for t in numbers for cutoff in (t, round(1 - t, 12), expit(t), expit(-t))]


def _last_step(model: Any) -> Any:
    """Find the classifier that decides, inside any pipeline or search."""
    if hasattr(model, "steps"):
        return _last_step(model.steps[-1][1])
    for name in ("best_estimator_", "model_"):
        if hasattr(model, name):
            return _last_step(getattr(model, name))
    return model
