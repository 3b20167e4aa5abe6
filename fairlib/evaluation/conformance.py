"""A check that a reader's own learner keeps the rules of the game."""

import pickle

import numpy as np
import pandas as pd

from ..auditors.distances import RankDistance
from ..auditors.simulated import SimulatedAuditor
from ..game import IID, Game, LearnerClass, Settings
from ..hypotheses.policy import Policy, expected_error
from ..hypotheses.rules import stumps

ROUNDS = 600


def check_learner(learner: LearnerClass, feedback: str = "full") -> None:
    """Check that a learner of your own keeps the rules of the game. Passing is no proof of a regret bound.

    The learner must deploy proper mixtures, leave alone what it is given and what it has deployed, draw only
    from its own `rng`, learn from labels, and draw fewer complaints when it hears them than when it does not.
    It may explore a good deal. An AssertionError names the first rule that is broken.

    Parameters
    ----------
    feedback
        With "one-sided", decisions are drawn, and only those who are accepted reveal their labels.

    Examples
    --------
    >>> import fairlib as fl
    >>> fl.check_learner(fl.learners.Hedge)
    """
    X = pd.DataFrame({"savings": np.arange(20) % 4, "postcode": np.arange(20) // 10})
    y = X.postcode  # only what the auditor ignores predicts the label
    auditor = SimulatedAuditor(RankDistance(X, ["savings"]))
    hypotheses = stumps(X)
    settings = Settings(epsilon=0.3, batch_size=4, n_rounds=ROUNDS)

    def play(hearing: bool) -> tuple[Game, int]:
        game = Game(hypotheses, learner, IID(X, y), settings, 0, feedback)
        flagged = 0
        for _ in range(ROUNDS):
            policy = game.policy
            _require(isinstance(policy, Policy), "policy() must return a Policy(hypotheses, weights)")
            assert isinstance(policy, Policy)
            weights = np.array(policy.weights)
            proper = (weights >= 0).all() and np.isclose(weights.sum(), 1)
            _require(proper, "a policy's weights must be finite, not negative, and sum to 1")
            batch, shown = game.show()
            features = batch.features.copy()
            verdict = auditor(batch, shown)
            flagged += verdict is not None
            game.step(verdict if hearing else None)
            _require(np.array_equal(weights, policy.weights), "update() changed a deployed policy: copy it")
            _require(np.array_equal(features, batch.features), "update() must not change the batch")
        return game, flagged

    global_state = pickle.dumps(np.random.get_state())  # noqa: NPY002
    (game, heard) = play(True)
    (again, _) = play(True)
    (deaf, ignored) = play(False)
    untouched = global_state == pickle.dumps(np.random.get_state())  # noqa: NPY002
    _require(untouched and game.history.equals(again.history), "all chance must come from the given rng")
    error = expected_error(deaf.average_policy.probabilities(X), y)
    # A learner that ignores labels errs 50%, and one that ignores complaints draws as many either way.
    _require(error < 0.4, f"it must learn from labels, but erred {error:.0%} where one rule is perfect")
    _require(
        heard < 0.9 * ignored, f"it must heed complaints, but drew {heard}, and {ignored} when deaf to them"
    )


def _require(holds: object, rule: str) -> None:
    if not holds:
        raise AssertionError(f"The learner fails the check: {rule}.")
