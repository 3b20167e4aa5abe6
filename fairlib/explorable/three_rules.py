"""The first stage. Chapter 4's five applicants come in every round, and the reader teaches Hedge."""

import numpy as np

from .. import paper
from ..rehearsal import limit_after
from .stage import JudgedStage, Stage, View


class ThreeRules(JudgedStage):
    def learner(self) -> paper.Reduction:
        return paper.Reduction(self.hedge(np.log(self.cast["start"])), self.cast["penalty"])

    def rows(self, round: int) -> list[int]:
        return list(range(len(self.votes)))

    def view(self) -> View:
        path = [game.policy.weights for game in self.games]
        cuts = [self._cut(complaint) for complaint in self.complaints if complaint]
        return triangle(self, path) | {
            "alpha": self.cast["alpha"],
            "last": self.last_round(),
            "cuts": cuts,
            "ruled_out": any(cut["direction"] @ path[-1] > cut["limit"] for cut in cuts),
        }

    def _cut(self, complaint: paper.Complaint) -> View:
        """Say what a complaint reveals: every fair policy has direction · weights ≤ limit."""
        return {
            "direction": self.votes[complaint.higher] - self.votes[complaint.lower],
            "limit": limit_after(complaint.gap, self.cast["alpha"], self.cast["epsilon"]),
        }


def triangle(stage: Stage, path: list[paper.policy.Floats]) -> View:
    """Describe the five people and the three rules, under the last policy of a path."""
    return {
        "people": stage.cast["people"],
        "rules": stage.cast["rules"],
        "votes": stage.votes,
        "path": path,
        "chances": stage.hypotheses.mix(path[-1]).on(stage.votes),
    }
