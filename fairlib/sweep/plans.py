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
    """Simulated runs of `Interview.teach`. Hand this to `run_sweep` in place of a model.

    Any field of a subclass that has the name of an interview's option is passed on too.

    Parameters
    ----------
    auditor
        The program that answers.
    n_questions, n_checks, alpha, epsilon, questions, hypotheses
        The interview's options.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> X = data.X[["months", "amount", "age"]]
    >>> auditor = fl.SimulatedAuditor(fl.RankDistance(X, ["months"]))
    >>> fl.sweep.InterviewPlan(auditor, n_questions=5).begin(X, data.y, seed=0).progress
    (0, 5)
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
        """Begin one interview by this plan."""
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
    """Simulated runs of `Interview.repair`, for a sweep.

    Parameters
    ----------
    auditor, n_questions, n_checks, alpha, epsilon, questions, hypotheses
        As for `InterviewPlan`.
    scores
        The name of a column of X, or a classifier, which is fitted to each seed's training rows.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> X = data.X[["months", "amount", "age"]]
    >>> auditor = fl.SimulatedAuditor(fl.RankDistance(X, ["months"]))
    >>> plan = fl.sweep.RepairPlan(auditor, scores="risk")
    >>> plan.begin(X.assign(risk=1 - X.months / 100), data.y, seed=0).model
    FairModel(a repair on 3 columns, not certified)
    """

    kind: ClassVar[str] = "repair"
    scores: Any = None


@dataclass(eq=False)
class ScorecardPlan(RepairPlan):
    """Simulated runs of `Interview.scorecard`, for a sweep.

    Parameters
    ----------
    auditor, n_questions, n_checks, alpha, epsilon, questions, hypotheses, scores
        As for `RepairPlan`. Without scores, it learns from the labels.
    ignore, monotone
        As for `Interview.scorecard`.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> X = data.X[["months", "amount", "age"]]
    >>> auditor = fl.SimulatedAuditor(fl.RankDistance(X, ["months"]))
    >>> fl.sweep.ScorecardPlan(auditor, ignore=["age"]).begin(X, data.y, seed=0).model.reach().age.item()
    0.0
    """

    kind: ClassVar[str] = "scorecard"
    alpha: float = 0.02
    epsilon: float = 0.03
    ignore: Any = None
    monotone: Any = None
