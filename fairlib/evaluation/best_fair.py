"""What the learner is compared with: the best fair policy in hindsight.

Q_α is the set of policies that are α-fair on every batch of the game. The learner's *regret* is its total
error minus that of the best policy in Q_α. Error and gaps are both linear in a policy's weights w, so that
policy solves a linear programme:

    minimise    Σ w_h·(h's total error)
    subject to  π(x) − π(x') ≤ d(x, x') + α,  for every two people who shared a batch,
                w_h ≥ 0  and  Σ w_h = 1

This reads the distance, so it serves only to judge a simulation. No learner may call it.
"""

from dataclasses import dataclass

import numpy as np

from .._utils.arrays import Features, Floats, Ints
from .._utils.checks import number_in
from .._utils.solver import minimise
from ..auditors.distances import Distance, between_rows
from ..game import Game
from ..hypotheses import ListedClass, Policy
from ..hypotheses.column_generation import Programme
from ..paper import batch_error, fake_examples
from .violations import worst_violations

CONSTRAINTS_A_PASS = 30
CALLS_A_PASS = 5  # of the oracle, for a class that is not listed
MOST_CALLS = 150
Examples = tuple[Features, Floats, Floats]  # people, labels and weights


@dataclass(frozen=True)
class Hindsight:
    """The best policy in Q_α, its error in each round, and the learner's regret against it.

    An `approximate` policy is in Q_α, but may not be the best there. So the true regret is at least this one.
    """

    policy: Policy
    errors: Floats
    regret: float
    approximate: bool = False


def best_fair_policy(game: Game, distance: Distance, alpha: float | None = None) -> Hindsight:
    """Find the most accurate policy that is α-fair on every batch that has been played.

    Parameters
    ----------
    alpha
        α. By default it is the game's.

    Returns
    -------
    Hindsight
        Its `policy`, its `errors` in each round, and the learner's `regret` against it. For a class that is
        not listed, the policy is sought through the oracle, and is marked as `approximate`.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("compas")
    >>> distance = fl.RankDistance(data.X, data.relevant)
    >>> game = fl.Game(fl.stumps(data.X), fl.learners.Hedge, fl.IID(data.X, data.y), fl.Settings())
    >>> best = fl.best_fair_policy(game.play(fl.SimulatedAuditor(distance)), distance)
    >>> round(float(best.errors.mean() / 10), 2)  # for each person
    0.41
    """
    alpha = game.settings.alpha if alpha is None else alpha
    number_in("alpha", alpha, 0, closed=True)
    policy = FairRegion(game, distance, alpha).best_on(_fake_stream(game, penalty=0))
    errors = batch_error(policy.on(game.features)[game.rows], game.labels)
    regret = float(game.history.error.sum() - errors.sum())
    return Hindsight(policy, errors, regret, approximate=not isinstance(game.hypotheses, ListedClass))


def lagrangian_regret(game: Game, distance: Distance) -> float:
    """Measure the regret in the Lagrangian loss against Q_α, by which the talk states its theorems.

    The penalty C is the learner's last. For a learner without one, it is that of the game's settings. If the
    class is not listed, the comparator is sought through the oracle, so the true regret is at least this.

    Returns
    -------
    float
        The learner's total of error + C × the gaps complained of, minus the least that a fair policy has.
    """
    penalty = getattr(game.learner, "penalty", game.settings.constants(game.hypotheses)[1])
    features, labels, weights = _fake_stream(game, penalty)
    best = FairRegion(game, distance, game.settings.alpha).best_on((features, labels, weights))
    # On a complaint's two fake examples, a policy errs by its gap plus 1.
    learners_loss = game.history.error.sum() + penalty * (game.history.gap + 1).sum()
    return float(learners_loss - weights @ np.abs(best.on(features) - labels))


