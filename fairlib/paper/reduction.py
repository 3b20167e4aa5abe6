"""The reduction, which is the heart of the paper: a complaint becomes two fake examples.

Say that one person got a chance of 0.9 and another 0.2, and that the auditor complains. We would like the
learner to pay, besides its error Err(π), a *penalty* C for each unit of their gap. That sum is the
Lagrangian loss:

    Err(π) + C·(π(higher) − π(lower))

But ordinary learners take only examples. So pretend that the favoured person came again with the label 0, and
the other with the label 1, each with the weight C. The policy's error on those two is 0.9·C + 0.8·C, which is
the 0.7·C that we wanted, plus C. In general it is

    C·π(higher) + C·(1 − π(lower))  =  C·(π(higher) − π(lower)) + C,

and the last C is the same for every policy. So a learner that merely keeps its error low on this *fake
stream* keeps the Lagrangian loss low. It need not know that fairness exists.

Why does that make it fair? Provided that a complaint is a real violation, the learner's gap is above
d + α + ε, and a fair policy's is at most d + α. So each complaint costs the learner C·ε more than it costs a
fair policy, whatever the unknown d is. Chapter 5 sums this over the rounds, into inequality (1):

    regret against the best fair policy  +  C·ε·(number of complaints)  ≤  regret on the fake stream

A *regret* is the learner's total error minus a rival's. On the right, the rival is the best hypothesis on the
fake stream, and an ordinary online learner is built to keep that regret small.
"""

from typing import Protocol

import numpy as np

from .auditor import Complaint
from .fair_batch import Batch
from .policy import Features, Floats, Policy


def fake_examples(
    features: Features, labels: Floats, complaint: Complaint | None, penalty: float
) -> tuple[Features, Floats, Floats]:
    """Make one round of the fake stream: the real batch, and two fake examples if there was a complaint.

    Returns the features, the labels and the weights of those examples.
    """
    weights = np.ones(len(labels))
    if complaint is None:
        return features, labels, weights
    pair = features[[complaint.higher, complaint.lower]]
    features = np.concatenate([features, pair])
    labels = np.concatenate([labels, [0, 1]])
    weights = np.concatenate([weights, [penalty, penalty]])
    return features, labels, weights


class OnlineLearner(Protocol):
    """An ordinary online learner, which knows nothing of fairness. Hedge and Context-FTPL are two."""

    def policy(self) -> Policy:
        """Return the policy for the next round."""

    def learn(self, features: Features, labels: Floats, weights: Floats) -> None:
        """Learn from weighted examples."""


class Reduction:
    """A learner for Fair-Batch, made out of any ordinary online learner. It is chapter 5's Algorithm 2.

    Parameters
    ----------
    online
        Anything with `policy()` and `learn(features, labels, weights)`.
    penalty
        C, the weight of a fake example. It must outweigh the labels that pull a pair apart. Start from 2ε
        divided by the online learner's rate, and raise it if most rounds draw a complaint.
    """

    def __init__(self, online: OnlineLearner, penalty: float) -> None:
        self.online = online
        self.penalty = penalty

    def policy(self) -> Policy:
        return self.online.policy()

    def update(self, batch: Batch, labels: Floats, complaint: Complaint | None) -> None:
        features, labels, weights = fake_examples(batch.features, labels, complaint, self.penalty)
        self.online.learn(features, labels, weights)
