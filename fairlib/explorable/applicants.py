"""The third stage. It is chapter 3's sitting: twenty batches of applicants, and a rehearsing learner."""

from typing import Any

import numpy as np

from .. import paper
from ..paper.policy import Floats
from ..rehearsal import Rehearsal
from .stage import JudgedStage, View


class RealApplicants(JudgedStage):
    def __init__(self, cast: dict[str, Any]) -> None:
        super().__init__(cast)
        self.reminding = True
        self.unseen = cast["held_out"]
        self.distances = np.array(cast["distances"])  # between the unseen, by a simulated auditor
        self.at_first = self._unseen_chances()
        compared = {"at the start": self.at_first} | cast["rivals"]
        self.scores = {name: self._score(np.array(chances)) for name, chances in compared.items()}

    def learner(self) -> Rehearsal:
        reduction = paper.Reduction(self.perturbed_leader(self.cast["start"]), self.cast["penalty"])
        rehearsal = Rehearsal(reduction, self.cast["alpha"], self.cast["epsilon"])
        rehearsal.margin = self.cast["margin"]
        return rehearsal

    def rows(self, round: int) -> list[int]:
        batches = self.cast["batches"]
        return batches[round] if round < len(batches) else []

    def judge(self, verdict: paper.Verdict) -> None:
        if not self.rows(len(self.complaints)):
            raise ValueError("You have judged every batch.")
        self.games[-1].learner.reminding = self.reminding
        super().judge(verdict)

    def switch_reminders(self) -> None:
        self.reminding = not self.reminding

    def view(self) -> View:
        game = self.games[-1]
        rows = self.rows(len(self.complaints))
        now = self._unseen_chances()
        moves = np.abs(now - self.at_first)
        furthest = moves.round(9).argmax()  # so that every machine breaks a tie alike
        return {
            "round": len(self.complaints),
            "n_rounds": len(self.cast["batches"]),
            "n_rules": len(self.hypotheses),
            "people": [self.cast["people"][row] for row in rows],
            "chances": game.show(self.votes[rows]).probabilities,
            "alpha": self.cast["alpha"],
            "last": self.last_round(),
            "reminding": self.reminding,
            "filings": game.learner.filings,
            "unseen": {"before": self.at_first, "after": now, "labels": self.labels[self.unseen]},
            "mean_move": moves.mean(),
            "furthest": {"position": furthest, "person": self.cast["people"][self.unseen[furthest]]},
            "scores": self.scores | {"now": self._score(now)},
        }

    def _unseen_chances(self) -> Floats:
        return np.asarray(self.games[-1].policy.on(self.votes[self.unseen]))

    def _score(self, chances: Floats) -> View:
        """Measure the error on the unseen people, and the share of their pairs that are violations."""
        n = len(chances)
        excesses = paper.excess(chances, self.distances, self.cast["alpha"] + self.cast["epsilon"])
        return {
            "error": paper.batch_error(chances, self.labels[self.unseen]) / n,
            "beta": (excesses > paper.auditor.ROUNDING).sum() / (n * n / 2),
        }
