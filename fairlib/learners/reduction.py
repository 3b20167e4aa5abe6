"""The reduction of Bechavod, Jung and Wu: a complaint becomes two fake examples.

Suppose that the auditor complains of a pair, of whom π has favoured one. We would like the learner to pay,
besides its error, a penalty C for each unit of their gap. That sum is the Lagrangian:

    Err(π) + C·(π(higher) − π(lower))

Now pretend that the favoured person came again with label 0, and the other with label 1, each with weight C.
A policy's error on those two is C·π(higher) + C·(1 − π(lower)), which is the penalty plus the constant C.
So a learner that merely keeps its error low on this *fake stream* keeps the Lagrangian low. It need not know
that fairness exists, and it never needs the distance.
"""

from typing import Protocol

import numpy as np

from .._utils.arrays import Features, Floats
from ..game import Batch, Complaint
from ..hypotheses import Deployable


class OnlineLearner(Protocol):
    """An ordinary online learner, which knows nothing of fairness."""

    def policy(self) -> Deployable:
        """Return the policy for the next round."""

    def learn(self, features: Features, labels: Floats, weights: Floats) -> None:
        """Learn from weighted examples."""


def fake_examples(
    features: Features, labels: Floats, complaint: Complaint | None, penalty: float
) -> tuple[Features, Floats, Floats]:
    """Make one round of the fake stream: the real batch, and two fake examples if there was a complaint.

    Parameters
    ----------
    features
        People as the class has encoded them, a row each.
    labels
        Each person's label, 0 or 1.
    complaint
        The round's `Complaint`, or None.
    penalty
        C, the weight of a fake example.

    Returns
    -------
    tuple
        The features, the labels and the weights of the examples.

    Examples
    --------
    >>> import numpy as np, fairlib as fl
    >>> complaint = fl.game.Complaint(higher=0, lower=1, gap=0.9)
    >>> _, labels, weights = fl.learners.fake_examples(np.eye(2), np.array([1, 0]), complaint, penalty=5)
    >>> labels, weights
    (array([1, 0, 0, 1]), array([1., 1., 5., 5.]))
    """
    weights = np.ones(len(labels))
    if complaint is None:
        return features, labels, weights
    pair = features[[complaint.higher, complaint.lower]]
    features = np.concatenate([features, pair])
    labels = np.append(labels, [0, 1])
    weights = np.append(weights, [penalty, penalty])
    return features, labels, weights


class Reduction:
    """Algorithm 2 of chapter 5, which makes a learner for Fair-Batch out of any ordinary online learner.

    Parameters
    ----------
    online
        Anything with `policy()` and `learn(features, labels, weights)`.
    penalty
        C, the weight of a fake example.

    Examples
    --------
    >>> import pandas as pd, fairlib as fl
    >>> X = pd.DataFrame({"savings": [0, 1]})
    >>> hypotheses = fl.stumps(X)
    >>> online = fl.learners.Hedge(hypotheses, fl.Settings(), None).online  # plain exponential weights
    >>> learner = fl.learners.Reduction(online, penalty=5)
    >>> fl.Game(hypotheses, learner, fl.IID(X, [0, 1]), fl.Settings()).play(None, 10).round
    10
    """

    def __init__(self, online: OnlineLearner, penalty: float) -> None:
        self.online = online
        self.penalty = penalty

    def policy(self) -> Deployable:
        return self.online.policy()  # step 1

    def update(self, batch: Batch, labels: Floats, complaint: Complaint | None) -> None:
        # Steps 3 and 4 make the fake stream, and step 5 hands it over.
        features, labels, weights = fake_examples(batch.features, labels, complaint, self.penalty)
        self.online.learn(features, labels, weights)
