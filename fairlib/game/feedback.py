"""One-sided feedback, in which only the accepted reveal their labels. It is ours: see chapter 14.

A hypothesis's error on (x, y) is y + h(x)·(1 − 2y), and the first term is the same for all. So only 1 − 2y
matters, and accepted·(1 − 2y)/π(x) estimates it without bias. To keep π(x) away from 0, the deployed policy
mixes in "accept everybody" with weight ζ.
"""

from typing import Any

import numpy as np

from .._utils.arrays import Floats
from ..hypotheses import HypothesisClass
from ..paper import Batch, Complaint, Learner, Policy
from .settings import Settings


class Explorer:
    """The two steps that one-sided feedback needs. With full feedback, it changes nothing.

    Parameters
    ----------
    hypotheses
        A class that has the rule "always".

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("compas")
    >>> hypotheses = fl.stumps(data.X)
    >>> never = fl.cautious_policy(hypotheses, data.X, data.y, tolerance=0)
    >>> explorer = fl.learners.Explorer(hypotheses, fl.Settings(feedback="one-sided"))
    >>> explorer.mixed(never).probabilities(data.X[:3])
    array([0.03, 0.03, 0.03])
    """

    def __init__(self, hypotheses: HypothesisClass, settings: Settings) -> None:
        self._share = settings.exploration
        self._always = None
        if settings.feedback == "one-sided":
            if not hasattr(hypotheses, "always"):
                raise ValueError(
                    f"{type(hypotheses).__name__} needs every label, and one-sided feedback hides some."
                )
            self._always = hypotheses.always()

    def mixed(self, policy: Policy) -> Policy:
        """Mix "accept everybody" into a policy."""
        return policy if self._always is None else policy.blend(self._always, self._share)

    def estimated(self, batch: Batch, labels: Floats) -> Floats:
        """Replace labels, some of which are hidden, by estimates that are right on average.

        Parameters
        ----------
        labels
            The labels, with NaN for whoever was refused.

        Returns
        -------
        array
            Stand-ins for them, which need not lie between 0 and 1.
        """
        if self._always is None:
            return labels
        return np.nan_to_num((labels - 0.5) / batch.probabilities) + 0.5


class Exploring:
    """A learner that needs every label, wrapped so that it can play under one-sided feedback.

    A game wraps the library's own learners by itself.

    Parameters
    ----------
    learner
        A ready learner whose loss is linear in the label.
    hypotheses
        A class that has the rule "always".

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("compas")
    >>> hypotheses = fl.stumps(data.X)
    >>> settings = fl.Settings(feedback="one-sided")
    >>> own = fl.learners.Reduction(fl.paper.ExponentialWeights(hypotheses, rate=0.05), penalty=5)
    >>> learner = fl.learners.Exploring(own, hypotheses, settings)
    >>> game = fl.Game(hypotheses, learner, fl.IID(data.X, data.y), settings).play(None, 500)
    >>> game.policy.probabilities(data.X).min().round(2).item()  # nobody is refused for certain
    0.03
    """

    one_sided = True
    linear_in_labels = False  # whatever the learner inside says, so that it is wrapped only once

    def __init__(self, learner: Learner, hypotheses: HypothesisClass, settings: Settings) -> None:
        self._learner = learner
        self._explorer = Explorer(hypotheses, settings)

    def policy(self) -> Policy:
        return self._explorer.mixed(self._learner.policy())

    def update(self, batch: Batch, labels: Floats, complaint: Complaint | None) -> None:
        self._learner.update(batch, self._explorer.estimated(batch, labels), complaint)

    def __getattr__(self, name: str) -> Any:
        """Pass on the learner's own attributes, such as its rate."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._learner, name)


def admitted(learner: Learner, hypotheses: HypothesisClass, settings: Settings) -> Learner:
    """Return the learner in the form in which it can play under the settings' feedback, or refuse it."""
    if settings.feedback == "full":
        return learner
    if getattr(hypotheses, "saw_labels", False):
        raise ValueError(
            'The class "scores" was fitted to all the labels, which one-sided feedback hides. Use '
            '"stumps", or rules that were made without these labels.'
        )
    if getattr(learner, "linear_in_labels", False):
        return Exploring(learner, hypotheses, settings)
    if not getattr(learner, "one_sided", False):
        raise ValueError(
            f"{type(learner).__name__} needs every label, and one-sided feedback hides some. A learner that "
            "can do without says one_sided = True, and then gets NaN as the label of whoever was refused."
        )
    return learner
