"""Every figure of a report, as tables. The page shows these, and chapter 11 writes them as files."""

from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from .._utils.arrays import Floats, Table
from .._utils.checks import LIMITS, aligned, as_pandas, as_table, side_by_side
from .._utils.wording import plain_facts
from ..interview import Outcome
from ..interview.record import Pair
from ..models.comparison import OWN
from ..models.twin_report import twin_report
from ..tables import find_columns
from ..tables.encoding import as_words

BLIND = "blind regression"
MOST_TWINS = 60_000  # over all columns
WORSE_BY = {"mean gap": 0.01, "largest gap": 0.05, "flips": 0.01}


class Findings:
    """Every figure of a report, as tables.

    Parameters
    ----------
    groups
        As for `write_report`.
    scores
        All the user's own scores. An interview that was made from scores keeps only some of them.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> X = data.X[["months", "amount", "age"]]
    >>> interview = fl.Interview.scorecard(X, data.y, folder=None, n_questions=3)
    >>> _ = interview.simulate(fl.SimulatedAuditor(fl.RankDistance(X, ["months"])))
    >>> findings = fl.report.Findings(fl.interview.Outcome(interview))
    >>> findings.accuracy.columns.tolist()
    ['error', 'approval rate', 'AUC', 'right at a cut-off']
    """

    def __init__(self, outcome: Outcome, groups: Any = None, scores: Floats | None = None) -> None:
        self.outcome = outcome
        self.interview = outcome.interview
        self.model = outcome.model
        self.own_model = self.interview.own_model
        self.groups = _as_groups(groups, self.interview.people.given)
        self._scores = scores
        self._reach_before = outcome.reach(())
        self._reach = outcome.reach()[self._reach_before.index]

    @cached_property
    def forbidden(self) -> list[str]:
        """The columns that were ignored, that the answers silenced, or whose groups are reported."""
        slight = self.interview.settings.tolerance
        silenced = self._reach.index[(self._reach <= slight) & (self._reach_before > slight)]
        names = {*self.groups, *self.interview.family.ignored, *silenced}
        return [name for name in self.interview.X.columns if name in names]

    @cached_property
    def chances(self) -> pd.DataFrame:
        """The outcome's chances, and those of a plain regression that never sees the forbidden columns."""
        allowed = [name for name in self.interview.X.columns if name not in self.forbidden]
        if not (self.outcome.mixtures and self.forbidden and allowed):
            return self.outcome.chances
        return self.outcome.chances.assign(**{BLIND: self.outcome.regression(allowed)})

    @cached_property
    def everybody(self) -> pd.DataFrame:
        """The chances before and after, by position in X, for every row that can be scored."""
        family = self.interview.family
        scores = self._scores
        rows = np.arange(len(self.interview.X))
        if family.scores is not None and scores is None:
            rows = self.interview.people.rows
            scores = family.scores
        table = self.interview.X.iloc[rows]
        stages = {"before": family.weights(()), "after": self.interview.weights}
        chances = {stage: family.chances_of(weights, table, scores) for stage, weights in stages.items()}
        return pd.DataFrame(({OWN: scores} if OWN in self.chances else {}) | chances, rows)

    @cached_property
    def accuracy(self) -> pd.DataFrame:
        """What `Outcome.accuracy` gives for these `chances`."""
        return self.outcome.accuracy(self.chances)

    def rates(self, chances: pd.DataFrame, members: Any) -> pd.DataFrame:
        """Work out how each group fares.

        Parameters
        ----------
        chances
            A column for each policy.
        members
            Each person's group.

        Returns
        -------
        DataFrame
            A row for each group, the largest first, with its `count`, its mean chances, and its shares above
            the cut-off.
        """
        members = np.asarray(members)
        means, passed = (each.groupby(members).mean() for each in (chances, chances >= self.outcome.cutoff))
        table = means.join(passed.add_suffix(" at a cut-off")).assign(count=chances.groupby(members).size())
        return table.sort_values("count", ascending=False, kind="stable")

    @property
    def why_no_twins(self) -> str:
        """The reason why twins cannot be measured, or "" if they can."""
        if self.interview.X.shape[1] > LIMITS["columns for twins"]:
            return f"the table has more than {LIMITS['columns for twins']} columns"
        if self.model.repair and self.own_model is None:
            return "the repair needs the original model's score for each twin, and only real people have one"
        return ""

    @cached_property
    def twins(self) -> pd.DataFrame | None:
        """Each column's `twin_report` before and after, and whether it got `worse`.

        Before is the user's own model if the interview holds it, and else the model before any answer. A
        column is never worse if the auditor has called its twins fair, or has made it count for less.
        """
        if self.why_no_twins:
            return None
        family = self.interview.family
        first = family.model(family.weights(()), "").policy
        models = {"before": first if self.own_model is None else self.own_model, "after": self.model.policy}
        X = self.model.schema.labelled(self.interview.X)
        positive = self.model.positive
        n = min(2000, MOST_TWINS // X.shape[1])
        measure = partial(twin_report, positive=positive, n_twins=n, cutoff=self.model.cutoff, trust=True)
        reports = {stage: measure(model, X) for stage, model in models.items()}
        was, now = (report.loc[reports["before"].index, list(WORSE_BY)] for report in reports.values())
        table = was.add_suffix(" before").join(now.add_suffix(" after"))
        rose = (now - was >= pd.Series(WORSE_BY)).any(axis=1)
        return table.assign(worse=rose & ~rose.index.isin(self._settled)).dropna()

    @property
    def _settled(self) -> set[str]:
        """The columns whose twins the auditor has called fair, or has brought nearer together."""
        fair = [Pair.of(said).changed for said in self.interview.answers if said["answer"] == "fair"]
        narrowed = self._reach.index[self._reach < self._reach_before]
        return set(narrowed).union(*fair)

    @cached_property
    def columns(self) -> pd.DataFrame:
        """What the model leans on, a scorecard's reach, and the guess at what the auditor cares about."""
        parts = [
            self.model.leans_on(),
            self.outcome.cares_about(),
            self._reach_before.rename("reach before"),
            self._reach,
        ]
        return pd.concat([part for part in parts if len(part)], axis=1).rename_axis("column")

    @cached_property
    def answers(self) -> pd.DataFrame:
        """A row an answer. `without` is the share of mistakes if that one complaint were withdrawn."""
        interview = self.interview
        rows = []
        for i, said in enumerate(interview.answers):
            pair = Pair.of(said)
            favoured, other = interview.people.names(pair)
            first, second = plain_facts(interview.people.shown(pair), {})
            differing = [name for name in first if first[name] != second[name]]
            rows.append(
                {
                    "part": "teaching" if said["check"] is None else "check",
                    "favoured": favoured,
                    "other": other,
                    "differences": "; ".join(f"{name}: {first[name]} / {second[name]}" for name in differing),
                    "chance": said["probabilities"][0],
                    "other's chance": said["probabilities"][1],
                    **{name: said.get(name) for name in ("answer", "remark", "withdrawn")},
                    "without": self.outcome.mistakes_without(i) if i in interview.complaints else np.nan,
                }
            )
        return pd.DataFrame(rows)


def _as_groups(groups: Any, X: Table) -> pd.DataFrame:
    """Return each row's groups in words, by position in X. Names stand for those columns of X."""
    table = as_table(X)
    groups = side_by_side("groups", as_pandas(groups))
    names = [groups] if isinstance(groups, str) else groups
    if isinstance(names, list | tuple) and len(names) != len(table):
        groups = table[find_columns(table, list(map(str, names)), "groups")]
    columns: dict[str, Any] = {}
    for name, values in pd.DataFrame(groups).items():
        in_order = aligned("groups", values, X if hasattr(groups, "iloc") else table.index)
        columns[name if isinstance(name, str) else f"group {len(columns) + 1}"] = as_words(
            in_order
        ).to_numpy()
    return pd.DataFrame(columns, range(len(table)))
