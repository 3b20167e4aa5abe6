"""The environment, which chooses who arrives in each round, and with which labels.

The regret bounds hold for any arrivals, even an adversary's. The guarantees on new people need them i.i.d.
"""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from .._utils.arrays import Floats, Ints, Table, Values
from .._utils.checks import as_pandas, binary_labels
from .referee import Played, require_rows


class Arrivals(Protocol):
    """People who come from the table `X`. With `iid`, each is drawn independently and in the same way."""

    X: Any
    iid: bool

    def draw(self, game: Played, rng: np.random.Generator) -> tuple[Ints, Floats]:
        """Return the rows and the labels of the next batch."""


class IID:
    """Arrivals that are drawn uniformly from a table's rows, with replacement."""

    iid = True

    def __init__(self, X: Table, y: Values) -> None:
        self.X = as_pandas(X)
        self.labels = binary_labels(y, X)

    def __init_subclass__(cls) -> None:
        """A subclass that draws in its own way must say for itself that it is i.i.d."""
        if "draw" in vars(cls):
            cls.iid = vars(cls).get("iid", False)

    def draw(self, game: Played, rng: np.random.Generator) -> tuple[Ints, Floats]:
        rows = self._random_rows(game, rng)
        return rows, self.labels[rows]

    def _random_rows(self, game: Played, rng: np.random.Generator) -> Ints:
        return (rng.random(game.settings.batch_size) * len(self.labels)).astype(np.intp)


class FixedSequence:
    """Given batches of row positions, in order, starting over when they run out."""

    iid = False

    def __init__(self, X: Table, y: Values, batches: Values) -> None:
        self.X = X
        self.labels = binary_labels(y, X)
        self.batches = np.asarray(batches)
        if self.batches.ndim != 2:
            raise ValueError("batches must be a list of batches, each a list of row positions.")
        require_rows(self.batches.ravel(), len(X))

    def draw(self, game: Played, rng: np.random.Generator) -> tuple[Ints, Floats]:
        rows = self.batches[game.round % len(self.batches)]
        return rows, self.labels[rows]


class Adversary:
    """`choose(probabilities)` sees the deployed policy on all of X, and returns rows and their labels.

    With `sees_draws=False` it sees another policy from the same learner in the same state. For a learner
    that draws at random, that is an independent copy: the adversary knows the odds but not the dice.
    """

    iid = False

    def __init__(
        self, X: Table, choose: Callable[[Floats], tuple[Ints, Floats]], sees_draws: bool = True
    ) -> None:
        self.X = X
        self.choose = choose
        self.sees_draws = sees_draws

    def draw(self, game: Played, rng: np.random.Generator) -> tuple[Ints, Floats]:
        policy = game.policy if self.sees_draws else game.learner.policy()
        return self.choose(policy.on(game.features))


def is_iid(arrivals: Arrivals) -> bool:
    """Say whether the arrivals are i.i.d. Their class cannot vouch for a `draw` that has been replaced."""
    return arrivals.iid and "draw" not in getattr(arrivals, "__dict__", ())
