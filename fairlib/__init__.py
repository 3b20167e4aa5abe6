"""Individual fairness without a metric: learning online from an auditor's complaints."""

from collections.abc import Mapping
from typing import Any

from ._moved import keep_old_paths
from .auditors import RankDistance, SimulatedAuditor
from .estimator import AuditedClassifier
from .evaluation import (
    acceptance_audit,
    best_fair_policy,
    cautious_policy,
    certify,
    check_learner,
    group_report,
    twin_report,
)
from .game import IID, Game, Settings
from .hypotheses import ListedClass, Policy, scores, stumps
from .interview import Interview
from .models import load_model
from .report import write_report
from .sitting import Sitting
from .sweep import read_sweep, run_sweep
from .tables import load_dataset, read_table
from .version import VERSION as __version__

keep_old_paths()


def panel(
    sitting: Sitting | Interview,
    outcome: str = "a yes",
    words: Mapping[str, str] | None = None,
    ids: Any = None,
) -> Any:
    """The screen at which a person answers an interview, or judges a `sitting`.

    `outcome` completes "that person's chance of …". `words` gives plainer names to columns, and to values
    under keys such as "housing=free". `ids` name a sitting's rows, which are otherwise counted from 1; an
    interview has its own. After an unfinished trial with `simulate`, the screen begins a new record.
    """
    from .widgets import InterviewScreen, Panel  # here, so that `import fairlib` does not load ipywidgets

    if sitting.simulated and not sitting.finished:
        sitting.start_again()  # a person never goes on from a program's answers
    if isinstance(sitting, Interview):
        return InterviewScreen(
            sitting, sitting.record.classes.outcome if outcome == "a yes" else outcome, words
        )
    return Panel(sitting, outcome, words, ids)


__all__ = [
    "IID",
    "AuditedClassifier",
    "Game",
    "Interview",
    "ListedClass",
    "Policy",
    "RankDistance",
    "Settings",
    "SimulatedAuditor",
    "Sitting",
    "__version__",
    "acceptance_audit",
    "best_fair_policy",
    "cautious_policy",
    "certify",
    "check_learner",
    "group_report",
    "load_dataset",
    "load_model",
    "panel",
    "read_sweep",
    "read_table",
    "run_sweep",
    "scores",
    "stumps",
    "twin_report",
    "write_report",
]
