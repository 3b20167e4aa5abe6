"""How a classifier from any library turns its chances into decisions."""

from typing import Any

import numpy as np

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
    """Find the cut-off that gives the model's own decisions on X.

    Many may fit between its highest no and its lowest yes. We take a scorecard's own, or else one half, or
    else the roundest. If none fits, it is one half too.
    """
    decisions = decisions_of(model, X, chances, positive)
    highest_no = chances[decisions < 1].max(initial=0)
    lowest_yes = chances[decisions > 0].min(initial=1)
    roundings = [round((highest_no + lowest_yes) / 2, digits) for digits in range(1, 16)]
    stated = getattr(_last_step(model), "cutoff", None)
    candidates = [stated if isinstance(stated, float) else CUTOFF, CUTOFF, *roundings]
    fitting = [c for c in candidates if highest_no - 1e-7 <= c <= lowest_yes + 1e-7 and 0 < c < 1]
    return float(fitting[0]) if fitting else CUTOFF


def _last_step(model: Any) -> Any:
    """Find the classifier that decides, inside any pipeline or search."""
    if hasattr(model, "steps"):
        return _last_step(model.steps[-1][1])
    for name in ("best_estimator_", "model_"):
        if hasattr(model, name):
            return _last_step(getattr(model, name))
    return model