def _fake_stream(game: Game, penalty: float) -> Examples:
    """Gather a whole game's examples: those of the quiet rounds, and then those of each complaint's round."""
    if game.round == 0:
        raise ValueError("The best fair policy needs a game with at least one round played.")
    rows, labels = game.rows, game.labels
    quiet = ~game.history.complaint.to_numpy()
    parts = [fake_examples(rows[quiet].ravel(), labels[quiet].ravel(), None, penalty)]
    parts += [
        fake_examples(rows[t], labels[t], complaint, penalty) for t, complaint in game.complaints.items()
    ]
    rows, labels, weights = map(np.concatenate, zip(*parts, strict=True))
    return game.features[rows], labels, weights


class FairRegion:
    """Q_α, for one game.

    A long game has too many pairs to list. So we begin with no constraint, and keep adding those that the
    best policy so far breaks, until it breaks none.
    """

    def __init__(self, game: Game, distance: Distance, alpha: float) -> None:
        self._game = game
        self._between = between_rows(distance, game.arrivals.X)
        self._alpha = alpha

    def best_on(self, examples: Examples) -> Policy:
        """Find the policy of Q_α with the least weighted error."""
        hypotheses = self._game.hypotheses
        if not isinstance(hypotheses, ListedClass):
            return self._through_oracle(examples)
        losses = hypotheses.losses(*examples)
        pairs = np.empty((0, 2), np.intp)
        while True:
            higher, lower = pairs.T
            policy = best_policy_within(
                hypotheses, losses, self._game.features, higher, lower, self._limits(pairs)
            )
            broken = self._broken_by(policy)
            if not len(broken):
                return policy
            pairs = np.vstack([pairs, broken])

    def _through_oracle(self, examples: Examples) -> Policy:
        """Generate columns until the oracle stops helping or its calls are used up, and end fair."""
        programme = Programme(self._game.hypotheses)
        programme.add_examples(*examples)
        while True:
            calls_before = programme.oracle_calls
            policy = programme.solve(CALLS_A_PASS if calls_before < MOST_CALLS else 0)
            still_improving = programme.oracle_calls - calls_before == CALLS_A_PASS
            worst = self._broken_by(policy)[-CONSTRAINTS_A_PASS:]
            if len(worst):
                programme.add_pairs(self._game.features[worst.ravel()], self._limits(worst))
            elif not still_improving:
                return policy

    def _broken_by(self, policy: Policy) -> Ints:
        """List the pairs whom a policy treats unfairly, the favoured person first and the worst pair last."""
        probabilities = policy.on(self._game.features)
        return worst_violations(probabilities, self._game.rows, self._between, self._alpha)

    def _limits(self, pairs: Ints) -> Floats:
        return self._between(*pairs.T) + self._alpha


def best_policy_within(
    hypotheses: ListedClass, losses: Floats, features: Features, higher: Ints, lower: Ints, limits: Floats
) -> Policy:
    """Find the most accurate policy that keeps the gaps of given pairs within given limits.

    The solver is slow with many constraints, and few of them bind. So it gets the 30 that are broken most,
    then 30 more, and so on.

    Parameters
    ----------
    losses
        Each hypothesis's error.
    higher, lower
        For each pair, two rows of `features`.
    limits
        For each pair, the most that π(higher) − π(lower) may be.
    """
    if np.isnan(limits).any():
        raise ValueError("limits must be numbers; some are NaN.")
    active = np.empty(0, dtype=np.intp)
    while True:
        directions = hypotheses.votes(features[higher[active]]) - hypotheses.votes(features[lower[active]])
        weights = minimise(losses, directions, limits[active], A_eq=np.ones((1, len(losses))), b_eq=[1])
        policy = Policy(hypotheses, np.maximum(weights, 0))
        probabilities = policy.on(features)
        excess = probabilities[higher] - probabilities[lower] - limits
        excess[active] = 0  # met, up to the solver's own tolerance
        broken = np.flatnonzero(excess > 1e-9)
        if not len(broken):
            return policy
        # People with equal votes give equal constraints, which would crowd out the rest.
        distinct = np.unique(excess[broken], return_index=True)[1]
        active = np.append(active, broken[distinct[-CONSTRAINTS_A_PASS:]])
