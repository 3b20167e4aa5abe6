from . import (
    auditors,
    baselines,
    classroom,
    course,
    estimators,
    evaluation,
    game,
    hypotheses,
    interview,
    job,
    learners,
    models,
    paper,
    plots,
    report,
    sitting,
    sweep,
    tables,
    widgets,
)
from .auditors import RankDistance, SimulatedAuditor
from .estimators import AuditedClassifier, OnlineClassifier
from .evaluation import (
    acceptance_audit,
    best_fair_policy,
    cautious_policy,
    certify,
    check_learner,
    group_report,
)
from .game import IID, Game, Settings
from .hypotheses import ListedClass, Policy, scores, stumps
from .interview import Interview
from .models import load_model
from .models.twin_report import twin_report
from .report import write_report
from .sitting import Sitting
from .sweep import read_sweep, run_sweep
from .tables import load_dataset, read_table
from .widgets.opening import panel

__all__ = [
    "IID",
    "AuditedClassifier",
    "Game",
    "Interview",
    "ListedClass",
    "OnlineClassifier",
    "Policy",
    "RankDistance",
    "Settings",
    "SimulatedAuditor",
    "Sitting",
    "acceptance_audit",
    "auditors",
    "baselines",
    "best_fair_policy",
    "cautious_policy",
    "certify",
    "check_learner",
    "classroom",
    "course",
    "estimators",
    "evaluation",
    "game",
    "group_report",
    "hypotheses",
    "interview",
    "job",
    "learners",
    "load_dataset",
    "load_model",
    "models",
    "panel",
    "paper",
    "plots",
    "read_sweep",
    "read_table",
    "report",
    "run_sweep",
    "scores",
    "sitting",
    "stumps",
    "sweep",
    "tables",
    "twin_report",
    "widgets",
    "write_report",
]
__version__: str
