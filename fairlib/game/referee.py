"""The rules that learner, arrivals and auditor must keep, checked in every round."""

from typing import Any, Protocol

import numpy as np

from .._utils.arrays import Features, Floats, Ints, Values, read_only
from .._utils.checks import as_probabilities
from ..hypotheses import HypothesisClass, ListedClass
from ..paper import Complaint, Learner, Policy, Verdict, complaint_about
from ..paper.auditor import ROUNDING
from .rounds import Round
from .settings import Settings


class Played(Protocol):
    """What the referee and the arrivals may read of a game."""

    settings: Settings
    features: Features
    learner: Learner

    @property
    def round(self) -> int: ...

    @property
    def policy(self) -> Policy: ...


def checked_arrivals(rows: Values, labels: Values, game: Played) -> tuple[Ints, Floats]:
    """Return copies of a batch's rows and labels, if there are k of each and the labels are 0 or 1."""
    rows = np.array(rows)
    labels = np.array(labels, dtype=float)
    if rows.shape != (game.settings.batch_size,):
        raise ValueError(f"A batch of {rows.size} people arrived, but batch_size={game.settings.batch_size}.")
    require_rows(rows, len(game.features))
    if labels.shape != rows.shape or not {0, 1}.issuperset(labels.tolist()):
        raise ValueError(f"The arrivals must give each person a label of 0 or 1; got {labels}.")
    return read_only(rows), labels


def checked_replay(played: Round, game: Played) -> Round:
    """Return a recorded round. It counts as audited only if it showed what the game's policy now gives."""
    checked_verdict(played.verdict, game.settings.batch_size)
    rows, labels = checked_arrivals(played.rows, played.labels, game)
    shown = _checked_answers(played.probabilities, len(rows))
    audited = played.audited and np.allclose(shown, checked_probabilities(game.policy, game.features[rows]))
    if game.settings.feedback == "one-sided" and played.accepted is None:
        raise ValueError("Under one-sided feedback, a recorded round must say who was accepted.")
    return played._replace(rows=rows, labels=labels, probabilities=shown, audited=audited)


def require_rows(rows: Ints, n_people: int) -> None:
    if rows.dtype.kind not in "iu" or not all(0 <= row < n_people for row in rows.tolist()):
        raise ValueError(f"A batch must hold row positions, whole numbers from 0 to {n_people - 1}.")


def check_policy(policy: Policy, hypotheses: HypothesisClass) -> None:
    """Refuse a learner's policy unless it is one over the game's class."""
    if not hasattr(policy, "on"):
        raise TypeError(f"policy() must return a Policy(hypotheses, weights); got {type(policy)}.")
    mixed = getattr(policy, "hypotheses", None)
    if not isinstance(mixed, ListedClass):
        return
    names = mixed.names
    if names != getattr(hypotheses, "names", names):
        raise ValueError("The learner mixes other hypotheses than the game's. Give both the same class.")
    if np.shape(policy.weights) != (len(names),):
        raise ValueError(
            f"A policy needs one weight for each of the {len(names)} hypotheses, and the learner's weights "
            f"have the shape {np.shape(policy.weights)}."
        )


def checked_probabilities(policy: Policy, features: Features) -> Floats:
    """Return a batch's probabilities, if the policy's weights or else its answers are proper."""
    if not isinstance(getattr(policy, "hypotheses", None), ListedClass):
        return _checked_answers(policy.on(features), len(features))
    weights = np.asarray(policy.weights, float)
    least = weights.min()
    total = weights.sum()
    if not (least >= -1e-9 and abs(total - 1) < 1e-6):
        raise ValueError(
            "The learner's policy is no mixture: its weights must be finite, not negative, and sum to 1. "
            f"They sum to {total:g}, and the least is {least:g}."
        )
    return read_only(policy.on(features))


def _checked_answers(values: Floats, batch_size: int) -> Floats:
    probabilities = read_only(as_probabilities("A policy's answers", values).copy())
    if probabilities.shape != (batch_size,):
        raise ValueError(f"A policy must give one probability to each of the batch's {batch_size} people.")
    return probabilities


def checked_verdict(verdict: Any, size: int) -> Verdict:
    """Return a verdict, if it is None or two different positions in a batch of this size."""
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


def upheld(verdict: Verdict, probabilities: Floats, alpha: float) -> Complaint | None:
    """Return a verdict's complaint. A gap of α or less is fair at any distance, and makes none."""
    complaint = complaint_about(verdict, probabilities)
    return complaint if complaint and complaint.gap > alpha + ROUNDING else None
