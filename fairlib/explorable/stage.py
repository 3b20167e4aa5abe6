"""What the stages share: people, rules and learners, and a game in which the reader is the auditor."""

from abc import ABC, abstractmethod
from copy import deepcopy
from typing import Any

import numpy as np

from .. import paper
from ..paper.policy import Floats

View = dict[str, Any]


class Stage:
    """Some people and some rules. A person's features are simply the votes of the rules on that person."""

    def __init__(self, cast: dict[str, Any]) -> None:
        self.cast = cast
        self.votes = np.array(cast["votes"], dtype=float)
        self.labels = np.array(cast["labels"], dtype=float)
        self.hypotheses = paper.FiniteClass(np.asarray, self.votes.shape[1])

    def hedge(self, log_weights: Floats) -> paper.ExponentialWeights:
        """Make Hedge, starting from these weights."""
        online = paper.ExponentialWeights(self.hypotheses, self.cast["rate"])
        online.log_weights += log_weights
        return online

    def perturbed_leader(self, log_weights: Floats) -> paper.PerturbedLeader:
        """Make Context-FTPL, with the losses that would have led Hedge to these weights."""
        separator = np.array(self.cast["separator"], order="F")  # twice as fast in a browser
        oracle = paper.ExhaustiveOracle(self.hypotheses, separator)
        oracle.losses -= np.divide(log_weights, self.cast["rate"])
        rng = np.random.default_rng()
        rng.bit_generator.state = self.cast["noise"]
        return paper.PerturbedLeader(oracle, len(separator), self.cast["rate"], self.cast["n_draws"], rng)


class JudgedStage(Stage, ABC):
    """A stage on which the reader gives the verdicts. For `undo`, it keeps the game after each."""

    def __init__(self, cast: dict[str, Any]) -> None:
        super().__init__(cast)
        self.start_again()

    @abstractmethod
    def learner(self) -> paper.Learner:
        """Make the learner of a new game."""

    @abstractmethod
    def rows(self, round: int) -> list[int]:
        """Say who comes in a round, counted from 0."""

    def start_again(self) -> None:
        self.games: list[Any] = [paper.FairBatch(self.learner())]
        self.complaints: list[paper.Complaint | None] = []

    def judge(self, verdict: paper.Verdict) -> None:
        game = deepcopy(self.games[-1])
        rows = self.rows(len(self.complaints))
        batch = game.show(self.votes[rows])
        complaint = paper.complaint_about(verdict, batch.probabilities)
        if complaint and complaint.gap <= self.cast["alpha"] + paper.auditor.ROUNDING:
            allowed = round(100 * self.cast["alpha"])
            raise ValueError(f"A gap of up to {allowed} points is allowed even between identical people.")
        game.step(batch, self.labels[rows], complaint)
        self.games.append(game)
        self.complaints.append(complaint)

    def undo(self) -> None:
        if self.complaints:
            self.games.pop()
            self.complaints.pop()

    def last_round(self) -> View | None:
        """Describe the examples that the learner was last given, and what they did to those people."""
        if not self.complaints:
            return None
        rows = self.rows(len(self.complaints) - 1)
        complaint = self.complaints[-1]
        people, labels, weights = paper.fake_examples(
            np.array(rows), self.labels[rows], complaint, self.cast["penalty"]
        )
        return {
            "complaint": complaint and complaint._asdict(),
            "labels": labels,
            "weights": weights,
            "losses": self.hypotheses.losses(self.votes[people], labels, weights),
            "before": self.games[-2].policy.on(self.votes[people]),
            "after": self.games[-1].policy.on(self.votes[people]),
        }
