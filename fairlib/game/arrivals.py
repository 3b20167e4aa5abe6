"""The environment, which chooses who arrives in each round, and with which labels.

The regret bounds hold for any arrivals, even an adversary's. The guarantees on new people need them i.i.d.
"""

from collections.abc import Callable
from types import MethodType
from typing import Any, Protocol

import numpy as np

from .._utils.arrays import Floats, Ints, Table, Values
from .._utils.checks import as_pandas, binary_labels
from .referee import Played, require_rows


class Arrivals(Protocol):
    """People who come from the table `X`. With `iid`, each is drawn independently and in the same way."""

    X: Any

    @property
    def iid(self) -> bool: ...

    def draw(self, game: Played, rng: np.random.Generator) -> tuple[Ints, Floats]:
        """Return the rows and the labels of the next batch."""


class IID:
    """Arrivals that are drawn uniformly from a table's rows, with replacement.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("compas")
    >>> game = fl.Game(fl.stumps(data.X), fl.learners.Hedge, fl.IID(data.X, data.y), fl.Settings())
    >>> game.play(None, 3).rows.shape  # three batches of ten
    (3, 10)
    """

    def __init__(self, X: Table, y: Values) -> None:
        self.X = as_pandas(X)
        self.labels = binary_labels(y, X)

    @property
    def iid(self) -> bool:
        """A subclass that draws in a way of its own must say for itself whether that is i.i.d."""
        return draws_as_iid_does(self)

    def draw(self, game: Played, rng: np.random.Generator) -> tuple[Ints, Floats]:
        rows = self._random_rows(game, rng)
        return rows, self.labels[rows]

    def _random_rows(self, game: Played, rng: np.random.Generator) -> Ints:
        return (rng.random(game.settings.batch_size) * len(self.labels)).astype(np.intp)


class FixedSequence:
    """Arrivals that are given in advance. When the batches run out, they start over.

    Parameters
    ----------
    batches
        A list of batches, each a list of positions in X.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("compas")
    >>> by_age = data.X.age.argsort()[:7000].to_numpy().reshape(700, 10)  # the youngest come first
    >>> arrivals = fl.game.FixedSequence(data.X, data.y, by_age)
    >>> game = fl.Game(fl.stumps(data.X), fl.learners.Hedge, arrivals, fl.Settings(n_rounds=700)).play(None)
    >>> data.X.age.to_numpy()[game.rows[[0, -1], 0]]
    array([18, 61])
    """

    iid = False

    def __init__(self, X: Table, y: Values, batches: Values) -> None:
        self.X = as_pandas(X)
        self.labels = binary_labels(y, X)
        self.batches = np.asarray(batches)
        if self.batches.ndim != 2:
            raise ValueError("batches must be a list of batches, each a list of row positions.")
        require_rows(self.batches.ravel(), len(X))

    def draw(self, game: Played, rng: np.random.Generator) -> tuple[Ints, Floats]:
        rows = self.batches[game.round % len(self.batches)]
        return rows, self.labels[rows]


class Adversary:
    """Arrivals that are chosen by somebody who has seen the deployed policy.

    Parameters
    ----------
    choose
        A function that gets the policy's probabilities for all of X, and returns a batch's rows and their
        labels.
    sees_draws
        With False, it sees another policy from the same learner in the same state. For a learner that draws
        at random, the adversary then knows the odds, but not the dice.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("compas")
    >>> def spiteful(probabilities):  # the ten who are likeliest to be flagged, and all innocent
    ...     return probabilities.argsort()[-10:], [0] * 10
    >>> adversary = fl.game.Adversary(data.X, spiteful)
    >>> game = fl.Game(fl.stumps(data.X), fl.learners.Hedge, adversary, fl.Settings())
    >>> game.play(None, 200).policy.heaviest(1).index[0]
    'never'
    """

    iid = False

    def __init__(
        self, X: Table, choose: Callable[[Floats], tuple[Ints, Floats]], sees_draws: bool = True
    ) -> None:
        self.X = as_pandas(X)
        self.choose = choose
        self.sees_draws = sees_draws

    def draw(self, game: Played, rng: np.random.Generator) -> tuple[Ints, Floats]:
        policy = game.policy if self.sees_draws else game.learner.policy()
        return self.choose(policy.on(game.features))


def draws_as_iid_does(arrivals: Arrivals) -> bool:
    """Say whether these arrivals use `IID`'s own `draw`, which is the only one that we can vouch for."""
    return arrivals.draw == MethodType(IID.draw, arrivals)
