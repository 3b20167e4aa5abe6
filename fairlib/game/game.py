"""Algorithm 1, Fair-Batch, with its steps numbered as in chapter 4. In each round t = 1, …, T:

1. The learner deploys a policy π.
2. The environment chooses a batch of k people, and their labels.
3. The auditor gives a verdict ρ, which may name one pair whom π has treated unfairly.
4. The learner sees the batch, the labels and the verdict.
5. It incurs the misclassification loss, Σ |π(x) − y|,
6. and the fairness loss, which is 1 if there was a complaint.

A notebook cannot pause inside a loop until somebody clicks. So a round comes in two halves: `show` takes it
up to the auditor, and `step` takes the verdict and finishes it. `play` joins them in a loop.

Two things can be passed over. A function named `checked_…` only refuses a move that breaks the rules. And
`Feedback` is for chapter 14: in the paper's game it leaves the learner as it is, and draws no decisions.
"""

from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from tqdm import trange

from .._utils.arrays import Floats, Ints
from .._utils.checks import whole_number, within_limit
from ..hypotheses import HypothesisClass
from .arrivals import Arrivals, is_iid
from .feedback import Feedback
from .log import Log
from .players import Auditor, Learner, LearnerClass
from .referee import checked_arrivals, checked_policy, checked_probabilities, checked_replay, checked_verdict
from .rounds import Batch, Complaint, Population, Round, Verdict, View
from .settings import Settings


