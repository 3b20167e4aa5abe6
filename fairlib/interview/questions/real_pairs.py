"""Questions about two real people."""

import numpy as np

from ..._utils.arrays import Bools, Ints
from ...evaluation import CheckCertificate
from ...tables.encoding import Column
from ..people import Pairs, People
from ..record import InterviewRecord

N_DRAWN = 20_000


class RealPairs:
    """Every kind of candidates has these attributes and methods."""

    certificate = CheckCertificate  # which says what kind of pair it covers
    margin = 0.01  # by which a gap must pass the tolerance, to be worth a question

    def __init__(self, people: People, columns: list[Column], record: InterviewRecord) -> None:
        self.people = people

    def to_teach(self, fresh: Ints, rng: np.random.RandomState) -> Pairs:
        """Draw many pairs about these people of the pool, who have not been shown yet."""
        return self.people.real(rng.choice(fresh, (N_DRAWN if len(fresh) else 0, 2)))

    def to_open(self, pairs: Pairs, shown: Pairs) -> Bools:
        """Say which of `pairs` suit the questions that everybody is asked first, after those `shown`."""
        return np.ones(len(pairs), bool)

    def to_check(self) -> Pairs:
        """Draw independent random pairs, the same at every call. Each of the unseen serves in one at most."""
        return self.people.real(self.people.couples)

    def like(self, pair: Pairs, fresh: Ints) -> Pairs:
        """Make pairs that put this one's question again."""
        return pair
