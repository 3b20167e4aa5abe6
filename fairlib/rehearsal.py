"""Rehearsal: the paper's learner, reminded of old complaints. It is ours, and chapter 8 explains it.

The reduction forgets a complaint after one update, so the auditor must make it again and again. But the
complaint stays true. Say that α = ε = 0.1, and that the auditor objects to a gap of 0.6. Then the pair's
distance is below 0.4, and no fair policy will ever give them a gap above 0.5. We call that their *limit*.

So before it deploys a policy, the learner tries it on every pair that has drawn a complaint. If a gap passes
its limit by more than a *margin*, the learner files that pair's two fake examples again, and tries its next
policy. That is one *rehearsal*.

Like `paper`, this file needs only NumPy.
"""

import numpy as np

from .paper import Batch, Complaint, Policy, Reduction
from .paper.policy import Features, Floats

MARGIN = 0.25  # times ε
MOST_REHEARSALS = 100  # before one policy is deployed


def limit_after(gap: float, alpha: float, epsilon: float) -> float:
    """Work out a pair's limit. A person may object to any gap, but one of α is fair at every distance."""
    return max(gap - epsilon, alpha)


class Rehearsal:
    """Any reduction, wrapped so that it files old complaints again by itself.

    Parameters
    ----------
    reduction
        A ready `Reduction`. Each rehearsal has the weight of its `penalty`.
    most
        The most rehearsals before one policy is deployed, since a mixture of very few draws may never pass.
        Stopping costs nothing in the bound on regret, but the bound on complaints assumes that it passed.

    Attributes
    ----------
    filings
        For each complaint, how often its fake examples have been filed. The first time was the auditor's.
    reminding
        Set this to False, and it only keeps the complaints, until you set it to True again.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("compas")
    >>> auditor = fl.SimulatedAuditor(fl.RankDistance(data.X, data.relevant))
    >>> hypotheses = fl.stumps(data.X)
    >>> hedge = fl.paper.Reduction(fl.paper.ExponentialWeights(hypotheses, rate=0.04), penalty=5)
    >>> learner = fl.learners.Rehearsal(hedge, alpha=0.1, epsilon=0.1)
    >>> game = fl.Game(hypotheses, learner, fl.IID(data.X, data.y), fl.Settings()).play(auditor)
    >>> len(game.complaints), learner.rehearsals
    (17, 375)
    """

    def __init__(
        self, reduction: Reduction, alpha: float, epsilon: float, most: int = MOST_REHEARSALS
    ) -> None:
        self.reduction = reduction
        self.alpha = alpha
        self.epsilon = epsilon
        self.margin = MARGIN * epsilon
        self.most = most
        self.reminding = True
        self.pairs: list[Features] = []  # each with the favoured person first
        self.limits: list[float] = []
        self.filings: list[int] = []

    def policy(self) -> Policy:
        policy = self.reduction.policy()
        if not (self.reminding and self.pairs):
            return policy
        people = np.concatenate(self.pairs)
        for _ in range(self.most):
            chances = policy.on(people)
            excess = chances[0::2] - chances[1::2] - self.limits - self.margin
            excess = excess.round(12)  # M draws make exact ties common, and every machine must see them alike
            worst = int(excess.argmax())
            if excess[worst] <= 0:
                break
            self._file_again(worst)
            policy = self.reduction.policy()
        return policy

    def update(self, batch: Batch, labels: Floats, complaint: Complaint | None) -> None:
        self.reduction.update(batch, labels, complaint)
        if complaint:
            self.pairs.append(batch.features[[complaint.higher, complaint.lower]])
            self.limits.append(limit_after(complaint.gap, self.alpha, self.epsilon))
            self.filings.append(1)

    def _file_again(self, complaint: int) -> None:
        labels = np.array([0.0, 1.0])
        weights = np.full(2, self.penalty)
        self.reduction.online.learn(self.pairs[complaint], labels, weights)
        self.filings[complaint] += 1

    @property
    def rehearsals(self) -> int:
        """U, the number of rehearsals so far."""
        return sum(self.filings) - len(self.filings)

    @property
    def penalty(self) -> float:
        """C, the weight of a fake example."""
        return self.reduction.penalty

    @property
    def linear_in_labels(self) -> bool:
        """Rehearsal reads no label, so it suits one-sided feedback if the reduction does."""
        return getattr(self.reduction, "linear_in_labels", False)
