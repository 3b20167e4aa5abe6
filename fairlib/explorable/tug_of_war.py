"""The second stage. A simulated auditor judges the same five people, and the reader sets the constants."""

from itertools import permutations
from typing import Any

import numpy as np

from .. import paper
from ..rehearsal import Rehearsal
from .stage import Stage, View
from .three_rules import triangle

N_ROUNDS = 200


class TugOfWar(Stage):
    def __init__(self, cast: dict[str, Any]) -> None:
        super().__init__(cast)
        self.distances = np.array(cast["distances"])
        self.best_error = paper.batch_error(self.hypotheses.mix(cast["best"]).on(self.votes), self.labels)
        self.settings = {name: cast[name] for name in ("penalty", "epsilon", "start")}
        self.finished: View | None = None  # the last game that was played to its end
        self.begin({"learner": "Hedge"})

    def begin(self, changes: dict[str, Any]) -> None:
        """Begin a new game, with some of the settings changed."""
        self.settings = self.settings | changes
        self.earlier = self.finished
        self.game: Any = paper.FairBatch(self._learner(**self.settings))
        self.path = [self.game.policy.weights]
        self.regret = [0.0]
        self.complaints = [0]
        self.verdict: paper.Verdict = None

    def play(self, n_rounds: int) -> None:
        for _ in range(min(n_rounds, N_ROUNDS + 1 - len(self.path))):
            error, complained = self.game.play([(self.votes, self.labels)], self._auditor)
            self.path.append(self.game.policy.weights)
            self.regret.append(self.regret[-1] + error - self.best_error)
            self.complaints.append(self.complaints[-1] + complained)
        if len(self.path) > N_ROUNDS:
            self.finished = self._score()

    def view(self) -> View:
        return triangle(self, self.path) | {
            "n_rounds": N_ROUNDS,
            "game": self._score(),
            "earlier": self.earlier,
            "verdict": self.verdict,
            "best": self.cast["best"],
            "fair": self._region(self.cast["alpha"]),
            "tolerated": self._region(self._tolerance),
        }

    def _learner(self, learner: str, penalty: float, epsilon: float, start: list[float]) -> paper.Learner:
        make = self.hedge if learner == "Hedge" else self.perturbed_leader
        reduction = paper.Reduction(make(np.log(start)), penalty)
        return Rehearsal(reduction, self.cast["alpha"], epsilon) if learner == "Rehearsing" else reduction

    def _auditor(self, batch: paper.Batch) -> paper.Verdict:
        self.verdict = paper.largest_violation(
            paper.excess(batch.probabilities, self.distances, self._tolerance)
        )
        return self.verdict

    @property
    def _tolerance(self) -> float:
        return float(self.cast["alpha"] + self.settings["epsilon"])

    def _score(self) -> View:
        return self.settings | {"regret": self.regret, "complaints": self.complaints}

    def _region(self, allowance: float) -> list[View]:
        """List the cuts that leave those policies whose gaps pass no distance by more than the allowance."""
        return [
            {"direction": self.votes[i] - self.votes[j], "limit": self.distances[i, j] + allowance}
            for i, j in permutations(range(len(self.votes)), 2)
        ]
