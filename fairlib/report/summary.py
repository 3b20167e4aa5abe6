"""The figures with which the screen and the report say what an interview changed, and what that cost."""

from functools import cached_property
from math import ceil
from typing import NamedTuple

import numpy as np
import pandas as pd

from .._utils.arrays import Values
from .._utils.classifiers import decided
from .._utils.wording import in_points, in_points_up
from ..evaluation.free_baselines import CAUTIOUS
from ..interview import Outcome
from ..interview.record import shown_gap
from ..models.comparison import AFTER, BEFORE, OWN
from .groups import Contrast, contrast, members_by


class Cost(NamedTuple):
    """Mistakes in 100 people, and by how many the change may be off through `luck`."""

    before: int
    now: int
    cautious: int
    luck: int
    of_own_model: bool  # whether `before` is the user's own model
    n_people: int


class Summary:
    """Gaps and reaches are in whole percentage points, as the reader sees them.

    `named` holds each row's groups, in the columns that the user has asked about.
    """

    def __init__(self, outcome: Outcome, named: pd.DataFrame | None = None) -> None:
        self._outcome = outcome
        self._named: dict[str, Values] = {} if named is None else dict(named)
        self._interview = interview = outcome.interview
        answers = interview.answers
        doubted = {i for i, answer in enumerate(answers) if answer.get("doubted") and not answer["withdrawn"]}
        self.said_while_teaching = [answer["answer"] for answer in interview.record.answers_to(None)]
        self.n_withdrawn = sum(answer["withdrawn"] for answer in answers)
        self.n_unconfirmed = len(doubted - set(interview.complaints))
        self.mistake = "changed decision" if outcome.labels is None else "wrong decision"

    @property
    def context(self) -> dict[str, object]:
        """What the templates in `result/` need."""
        return {"summary": self, "outcome": self._outcome, "interview": self._interview}

    @property
    def share_of_yes(self) -> tuple[float, ...]:
        """The share of held-out people who get a yes, at the start and now."""
        outcome = self._outcome
        return tuple(outcome.share_of_yes(outcome.chances[name]) for name in (outcome.start, AFTER))

    @cached_property
    def groups(self) -> dict[str, Values]:
        """Each row's group in the named columns, and then in those that are ignored, silenced or limited."""
        interview = self._interview
        changed = self.columns_that_changed
        disputed = {name for limit in interview.record.limits.values() for name in limit.pair.changed}
        silenced = [
            *interview.family.ignored,
            *changed.get("nothing", []),
            *changed.get("almost nothing", []),
        ]
        limited = [name for name in changed.get("less", []) if name in disputed]
        columns = {column.name: column for column in interview.family.schema.columns}
        groups = dict(self._named)
        for name in [*interview.groups, *silenced, *limited]:
            groups.setdefault(name, members_by(columns[name], interview.X))
        return groups

    @property
    def groups_still_read(self) -> list[str]:
        """Those of these columns that can still open a gap above the tolerance by themselves."""
        slight = in_points(self._interview.settings.tolerance)
        return [name for name in self.groups if self.reach.now.get(name, 0) > slight]

    @cached_property
    def contrasts(self) -> list[Contrast]:
        """How those groups fare, by the model's own rule, unless everybody gets the same decision."""
        outcome = self._outcome
        decisions = decided(outcome.chances[AFTER].to_numpy(), outcome.model.cutoff)
        groups = self.groups if np.ptp(decisions) else {}
        return [contrast(name, np.asarray(each)[outcome.rows], decisions) for name, each in groups.items()]

    @cached_property
    def cost(self) -> Cost:
        outcome = self._outcome
        start = BEFORE if outcome.memorised else outcome.start
        before, now, cautious = (outcome.mistakes(outcome.chances[name]) for name in (start, AFTER, CAUTIOUS))
        standard_error = np.std(now - before) / len(now) ** 0.5
        return Cost(
            in_points(before.mean()),
            in_points(now.mean()),
            in_points(cautious.mean()),
            luck=ceil(200 * standard_error),
            of_own_model=start == OWN,
            n_people=len(now),
        )

    @property
    def n_decisions_changed(self) -> int:
        """How many held-out people get another decision than from the user's own scores."""
        passed = self._outcome.chances >= self._outcome.cutoff
        return int((passed[OWN] != passed[AFTER]).sum())

    @cached_property
    def reach(self) -> pd.DataFrame:
        """Each column's reach `before` the answers and `now`, with the largest change first."""
        before = self._outcome.reach(())
        reach = pd.DataFrame({"before": before, "now": self._outcome.reach()}, before.index).map(in_points_up)
        change = (reach.before - reach.now).abs()
        return reach.loc[change.sort_values(ascending=False, kind="stable").index]

    @cached_property
    def columns_that_changed(self) -> dict[str, list[str]]:
        """The columns that now count for "nothing", "almost nothing", "less" or "more"."""
        before = self.reach.before
        now = self.reach.now
        fell = now < before - 1
        slight = now <= in_points(self._interview.settings.tolerance)
        changes = {
            "nothing": (now == 0) & (before > 0),
            "almost nothing": fell & slight & (now > 0),
            "less": fell & ~slight,
            "more": now > before + 1,
        }
        return {how_much: list(now.index[which]) for how_much, which in changes.items() if which.any()}

    @cached_property
    def gap_of_any_pair(self) -> tuple[int, ...]:
        """The mean gap between two held-out people, before the answers and now."""
        chances = np.sort(self._outcome.chances[[BEFORE, AFTER]], axis=0)
        n = len(chances)
        # In sorted order, person i is the higher one in i pairs, and the lower one in n − 1 − i.
        total = (2 * np.arange(n) - (n - 1)) @ chances
        return tuple(map(in_points, total / (n * (n - 1) / 2)))

    @property
    def gap_of_complaints(self) -> tuple[int, ...]:
        """The mean gap of the pairs that drew a standing complaint, as they were shown and now."""
        interview = self._interview
        limits = interview.record.limits
        shown = [shown_gap(interview.answers[position]) for position in limits]
        pairs = interview.people.pairs(limit.pair for limit in limits.values())
        now = np.ptp(interview.family.chances(interview.weights, pairs), axis=1)
        return in_points(sum(shown) / len(shown)), in_points(now.mean())
