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

    Parameters
    ----------
    X
        The table, with a row for each person.
    y
        Each row's label, 0 or 1.

    Examples
    --------
    >>> import pandas as pd, fairlib as fl
    >>> X = pd.DataFrame({"savings": [0, 1]})
    >>> fl.IID(X, [0, 1]).labels
    array([0., 1.])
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
    X
        The table, with a row for each person.
    y
        Each row's label, 0 or 1.
    batches
        A list of batches, each a list of positions in X.

    Examples
    --------
    >>> import pandas as pd, fairlib as fl
    >>> X = pd.DataFrame({"savings": [0, 1]})
    >>> arrivals = fl.game.FixedSequence(X, [0, 1], batches=[[0, 1], [1, 1]])
    >>> game = fl.Game(fl.stumps(X), fl.learners.Hedge, arrivals, fl.Settings(batch_size=2))
    >>> game.play(None, 3).rows.tolist()
    [[0, 1], [1, 1], [0, 1]]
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
    X
        The table, with a row for each person.
    choose
        A function that gets the policy's probabilities for all of X, and returns a batch's rows and their
        labels.
    sees_draws
        With False, it sees another policy from the same learner in the same state. For a learner that draws
        at random, the adversary then knows the odds, but not the dice.

    Examples
    --------
    >>> import pandas as pd, fairlib as fl
    >>> X = pd.DataFrame({"savings": [0, 1]})
    >>> def spiteful(probabilities):  # each label is the one that the policy finds less likely
    ...     return [0, 1], probabilities < 0.5
    >>> adversary = fl.game.Adversary(X, spiteful)
    >>> game = fl.Game(fl.stumps(X), fl.learners.Hedge, adversary, fl.Settings(batch_size=2))
    >>> bool(game.play(None, 10).history.error.mean() >= 1)
    True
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
