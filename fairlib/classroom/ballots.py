"""What a student said of each pair, in one form for interviews and sittings."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from ..interview import Interview
from ..interview.record import Answer, Limit, Pair
from ..learners import gap_limit
from ..sitting import Sitting
from .lesson import Run


class Ballot(NamedTuple):
    """One answer, and what it demands if it is a standing complaint."""

    said: Answer
    limit: Limit | None

    @property
    def question(self) -> tuple[Pair, float, float]:
        """The pair and the chances that were shown, which together make two questions the same."""
        high, low = self.said["probabilities"]
        return Pair.of(self.said), high, low


def ballots_of(run: Run) -> list[Ballot]:
    """List a student's answers, without those that were withdrawn."""
    if not isinstance(run, Interview):
        return _of_batches(run)
    limits = run.record.limits
    return [Ballot(said, limits.get(i)) for i, said in enumerate(run.answers) if not said["withdrawn"]]


def passes_of(records: Mapping[str, Run], ballots: Mapping[str, list[Ballot]]) -> dict[str, list[Ballot]]:
    """Count each student's "No unfair pair" as "fair" for every pair that others named in that batch."""
    sittings = {student: run for student, run in records.items() if isinstance(run, Sitting)}
    named: dict[bytes, dict[Pair, Ballot]] = defaultdict(dict)  # by the batch's rows
    for student, sitting in sittings.items():
        for played, ballot in zip(sitting.game.log, ballots[student], strict=True):
            if ballot.limit:
                fair = Ballot(ballot.said | {"answer": "fair"}, None)
                named[played.rows.tobytes()].setdefault(ballot.limit.pair, fair)
    return {
        student: [
            fair
            for played in sitting.game.log
            if played.verdict is None
            for fair in named[played.rows.tobytes()].values()
        ]
        for student, sitting in sittings.items()
    }


def _of_batches(sitting: Sitting) -> list[Ballot]:
    """List a sitting's verdicts as answers about pairs.

    A batch with no complaint counts as "fair" for its widest pair.
    """
    ballots = []
    for t, played in enumerate(sitting.game.log):
        complaint = sitting.game.complaints.get(t)
        shown = played.probabilities
        pair = [complaint.higher, complaint.lower] if complaint else [shown.argmax(), shown.argmin()]
        said = Answer(
            rows=played.rows[pair].tolist(),
            probabilities=shown[pair].tolist(),
            answer="unfair" if complaint else "fair",
            simulated=sitting.simulated,
            check=None,
        )
        limit = Limit(Pair.of(said), gap_limit(complaint.gap, sitting.game.settings)) if complaint else None
        ballots.append(Ballot(said, limit))
    return ballots