class Game:
    """One game of Fair-Batch, which is played a round at a time.

    Parameters
    ----------
    hypotheses
        The hypothesis class.
    learner
        A learner's class, which is called as `learner(hypotheses, settings, rng)`, or a ready learner.
    arrivals
        Who comes, such as `IID`, `FixedSequence` or `Adversary`.
    settings
        α, ε, k, T and the learner's constants.
    seed
        Fixes everything that is drawn at random.
    feedback
        "full" as in the paper, or "one-sided" as in chapter 14. By default it is that of `settings`.

    Attributes
    ----------
    policy
        The policy that is deployed now.
    average_policy
        The mean of those that have been played in the `averaged_rounds`.
    log
        A `Round` for each round so far.

    Examples
    --------
    >>> import pandas as pd, fairlib as fl
    >>> X = pd.DataFrame({"savings": [0, 1]})
    >>> game = fl.Game(fl.stumps(X), fl.learners.ContextFTPL, fl.IID(X, [0, 1]), fl.Settings())
    >>> batch, probabilities = game.show()
    >>> game.step(None)  # the auditor finds no unfair pair
    >>> game.round
    1
    """

    _midway = False  # whether the learner or the arrivals are in the middle of a move

    def __init__(
        self,
        hypotheses: HypothesisClass,
        learner: LearnerClass | Learner,
        arrivals: Arrivals,
        settings: Settings,
        seed: int | None = 0,
        feedback: str | None = None,
    ) -> None:
        if feedback is not None:
            settings = replace(settings, feedback=feedback)
        if seed is not None:
            whole_number("seed", seed, 0)
        within_limit("arrivals (n_rounds × batch_size)", settings.n_rounds * settings.batch_size)
        self.hypotheses = hypotheses
        self.arrivals = arrivals
        self.settings = settings
        self.features = hypotheses.encode(arrivals.X)

        # Each player has its own source of chance, so the same people arrive whoever learns or audits.
        self._arrivals_rng, auditor_rng, learner_rng, feedback_rng = np.random.default_rng(seed).spawn(4)
        self._auditors_view = View(Population(arrivals.X), self.features, settings.tolerance, auditor_rng)
        self._learners_view = View(Population(arrivals.X), self.features, settings.tolerance, learner_rng)
        self._feedback = Feedback(hypotheses, settings, feedback_rng)

        if callable(learner):
            learner = learner(hypotheses, replace(settings, n_draws=settings.draws(hypotheses)), learner_rng)
        self.learner = self._feedback.admit(learner)
        self.policy = checked_policy(self.learner.policy(), hypotheses)  # step 1 of the first round
        self.average_policy = self.policy
        self.log = Log(settings)
        self.round = 0
        self._present: Round | None = None  # a round that has begun, and waits for its verdict

    def play(self, auditor: Auditor | None, rounds: int | None = None, *, progress: bool = False) -> Self:
        """Play several rounds, with a program as the auditor.

        Parameters
        ----------
        auditor
            A function `(batch, probabilities)` that gives a verdict. With None, nobody looks.
        rounds
            How many to play. By default, all that are left.
        progress
            Whether to show a progress bar.

        Returns
        -------
        Game
            The game itself.
        """
        left = self.settings.n_rounds - self.round if rounds is None else rounds
        whole_number("rounds", left, 0)
        for _ in trange(left, delay=3, leave=False, unit="round", disable=not progress):
            verdict = auditor(*self.show()) if auditor is not None else None
            self.step(verdict)
        return self

    def show(self) -> tuple[Batch, Floats]:
        """Show the auditor this round's people. Asking again shows the same ones.

        Returns
        -------
        tuple
            The batch, and the probability that the deployed policy gives each of its people.
        """
        played = self._present_round()
        self._present = played._replace(audited=True)
        return self._auditors_view.batch(played.rows), played.probabilities

    def _present_round(self) -> Round:
        """Return the round that waits for its verdict, and begin one if there is none."""
        if self.round == self.settings.n_rounds:
            raise ValueError(f"The game is over: all n_rounds={self.round} rounds have been played.")
        if self._midway:
            raise ValueError(
                "This game was stopped in the middle of a move, by an error or an interruption, and cannot "
                "go on as it would have. Make a new Game."
            )
        if self._present is None:
            # Step 2: a batch arrives, and the deployed policy gives each person a probability.
            self._midway = True
            rows, labels = checked_arrivals(*self.arrivals.draw(self, self._arrivals_rng), self)
            probabilities = checked_probabilities(self.policy, self.features.take(rows, axis=0))
            self._present = Round(
                rows,
                probabilities,
                verdict=None,
                audited=False,
                random=is_iid(self.arrivals),
                labels=labels,
                accepted=self._feedback.decide(probabilities),
            )
            self._midway = False
        return self._present

    def step(self, verdict: Verdict = None) -> Complaint | None:
        """Take the auditor's verdict, and finish the round.

        A round that was never shown does not count as audited.

        Parameters
        ----------
        verdict
            None, or the positions in the batch of two people who were treated unfairly.

        Returns
        -------
        Complaint or None
            The complaint that the learner was given, or None.
        """
        # Step 3: the auditor may have named a pair.
        verdict = checked_verdict(verdict, self.settings.batch_size)
        played = self._present_round()._replace(verdict=verdict)
        complaint = self.complaint(verdict, played.probabilities)

        # The guarantees on new people are about the average of all the policies that were deployed.
        average = self.average_policy
        if self.round in self.averaged_rounds:
            average = average.blend(self.policy, 1 / (self.averaged_rounds.index(self.round) + 1))

        # Step 4: the learner sees the round, and learns from it.
        self._midway = True
        batch = self._learners_view.batch(played.rows, played.probabilities)
        self.learner.update(batch, played.revealed, complaint)

        # Steps 5 and 6: the log keeps what both losses are worked out from.
        self.log.append(played, complaint)
        self.average_policy = average
        self.round += 1
        self._present = None

        # Step 1 of the next round: the learner deploys a new policy.
        self.policy = checked_policy(self.learner.policy(), self.hypotheses)
        self._midway = False
        return complaint

    def complaint(self, verdict: Verdict, probabilities: Floats) -> Complaint | None:
        """Turn a verdict into a complaint, with the favoured person first.

        A sound auditor names only gaps above α + ε, but a person may name any. One of α or less is fair at
        any distance, so it makes no complaint.

        Parameters
        ----------
        verdict
            None, or the positions in the batch of two people who were treated unfairly.
        probabilities
            Each person's chance of the positive decision.

        Returns
        -------
        Complaint or None
            The `Complaint`, or None.
        """
        if not (pair := checked_verdict(verdict, len(probabilities))):
            return None
        lower, higher = sorted(pair, key=probabilities.item)
        gap = float(probabilities[higher] - probabilities[lower])
        return Complaint(higher, lower, gap) if gap > self.settings.alpha + 1e-12 else None

    def replay(self, played: Round) -> Complaint | None:
        """Play a recorded round again, with its own people in place of new arrivals.

        Parameters
        ----------
        played
            A `Round`, such as one from another game's log.

        Returns
        -------
        Complaint or None
            As for `step`.
        """
        self._present = checked_replay(played, self)
        return self.step(played.verdict)

    @cached_property
    def averaged_rounds(self) -> range:
        """The rounds, counted from 0, whose policies make the average. As a rule that is all of them.

        Context-FTPL asks for fewer if a classifier is its oracle, or the average would hold tens of thousands
        of fitted classifiers.
        """
        return range(0, self.settings.n_rounds, getattr(self.learner, "averaged_every", 1))

    @property
    def history(self) -> pd.DataFrame:
        """A table of the rounds, with each batch's total `error` and whether it drew a `complaint`.

        It counts the rounds from 1. For a complaint, `higher` and `lower` are the pair's rows in the whole
        table, and not their positions in the batch, and `gap` is their gap.
        """
        return self.log.history()

    @property
    def rows(self) -> Ints:
        """Who has arrived so far, as positions in the table, with a row for each round."""
        return np.asarray(self.log.columns()["rows"])

    @property
    def labels(self) -> Floats:
        """Those people's labels."""
        return np.asarray(self.log.columns()["labels"])

    @property
    def complaints(self) -> dict[int, Complaint]:
        """The complaints so far, by round, counted from 0."""
        return self.log.complaints

    @property
    def objections(self) -> int:
        """How many verdicts named a pair, even one whose gap is too small to be a complaint."""
        return len(self.log.objections)

    @property
    def unaudited(self) -> bool:
        """Whether there was a round in which nobody looked."""
        return not self.log.columns()["audited"].all()
