"""The paper's `FairBatch`, played on a table, with a referee and a log."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from tqdm import trange

from .._utils.arrays import Floats, Ints
from .._utils.checks import whole_number, within_limit
from ..hypotheses import HypothesisClass
from ..paper import Complaint, FairBatch, Learner, Verdict
from .arrivals import Arrivals
from .average import SpacedAverage
from .feedback import admitted
from .log import Log
from .players import Auditor, LearnerClass, made
from .referee import (
    check_policy,
    checked_arrivals,
    checked_probabilities,
    checked_replay,
    checked_verdict,
    upheld,
)
from .rounds import Batch, Population, Round, View
from .settings import Settings


class Game:
    """One game of Fair-Batch on a table, which is played a round at a time.

    A notebook cannot pause inside a loop until somebody clicks. So a round comes in two halves: `show` takes
    it up to the auditor, and `step` takes the verdict and finishes it. `play` joins them in a loop.

    Parameters
    ----------
    learner
        A learner's class, which is called as `learner(hypotheses, settings, rng)`, or a ready learner.
    arrivals
        Who comes, such as `IID`, `FixedSequence` or `Adversary`.
    settings
        α, ε, k, T and the learner's constants.
    feedback
        "full" as in the paper, or "one-sided" as in chapter 14. By default it is that of `settings`.

    Attributes
    ----------
    averaged_rounds
        The rounds, counted from 0, whose policies make the average. As a rule that is all of them.
        Context-FTPL asks for fewer if a classifier is its oracle, or the average would hold tens of thousands
        of fitted classifiers.
    log
        A `Round` for each round so far.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("compas")
    >>> auditor = fl.SimulatedAuditor(fl.RankDistance(data.X, data.relevant))
    >>> game = fl.Game(fl.stumps(data.X), fl.learners.ContextFTPL, fl.IID(data.X, data.y), fl.Settings())
    >>> batch, probabilities = game.show()  # one round, in its two halves
    >>> complaint = game.step(auditor(batch, probabilities))
    >>> round(float(game.play(auditor).history.error.mean() / 10), 1)  # and the other 1,999
    0.4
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
        self._arrivals_rng, auditor_rng, learner_rng, self._lottery = np.random.default_rng(seed).spawn(4)
        self._auditors_view = View(Population(arrivals.X), self.features, settings.tolerance, auditor_rng)
        self._learners_view = View(Population(arrivals.X), self.features, settings.tolerance, learner_rng)

        self.learner = admitted(made(learner, hypotheses, settings, learner_rng), hypotheses, settings)
        self._fair_batch = FairBatch(self.learner)
        check_policy(self.policy, hypotheses)
        self.averaged_rounds = range(0, settings.n_rounds, getattr(self.learner, "averaged_every", 1))
        if self.averaged_rounds.step > 1:
            self._fair_batch.average = SpacedAverage(self.policy, self.averaged_rounds.step)
        self.log = Log(settings)
        self._present: Round | None = None  # a round that has begun, and waits for its verdict

    def play(self, auditor: Auditor | None, rounds: int | None = None, *, progress: bool = False) -> Self:
        """Play several rounds, with a program as the auditor, and return the game.

        Parameters
        ----------
        auditor
            A function `(batch, probabilities)` that gives a verdict. With None, nobody looks.
        rounds
            How many to play. By default, all that are left.
        """
        left = self.settings.n_rounds - self.round if rounds is None else rounds
        whole_number("rounds", left, 0)
        for _ in trange(left, delay=3, leave=False, unit="round", disable=not progress):
            verdict = auditor(*self.show()) if auditor is not None else None
            self.step(verdict)
        return self

    def show(self) -> tuple[Batch, Floats]:
        """Show the auditor this round's batch, and its probabilities. Asking again shows the same ones."""
        played = self._present_round(audited=True)
        return self._auditors_view.batch(played.rows), played.probabilities

    def _present_round(self, audited: bool) -> Round:
        """Return the round that waits for its verdict, and begin one if there is none."""
        if self.round == self.settings.n_rounds:
            raise ValueError(f"The game is over: all n_rounds={self.round} rounds have been played.")
        if self._midway:
            raise ValueError(
                "This game was stopped in the middle of a move, by an error or an interruption, and cannot "
                "go on as it would have. Make a new Game."
            )
        if self._present is None:
            self._midway = True
            rows, labels = checked_arrivals(*self.arrivals.draw(self, self._arrivals_rng), self)
            probabilities = checked_probabilities(self.policy, self.features.take(rows, axis=0))
            one_sided = self.settings.feedback == "one-sided"
            accepted = self._lottery.random(len(rows)) < probabilities if one_sided else None
            self._present = Round(rows, probabilities, None, audited, self.arrivals.iid, labels, accepted)
            self._midway = False
        return self._present

    def step(self, verdict: Verdict = None) -> Complaint | None:
        """Take the auditor's verdict, finish the round, and return the complaint that the learner was given.

        A verdict is None, or the positions in the batch of two people who were treated unfairly. A round that
        was never shown does not count as audited.
        """
        verdict = checked_verdict(verdict, self.settings.batch_size)
        played = self._present_round(audited=False)
        complaint = upheld(verdict, played.probabilities, self.settings.alpha)
        batch = self._learners_view.batch(played.rows, played.probabilities)

        self._midway = True
        self._fair_batch.step(batch, played.revealed, complaint)
        self.log.append(played, verdict, complaint)
        self._present = None
        check_policy(self.policy, self.hypotheses)
        self._midway = False
        return complaint

    def complaint(self, verdict: Verdict, probabilities: Floats) -> Complaint | None:
        """Turn a verdict into a complaint, with the favoured person first.

        A sound auditor names only gaps above α + ε, but a person may name any. One of α or less is fair at
        any distance, so it makes no complaint.
        """
        return upheld(checked_verdict(verdict, len(probabilities)), probabilities, self.settings.alpha)

    def replay(self, played: Round) -> Complaint | None:
        """Play a recorded round again, such as one from another game's log, in place of new arrivals."""
        self._present = checked_replay(played, self)
        return self.step(played.verdict)

    @property
    def round(self) -> int:
        """How many rounds have been played."""
        return len(self.log)

    @property
    def policy(self) -> Any:
        """The `Policy` that is deployed now."""
        return self._fair_batch.policy

    @property
    def average_policy(self) -> Any:
        """The mean of the policies of the `averaged_rounds` so far. It is a `Policy` too."""
        return self._fair_batch.average_policy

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
