"""A question, the pairs from which it is chosen, and what a kind of question must provide."""

from typing import NamedTuple, Protocol, Self

import numpy as np
import pandas as pd

from ..._utils.arrays import Bools, Floats, Ints
from ...evaluation import CheckCertificate
from ..people import Pairs, People
from ..record import Pair


class Candidates(Protocol):
    certificate: type[CheckCertificate]  # which says what kind of pair it covers
    margin: float  # by which a gap must pass the tolerance, to be worth a question

    def to_teach(self, fresh: Ints, rng: np.random.RandomState) -> Pairs:
        """Many pairs from the pool, about these people, who have not been shown."""

    def to_open(self, pairs: Pairs, shown: Pairs) -> Bools:
        """Which of `pairs` suit the questions that everybody is asked first, after those `shown`."""

    def to_check(self) -> Pairs:
        """Independent random pairs, the same at every call. Each of the unseen serves in one at most."""

    def like(self, pair: Pairs, fresh: Ints) -> Pairs:
        """Pairs that put this one's question again."""


class Offer(NamedTuple):
    """Pairs, with the favoured person first, and the model's own `chances` for them."""

    pairs: Pairs
    chances: Floats

    @classmethod
    def of(cls, pairs: Pairs, chances: Floats) -> Self:
        in_order = chances[:, :1] > chances[:, 1:]
        ends, chances = (np.where(in_order, each, each[:, ::-1]) for each in (pairs.ends, chances))
        return cls(Pairs(ends, pairs.base, pairs.changed), chances)

    @property
    def gaps(self) -> Floats:
        return self.chances[:, 0] - self.chances[:, 1]

    def only(self, positions: Ints | slice) -> Self:
        return type(self)(self.pairs[positions], self.chances[positions])


class _Fields(NamedTuple):
    rows: Ints
    probabilities: Floats
    supposed: bool
    checking: bool


class Question(_Fields):
    """Two `people`, the favoured first, and the `probabilities` to show.

    `rows` are the rows of X that they are, or from which they take the values in which they differ.
    `supposed` says that the probabilities are nearer together than the model's own, and `checking` that the
    question belongs to the check.
    """

    pair: Pair  # these two are no fields, since programs unpack a question into four
    people: pd.DataFrame

    @classmethod
    def about(cls, people: People, pair: Pair, shown: Floats, own: Floats, checking: bool) -> Self:
        question = cls(np.array(pair[:2]), shown, not np.array_equal(shown, own), checking)
        question.pair, question.people = pair, people.shown(pair)
        return question
