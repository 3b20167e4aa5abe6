"""Questions about two real people."""

import numpy as np

from ..._utils.arrays import Bools, Ints
from ...evaluation import CheckCertificate
from ...tables.encoding import Column
from ..people import Pairs, People
from ..record import InterviewRecord

N_DRAWN = 20_000


class RealPairs:
    certificate = CheckCertificate
    margin = 0.01

    def __init__(self, people: People, columns: list[Column], record: InterviewRecord) -> None:
        self.people = people

    def to_teach(self, fresh: Ints, rng: np.random.RandomState) -> Pairs:
        return self.people.real(rng.choice(fresh, (N_DRAWN if len(fresh) else 0, 2)))

    def to_open(self, pairs: Pairs, shown: Pairs) -> Bools:
        return np.ones(len(pairs), bool)

    def to_check(self) -> Pairs:
        return self.people.real(self.people.couples)

    def like(self, pair: Pairs, fresh: Ints) -> Pairs:
        return pair
