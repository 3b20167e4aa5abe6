"""All that the paper's learner needs of a class of hypotheses: an oracle and a separator.

Nobody can list all decision trees, but we can train one. An *oracle* is an ideal training routine: given
weighted examples, it returns the hypothesis with the least weighted error, which is called the *leader*. The
proofs need exactly that, and the usual way to train a tree only comes near it.

A *separator* is a small set of people, such that any two hypotheses disagree about at least one of them. Give
each of those people a random number ν_x, and let each hypothesis collect the numbers of those to whom it says
1. Then no two hypotheses get the same noise, however many there are. The *perturbed* leader minimises

    error(h) + Σ over x in the separator of ν_x·h(x).

Any training routine can be asked for that. A noise of +1.4 is an example with the label 0 and the weight 1.4.
A noise of −2.1 is, up to a constant, an example with the label 1 and the weight 2.1.

Examples
--------
Sort people into 100 cells, and allow every way to label the cells. Nobody can list those 2^100 hypotheses.
But the leader simply says 1 in each cell where that costs less than 0 does, and one person from each cell is
a separator. Here a person is the number of a cell, and a policy comes down to a probability for each cell.

>>> class Rates:
...     def __init__(self, rates):
...         self.rates = rates
...     def on(self, cells):
...         return self.rates[cells]
...     def blend(self, other, share):
...         return Rates((1 - share) * self.rates + share * other.rates)
>>> class Cells:
...     def __init__(self):
...         self.cost_of_one = np.zeros(100)
...     def add(self, cells, labels, weights):
...         np.add.at(self.cost_of_one, cells, weights * (1 - 2 * labels))
...     def leaders(self, noise):
...         return Rates((self.cost_of_one + noise < 0).mean(axis=0))
>>> oracle = Cells()
>>> oracle.add(np.array([7, 7, 8]), labels=np.array([1, 1, 0]), weights=np.ones(3))
>>> oracle.leaders(noise=np.zeros((1, 100))).on([7, 8])
array([1., 0.])
"""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from .policy import Features, FiniteClass, Floats, Policy

Ints = NDArray[np.intp]


class Oracle(Protocol):
    """A training routine for one class, which knows that class's separator.

    It is asked again and again about a growing list of examples. So we hand it each example only once, and it
    keeps whatever totals it needs.
    """

    def add(self, features: Features, labels: Floats, weights: Floats) -> None:
        """Take more weighted examples."""

    def leaders(self, noise: Floats) -> Policy:
        """Find a perturbed leader for each row ν of `noise`, and return the even mixture of those leaders.

        Each row counts as one call of the oracle.
        """


class ExhaustiveOracle:
    """The simplest exact oracle, for a class that can be listed after all. It tries every hypothesis."""

    def __init__(self, hypotheses: FiniteClass, separator: Features) -> None:
        self.hypotheses = hypotheses
        self.losses: Floats = np.zeros(len(hypotheses))
        self._separator_votes = hypotheses.votes(separator)

    def add(self, features: Features, labels: Floats, weights: Floats) -> None:
        self.losses += self.hypotheses.losses(features, labels, weights)

    def leaders(self, noise: Floats) -> Policy:
        return self.hypotheses.mix(self.wins(noise) / len(noise))

    def wins(self, noise: Floats) -> Ints:
        """Count for how many rows of `noise` each hypothesis is the perturbed leader."""
        perturbed = self.losses + noise @ self._separator_votes  # a row for each draw, a column for each h
        return np.bincount(perturbed.argmin(axis=1), minlength=len(self.losses))


def find_separator(votes: NDArray[Any], groups: Ints | None = None) -> list[int]:
    """Choose a separator for a listed class from a crowd. The paper takes one as given, so this way is ours.

    At first all hypotheses are in one group, since nobody has told them apart. We keep choosing the person
    who tells most of them apart, and split each group by its votes on that person.

    Parameters
    ----------
    votes
        h(x), with a row for each person of the crowd and a column for each hypothesis.
    groups
        Leave this out, unless a crowd is so large that it must come in parts. Then give each hypothesis a
        number, which is the same for those that the earlier parts did not tell apart.

    Returns
    -------
    list
        The rows of the people who were chosen. Hypotheses that agree on the whole crowd stay together.
    """
    groups = np.zeros(votes.shape[1], dtype=np.intp) if groups is None else groups
    separator = []
    while (told_apart := _pairs_told_apart(votes, groups)).any():
        person = int(told_apart.argmax())
        separator.append(person)
        _, groups = np.unique(2 * groups + votes[person], return_inverse=True)  # each group splits in two
    return separator


def _pairs_told_apart(votes: NDArray[Any], groups: Ints) -> Ints:
    """Count, for each person, the pairs of hypotheses that share a group and disagree about that person."""
    pairs = np.zeros(len(votes), dtype=np.intp)
    for group in np.flatnonzero(np.bincount(groups) > 1):
        members = votes.T[groups == group]
        ayes = members.sum(axis=0, dtype=np.int32)
        pairs += ayes * (len(members) - ayes)
    return pairs
