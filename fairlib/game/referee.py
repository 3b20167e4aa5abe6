"""The rules that learner, arrivals and auditor must keep, checked in every round."""

from typing import Any

import numpy as np

from .._utils.arrays import Floats, Ints
from .._utils.checks import as_probabilities
from ..hypotheses import Deployable, Policy
from .rounds import Verdict, read_only


def checked_arrivals(rows: Any, labels: Any, batch_size: int, n_people: int) -> tuple[Ints, Floats]:
    rows, labels = np.array(rows), np.array(labels, dtype=float)
    if rows.shape != (batch_size,):
        raise ValueError(f"A batch of {rows.size} people arrived, but batch_size={batch_size}.")
    require_rows(rows, n_people)
    if labels.shape != rows.shape or not {0, 1}.issuperset(labels.tolist()):
        raise ValueError(f"The arrivals must give each person a label of 0 or 1; got {labels}.")
    return read_only(rows), labels


def require_rows(rows: Ints, n_people: int) -> None:
    if rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= n_people:
        raise ValueError(f"A batch must hold row positions, whole numbers from 0 to {n_people - 1}.")


def require_policy_over(hypotheses: Any, policy: Any) -> None:
    if not hasattr(policy, "on"):
        raise TypeError(f"policy() must return a Policy(hypotheses, weights); got {type(policy)}.")
    if not isinstance(policy, Policy):
        return
    names = policy.hypotheses.names
    if names != getattr(hypotheses, "names", names):
        raise ValueError("The learner mixes other hypotheses than the game's. Give both the same class.")
    if np.shape(policy.weights) != (len(names),):
        raise ValueError(
            f"A policy needs one weight for each of the {len(names)} hypotheses, and the learner's weights "
            f"have the shape {np.shape(policy.weights)}."
        )


def checked_probabilities(policy: Deployable, features: Any) -> Floats:
    """Proper weights make proper probabilities for everybody. Other policies are checked on the batch."""
    weights = getattr(policy, "weights", None)
    if weights is None:
        return shown_probabilities(policy.on(features), len(features))
    weights = np.asarray(weights, float)
    least, total = weights.min(), weights.sum()
    if not (least >= -1e-9 and abs(total - 1) < 1e-6):
        raise ValueError(
            "The learner's policy is no mixture: its weights must be finite, not negative, and sum to 1. "
            f"They sum to {total:g}, and the least is {least:g}."
        )
    probabilities: Floats = read_only(policy.on(features))
    return probabilities


def shown_probabilities(values: Any, batch_size: int) -> Floats:
    probabilities: Floats = read_only(as_probabilities("A policy's answers", values).copy())
    if probabilities.shape != (batch_size,):
        raise ValueError(f"A policy must give one probability to each of the batch's {batch_size} people.")
    return probabilities


def checked_verdict(verdict: Any, size: int) -> Verdict:
    if verdict is None:
        return None
    pair = list(verdict) if np.iterable(verdict) else []
    if len(pair) != 2 or not all(isinstance(i, int | np.integer) and not isinstance(i, bool) for i in pair):
        raise ValueError(f"A verdict is None or two whole positions in the batch; got {verdict!r}.")
    i, j = map(int, pair)
    if not (0 <= i < size and 0 <= j < size):
        raise ValueError(f"The pair ({i}, {j}) is out of range: positions run from 0 to {size - 1}.")
    if i == j:
        raise ValueError(f"The pair ({i}, {j}) names one person twice.")
    return i, j
