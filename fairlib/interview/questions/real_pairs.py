"""Questions about two real people."""

from dataclasses import dataclass

import numpy as np

from ..._utils.arrays import Ints
from ..people import Pairs, People


@dataclass
class RealPairs:
    people: People
    n_drawn: int = 20_000

    def to_teach(self, fresh: Ints, rng: np.random.RandomState) -> Pairs:
        return self.people.real(rng.choice(fresh, (self.n_drawn if len(fresh) else 0, 2)))

    def to_check(self) -> Pairs:
        unseen = self.people.unseen
        return self.people.real(unseen[: len(unseen) // 2 * 2].reshape(-1, 2))
