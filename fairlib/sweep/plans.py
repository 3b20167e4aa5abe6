"""Simulated interviews of each kind, as something that a sweep can vary."""

import inspect
from dataclasses import dataclass
from typing import Any, ClassVar

from sklearn.base import BaseEstimator, clone

from .._utils.arrays import Floats, Frame
from ..game import Auditor
from ..interview import Interview
from ..interview.plan import Questions
from ..tables import split_rows


@dataclass(eq=False)
class InterviewPlan(BaseEstimator):  # type: ignore[misc]
    """Hand this to `run_sweep` in place of a model, to sweep simulated runs of `Interview.teach`.

    `auditor` answers. `n_questions`, `n_checks`, `questions` and `hypotheses` are the interview's options,
    and so is any field of a subclass that has an option's name.
    """

    kind: ClassVar[str] = "teach"
    auditor: Auditor
    n_questions: int = 40
    n_checks: int = 30
    alpha: float = 0.1
    epsilon: float = 0.1
    questions: Questions = "chosen"
    hypotheses: Any = None

    def begin(self, X: Frame, y: Floats, seed: int) -> Interview:
        start = getattr(Interview, self.kind)
        # The labels already stand for `positive`, and a class that this kind cannot take must be refused.
        taken = {*inspect.signature(start).parameters, "hypotheses"} - {"auditor", "positive"}
        options = {k: v for k, v in self.get_params(deep=False).items() if k in taken and v is not None}
        if hasattr(options.get("scores"), "fit"):
            train, _ = split_rows(len(X), seed)
            options["scores"] = clone(options["scores"]).fit(X.take(train, axis=0), y[train])
        interview: Interview = start(X=X, y=y, **options | {"folder": None, "seed": seed})
        return interview


@dataclass(eq=False)
class RepairPlan(InterviewPlan):
    """The same, for `Interview.repair`: `auditor`, `n_questions`, `n_checks` and `questions` are as there.

    `scores` names a column of X, or is a classifier, which is fitted to each seed's training rows.
    """

    kind: ClassVar[str] = "repair"
    scores: Any = None


@dataclass(eq=False)
class ScorecardPlan(RepairPlan):
    """The same, for `Interview.scorecard`, with its `ignore` and `monotone`. Without `scores` it uses labels.

    `auditor`, `n_questions`, `n_checks` and `questions` are as for `InterviewPlan`.
    """

    kind: ClassVar[str] = "scorecard"
    alpha: float = 0.02
    epsilon: float = 0.03
    ignore: Any = None
    monotone: Any = None
