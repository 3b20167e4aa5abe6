"""Individual fairness without a metric: learning online from an auditor's complaints."""

from typing import Any

from .auditors import SimulatedAuditor
from .certificate import acceptance_audit, certify
from .comparator import best_fair_policy
from .conformance import check_learner
from .datasets import load_dataset
from .distances import RankDistance
from .estimator import AuditedClassifier
from .groups import group_report
from .hypotheses import ListedClass
from .policy import Policy
from .protocol import Game
from .rules import scores, stumps
from .settings import Settings
from .sitting import Sitting
from .streams import IID
from .sweep import read_sweep, run_sweep
from .tables import read_table
from .version import VERSION as __version__


def panel(sitting: Sitting, outcome: str = "a yes") -> Any:
    """The widget at which a person judges a sitting. `outcome` completes "that person's chance of …"."""
    from .widgets.panel import Panel  # here, so that `import fairlib` does not load ipywidgets

    return Panel(sitting, outcome)


__all__ = [
    "IID",
    "AuditedClassifier",
    "Game",
    "ListedClass",
    "Policy",
    "RankDistance",
    "Settings",
    "SimulatedAuditor",
    "Sitting",
    "__version__",
    "acceptance_audit",
    "best_fair_policy",
    "certify",
    "check_learner",
    "group_report",
    "load_dataset",
    "panel",
    "read_sweep",
    "read_table",
    "run_sweep",
    "scores",
    "stumps",
]
