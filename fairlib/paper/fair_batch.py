"""Fair-Batch, the game between a learner, an environment and an auditor. It is chapter 4's Algorithm 1.

In each round:

1. The learner deploys a policy π.
2. The environment chooses a batch of people, and their labels.
3. The auditor sees those people and their probabilities, and may name one unfairly treated pair.
4. The learner sees the batch, the labels and that complaint.
5. It incurs the misclassification loss, Σ |π(x) − y|,
6. and the fairness loss, which is 1 if there was a complaint.

The learner should draw few complaints, and err little more than the best fair policy would have. Nothing is
assumed about the environment: anybody may arrive in any round.
"""

from collections.abc import Callable, Iterable
from typing import Any, Protocol

import numpy as np

from .auditor import Complaint, Verdict, complaint_about
from .policy import Features, Floats, Policy


class Batch:
    """The people of one round, and the probabilities that the deployed policy gave them."""

    def __init__(self, features: Features, probabilities: Floats) -> None:
        self.features = features
        self.probabilities = probabilities


class Learner(Protocol):
    """What the game asks of a learner. `Reduction`, in the next file, is the paper's answer."""

    def policy(self) -> Policy:
        """Return the policy to deploy in the next round."""

    def update(self, batch: Batch, labels: Floats, complaint: Complaint | None) -> None:
        """Learn from one round."""


class FairBatch:
    """One game. `play` runs it with a program as the auditor.

    A person cannot be called like a function. So a round also comes in two halves: `show` takes it up to the
    auditor, and `step` finishes it. In between, `complaint_about` turns the verdict into a complaint.
    """

    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.policy = learner.policy()  # step 1 of the first round
        self.average = RunningAverage(self.policy)

    def play(
        self, arrivals: Iterable[tuple[Features, Floats]], auditor: Callable[[Batch], Verdict]
    ) -> tuple[float, int]:
        """Play a round for each batch of people and labels, and return the totals of the two losses."""
        error = 0.0
        n_complaints = 0
        for features, labels in arrivals:  # step 2
            batch = self.show(features)
            complaint = complaint_about(auditor(batch), batch.probabilities)  # step 3
            self.step(batch, labels, complaint)
            error += batch_error(batch.probabilities, labels)  # step 5
            n_complaints += complaint is not None  # step 6
        return error, n_complaints

    def show(self, features: Features) -> Batch:
        """Give these people their probabilities under the deployed policy."""
        return Batch(features, self.policy.on(features))

    def step(self, batch: Batch, labels: Floats, complaint: Complaint | None) -> None:
        """Let the learner learn from the round, and deploy its next policy."""
        self.learner.update(batch, labels, complaint)  # step 4
        self.average.add(self.policy)
        self.policy = self.learner.policy()  # step 1 of the next round

    @property
    def average_policy(self) -> Policy:
        """The mean of the policies that have been played, which is the one to take away."""
        return self.average.policy


class RunningAverage:
    """The mean of some policies, which is itself a policy.

    If complaints were rare, most of the deployed policies were within the tolerance on the batches that they
    met. The last one may not have been. So chapter 7's guarantees about new people are about the mean.
    """

    def __init__(self, placeholder: Policy) -> None:
        self.policy = placeholder  # the first policy that is added replaces it
        self.count = 0

    def add(self, policy: Policy) -> None:
        self.count += 1
        self.policy = self.policy.blend(policy, share=1 / self.count)


def batch_error(probabilities: Floats, labels: Floats) -> Any:
    """Count the wrong decisions that are to be expected. Given a row for each batch, it counts in each."""
    return np.abs(probabilities - labels).sum(axis=-1)
