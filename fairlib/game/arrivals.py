"""Who arrives in each round, and with which labels."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from .._utils.arrays import Features, Floats, Ints
from .._utils.checks import as_pandas, binary_labels
from ..hypotheses import Deployable
from .referee import checked_arrivals, require_rows
from .rounds import read_only
from .settings import Settings

AHEAD = 256  # rounds drawn in one call


class Played(Protocol):
    """What arrivals read of their game."""

    settings: Settings
    round: int
    features: Features
    policy: Deployable
    learner: Any
    arrivals: Any


class Arrivals(Protocol):
    """Who comes, from the table `X`. Only a class that writes its own `draw` can declare it `iid`."""

    X: Any
    iid: bool

    def draw(self, game: Played, rng: np.random.Generator) -> tuple[Ints, Floats]:
        """The rows and labels of the next batch."""


class IID:
    """Each batch is drawn uniformly from the rows of X, with replacement. Labels are 0 or 1."""

    iid = True

    def __init__(self, X: Any, y: Any) -> None:
        self.X, self.labels = as_pandas(X), binary_labels(y, X)

    def draw(self, game: Played, rng: np.random.Generator) -> tuple[Ints, Floats]:
        rows = self._random_rows(game, rng)
        return rows, self.labels[rows]

    def _random_rows(self, game: Played, rng: np.random.Generator) -> Ints:
        return (rng.random(game.settings.batch_size) * len(self.labels)).astype(np.intp)


class FixedSequence:
    """Given batches of row positions, in order, starting over when they run out."""

    iid = False

    def __init__(self, X: Any, y: Any, batches: Any) -> None:
        self.X, self.labels, self.batches = X, binary_labels(y, X), np.asarray(batches)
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

    def __init__(self, X: Any, choose: Callable[[Floats], tuple[Any, Any]], sees_draws: bool = True) -> None:
        self.X, self.choose, self.sees_draws = X, choose, sees_draws

    def draw(self, game: Played, rng: np.random.Generator) -> tuple[Ints, Floats]:
        policy = game.policy if self.sees_draws else game.learner.policy()
        return self.choose(policy.on(game.features))


def next_arrivals(game: Played, rng: np.random.Generator) -> list[tuple[Ints, Floats, bool]]:
    """The rows and labels of the coming rounds, the soonest last, and whether each is an i.i.d. draw."""
    arrivals, k, n_people = game.arrivals, game.settings.batch_size, len(game.features)
    # Nothing that happens can change the draws of a plain IID, so many are made at once.
    if type(arrivals) is IID and "draw" not in vars(arrivals):
        rows = read_only((rng.random((AHEAD, k))[::-1] * n_people).astype(np.intp))
        return list(zip(rows, arrivals.labels[rows], [True] * AHEAD, strict=True))
    rows, labels = arrivals.draw(game, rng)
    return [(*checked_arrivals(rows, labels, k, n_people), _vouches(arrivals))]


def _vouches(arrivals: object) -> bool:
    """Whether whoever wrote the arrivals' `draw` calls it i.i.d. An inherited claim is about another draw."""
    for owner in (arrivals, *type(arrivals).__mro__):
        own = getattr(owner, "__dict__", {})
        if "iid" in own or "draw" in own:
            return bool(own.get("iid"))
    return False
