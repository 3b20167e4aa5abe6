"""Online Fair Batch Classification: one game, stepped a round at a time."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Protocol, Self

import numpy as np
import pandas as pd
from tqdm import trange

from .._utils.arrays import Bools, Floats, Ints
from .._utils.checks import whole_number, within_limit
from ..hypotheses import Deployable, HypothesisClass
from .arrivals import Arrivals, next_arrivals
from .feedback import require_blind_class, require_ready_learner, revealed
from .referee import (
    checked_arrivals,
    checked_probabilities,
    checked_verdict,
    require_policy_over,
    shown_probabilities,
)
from .rounds import Batch, Complaint, Log, Population, Round, Verdict
from .settings import Settings


class Learner(Protocol):
    """Built as `Learner(hypotheses, settings, rng)`. It never sees the distance."""

    def policy(self) -> Deployable: ...

    def update(self, batch: Batch, labels: Floats, complaint: Complaint | None) -> None: ...


Auditor = Callable[[Batch, Floats], Verdict]
LearnerClass = Callable[[Any, Settings, np.random.Generator], Learner]


class Game:
    """Fair-Batch. `show()` gives the round's batch and probabilities, and `step(verdict)` moves on.

    Parameters
    ----------
    hypotheses : a hypothesis class
    learner : callable, or a ready learner
        Called as `learner(hypotheses, settings, rng)`.
    arrivals : IID, FixedSequence, Adversary or the like
    settings : Settings
    seed : int or None
        Arrivals, auditor, learner and decisions draw from separate streams of it.
    feedback : "full" or "one-sided"
        With "one-sided" the game draws each decision, and reveals only the labels of those who are accepted.
        `labels` and `history` still hold the truth.

    Attributes
    ----------
    policy, average_policy
        The policy now deployed, and the mean of those that have been played.
    log : sequence of Round
    """

    def __init__(
        self,
        hypotheses: HypothesisClass,
        learner: LearnerClass | Learner,
        arrivals: Arrivals,
        settings: Settings,
        seed: int | None = 0,
        feedback: str | None = None,
    ) -> None:
        settings = settings if feedback is None else replace(settings, feedback=feedback)
        one_sided = settings.feedback == "one-sided"
        if seed is not None:
            whole_number("seed", seed, 0)
        within_limit("arrivals (n_rounds × batch_size)", settings.n_rounds * settings.batch_size)
        self.hypotheses, self.arrivals, self.settings = hypotheses, arrivals, settings
        streams = np.random.default_rng(seed).spawn(4)
        self._arrivals_rng, self._auditor_rng, self._learner_rng, lottery = streams
        self._lottery = lottery if one_sided else None
        self.population, self._learners_population = Population(arrivals.X), Population(arrivals.X)
        self.features = hypotheses.encode(arrivals.X)
        self.learner = learner(hypotheses, settings, self._learner_rng) if callable(learner) else learner
        if one_sided:
            require_blind_class(hypotheses)
            require_ready_learner(self.learner)
        self.policy = self.average_policy = self.learner.policy()
        require_policy_over(hypotheses, self.policy)
        self.log, self.round = Log(settings.n_rounds, settings.batch_size, one_sided), 0
        self._waiting: list[tuple[Ints, Floats, bool]] = []
        self._source = arrivals
        self._showing: tuple[Batch, Floats] | None = None

    def show(self) -> tuple[Batch, Floats]:
        """This round's batch, and the probabilities that the deployed policy gives it."""
        return self._showing or self._admit()

    def complaint(self, verdict: Verdict, probabilities: Floats) -> Complaint | None:
        """The complaint that a verdict amounts to: none for a gap of α or less, which is never unfair."""
        pair = checked_verdict(verdict, len(probabilities))
        return self._complaint(pair, probabilities) if pair else None

    def _complaint(self, pair: tuple[int, int], probabilities: Floats) -> Complaint | None:
        i, j = pair
        gap = float(probabilities[i] - probabilities[j])
        if abs(gap) <= self.settings.alpha + 1e-12:
            return None
        return Complaint(i, j, gap) if gap > 0 else Complaint(j, i, -gap)

    def step(self, verdict: Verdict = None, *, shown: Floats | None = None) -> Complaint | None:
        """Take the verdict, reveal the labels to the learner, and deploy its next policy.

        A round that was never shown does not count as audited. Nor does one in which the probabilities
        `shown` to the auditor, if given, were not the deployed policy's.
        """
        looked = self._showing is not None or shown is not None
        return self._finish(verdict, shown, looked)

    def replay(self, played: Round) -> Complaint | None:
        """Play a recorded round again, with its own rows and labels in place of new arrivals."""
        self._admit(played)
        return self._finish(played.verdict, played.probabilities, played.audited, played.accepted)

    def play(self, auditor: Auditor | None, rounds: int | None = None, *, progress: bool = False) -> Self:
        """Play `rounds` more rounds, or to the end. With no auditor, nobody complains."""
        left = self.settings.n_rounds - self.round if rounds is None else rounds
        whole_number("rounds", left, 0)
        for _ in trange(left, delay=3, leave=False, unit="round") if progress else range(left):
            if auditor is None:
                self._finish(None, None, audited=False)
            else:
                self.step(auditor(*self.show()))
        return self

    @property
    def history(self) -> pd.DataFrame:
        """A row a round: the batch's total error and, for a complaint, the pair's rows and their gap."""
        return self.log.history()

    @property
    def rows(self) -> Ints:
        """Rounds × k: who has arrived so far."""
        return np.asarray(self.log.columns()["rows"])

    @property
    def labels(self) -> Floats:
        """Rounds × k: their labels."""
        return np.asarray(self.log.columns()["labels"])

    @property
    def complaints(self) -> dict[int, Complaint]:
        """By round, counted from 0."""
        return self.log.complaints

    @property
    def objections(self) -> int:
        """How many verdicts named a pair, even one whose gap is too small to be a complaint."""
        return len(self.log.objections)

    @property
    def unaudited(self) -> bool:
        """Whether nobody looked in some round."""
        return not self.log.columns()["audited"].all()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "log" not in state:  # pickled by version 0.1, which kept only the verdicts that were complaints
            self.log = Log(self.settings.n_rounds, self.settings.batch_size, one_sided=False)
            audited = not state["unaudited"] and state["objections"] == len(state["complaints"])
            for t in range(self.round):
                made, random = state["complaints"].get(t), self.arrivals.iid
                rows, shown, labels = state["_rows"][t], state["_shown"][t], state["_labels"][t]
                self.log.append(Round(rows, shown, made and made[:2], audited, random, labels), made)
            self._showing = None

    def _admit(self, played: Round | None = None) -> tuple[Batch, Floats]:
        settings = self.settings
        if self.round == settings.n_rounds:
            raise ValueError(f"The game is over: all n_rounds={self.round} rounds have been played.")
        if not hasattr(self, "_waiting"):
            raise ValueError("Version 0.1 pickled this game. It can be read, but cannot be played on.")
        if played is None:
            if not self._waiting or self._source is not self.arrivals:
                self._waiting, self._source = next_arrivals(self, self._arrivals_rng), self.arrivals
            rows, self._labels, self._random = self._waiting.pop()
        else:
            rows, self._labels = checked_arrivals(
                played.rows, played.labels, settings.batch_size, len(self.features)
            )
            self._random = played.random
        features = self.features.take(rows, axis=0)
        batch = Batch(self.population, rows, features, settings.tolerance, self._auditor_rng)
        self._showing = batch, checked_probabilities(self.policy, features)
        return self._showing

    def _finish(
        self, verdict: Verdict, shown: Floats | None, audited: bool, accepted: Bools | None = None
    ) -> Complaint | None:
        verdict = checked_verdict(verdict, self.settings.batch_size)
        batch, probabilities = self.show()
        if shown is not None:
            deployed, probabilities = probabilities, shown_probabilities(shown, len(probabilities))
            audited = audited and np.allclose(probabilities, deployed)
        complaint = self._complaint(verdict, probabilities) if verdict else None

        # Before the update, in which a careless learner might change the policy that it deployed.
        average = self.average_policy.blend(self.policy, 1 / (self.round + 1))
        own = Batch(
            self._learners_population,
            batch.rows,
            batch.features,
            batch.tolerance,
            self._learner_rng,
            probabilities,
        )
        if self._lottery and accepted is None:
            accepted = self._lottery.random(len(probabilities)) < probabilities
        self.learner.update(own, revealed(self._labels, accepted), complaint)
        self.log.append(
            Round(batch.rows, probabilities, verdict, audited, self._random, self._labels, accepted),
            complaint,
        )
        self.average_policy, self.round, self._showing = average, self.round + 1, None
        self.policy = self.learner.policy()
        return complaint
