"""A question, and the pairs from which it is chosen."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from ..._utils.arrays import Floats, Ints
from ..people import Pairs, People
from ..record import Pair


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


@dataclass(frozen=True, eq=False)
class Question:
    """Two people, the favoured first, and the chances with which they are to be shown.

    Parameters
    ----------
    rows
        The rows of X that they are or, for twins, from which they take the values in which they differ.
    probabilities
        The two chances.
    supposed
        Whether those are nearer together than the model's own.
    checking
        Whether the question belongs to the check.
    pair
        The two people, as the record names them.
    people
        The two people, as a table.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> X = data.X[["months", "amount", "age"]]
    >>> fl.Interview.scorecard(X, data.y, folder=None).question.checking
    False
    """

    rows: Ints
    probabilities: Floats
    supposed: bool
    checking: bool
    pair: Pair
    people: pd.DataFrame


def question_about(people: People, pair: Pair, shown: Floats, own: Floats, checking: bool) -> Question:
    """Ask about a pair at the chances `shown`, to whom the model itself gives the chances `own`."""
    supposed = not np.array_equal(shown, own)
    return Question(np.array(pair[:2]), shown, supposed, checking, pair, people.shown(pair))
