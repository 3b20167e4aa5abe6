import numpy as np
import pytest

import fairlib as fl
from fairlib.learners import LEARNERS, Hedge, Remembering


@pytest.mark.parametrize("name", LEARNERS)
def test_our_learners_pass(name):
    fl.check_learner(LEARNERS[name])


class Deaf(Hedge):
    def update(self, batch, labels, complaint):
        super().update(batch, labels, None)


class Idle(Hedge):
    def update(self, batch, labels, complaint):
        pass


class Unseeded(Hedge):
    def update(self, batch, labels, complaint):
        super().update(batch, labels + np.random.default_rng().random(len(labels)) / 100, complaint)


class Unnormalised(Remembering):
    def policy(self):
        return fl.Policy(self.hypotheses, 2 * self.weights)


class Aliased(Remembering):
    def update(self, batch, labels, complaint):
        self.weights[:] = np.roll(np.arange(len(self.weights)) == 0, 1)


@pytest.mark.parametrize(
    ("learner", "rule"),
    [
        (Deaf, "heed complaints"),
        (Idle, "learn from labels"),
        (Unseeded, "given rng"),
        (Unnormalised, "sum to 1"),
        (Aliased, "deployed policy"),
    ],
)
def test_each_fault_is_named(learner, rule):
    with pytest.raises(AssertionError, match=rule):
        fl.check_learner(learner)


def test_a_learner_may_explore_a_good_deal():
    class Curious(Remembering):
        def __init__(self, hypotheses, settings, rng):
            super().__init__(hypotheses, settings, rng)
            self.rng = rng

        def policy(self):
            anything = np.eye(len(self.weights))[self.rng.integers(len(self.weights))]
            return fl.Policy(self.hypotheses, anything if self.rng.random() < 0.3 else self.weights)

    fl.check_learner(Curious)
