"""All that is needed to open what earlier versions stored: their pickles, and their files' older formats.

Each function takes what was stored, and returns it as today's code expects it. tests/fixtures holds an
example of everything, written by the version concerned.
"""

import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

Stored = dict[str, Any]

# A pickle names each class by its module. These modules are gone,
GONE = {
    "fairlib.distances": "fairlib.auditors.distances",
    "fairlib.encoding": "fairlib.tables.encoding",
    "fairlib.estimator": "fairlib.estimators.audited",
    "fairlib.learners.exploring": "fairlib.game.feedback",
    "fairlib.learners.inexact": "fairlib.learners.penalty",
    "fairlib.learners.reduction": "fairlib.paper.reduction",
    "fairlib.policy": "fairlib.hypotheses.policy",
    "fairlib.rules": "fairlib.hypotheses.rules",
    "fairlib.unlisted": "fairlib.hypotheses.oracle_only",
}
# and these have lost some of their names.
THINNED = {
    "fairlib.auditors": "fairlib.auditors.voting",
    "fairlib.game.settings": "builtins",
    "fairlib.hypotheses": "fairlib.hypotheses.listed",
    "fairlib.hypotheses.committee": "fairlib.hypotheses.committee",
    "fairlib.hypotheses.oracle_only": "fairlib.hypotheses.classifiers",
    "fairlib.tables.outcomes": "fairlib.tables.outcomes",
}
RENAMED = {"Outcomes": "TwoClasses", "People": "DistinctRows", "Usual": "int"}
LOST = ["PivotDistance", "_at_least", "Rule", "_Decisions", "_Says", "ClassifierClass", "Committee", *RENAMED]


def open_old_pickles() -> None:
    """Put a stand-in in the place of each module that is gone. It imports nothing until it is used."""
    for name in GONE:
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name])["__getattr__"] = moved_names(name)


def moved_names(module: str) -> Callable[[str], Any]:
    """Make a `__getattr__` for a module, which finds the classes that old pickles look for there."""

    def find(name: str) -> Any:
        if name.startswith("__") or not (module in GONE or name in LOST):
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return getattr(import_module((GONE | THINNED)[module]), RENAMED.get(name, name))

    return find


def pickled_estimator(state: Stored, schema_class: type) -> Stored:
    """Upgrade an estimator's state.

    Version 0.1 kept a list of columns, and neither verdicts nor people to compare with.
    """
    if columns := state.pop("_columns", None):
        names = [column.name for column in columns]
        numbered = "feature_names_in_" not in state and names == list(map(str, range(len(names))))
        state["_schema"] = schema_class(columns, None if numbered else names, {})
        state["_evidence"] = (
            "No certificate: version 0.1 pickled this model without its verdicts. Fit it again."
        )
        state["_typical"] = None
    return state


def pickled_model(state: Stored, repaired_class: type) -> Stored:
    """Upgrade a model's state. Version 0.2 kept a repair's rules apart from the user's score."""
    policy = state["policy"]
    if state["repair"] and not isinstance(policy, repaired_class):
        state["policy"] = repaired_class(policy.hypotheses, policy.weights, state["repair"], state["schema"])
    return state


def pickled_classifier_class(state: Stored, reader_class: type) -> Stored:
    """Upgrade a `ClassifierClass`. Up to version 0.3 it kept its columns and no seed, and rounded no rank."""
    if "columns" in state:
        state["read"] = reader_class(state.pop("columns"), n_steps=2**50)
        state["seed"] = 0
    return state


def pickled_oracle(state: Stored) -> Stored:
    """Upgrade a ready learner's oracle. Version 0.4 counted no examples, and kept no keys for its people."""
    if (costs := state.pop("costs", None)) is not None:
        state["totals"] = np.column_stack([costs, np.ones(len(costs))])
        state["people"].__dict__.update(
            keys=np.arange(len(costs), dtype=np.uint64), counts=np.ones(len(costs), int)
        )
        state["people"] = state["people"] if len(costs) else None
    return state


def pickled_committee(state: Stored, member_class: type) -> Stored:
    """Upgrade a mixture of classifiers. Up to version 0.3 each member decided by its own `predict`."""
    members = state["members"]
    state["members"] = [member_class(m, "predict", 0.5) if hasattr(m, "predict") else m for m in members]
    return state


def pickled_cell_policy(state: Stored) -> Stored:
    """Upgrade a mixture of labellings. Up to version 0.4 it called its weights `rates`."""
    if "rates" in state:
        state["weights"] = state.pop("rates")
    return state


def saved_record(record: Stored) -> Stored:
    """Fill in what older sittings and interviews lack. A scorecard was measured at one half."""
    if not record.get("order"):
        columns = (record.get("hypotheses") or {}).get("columns", [])
        record["order"] = [column["name"] for column in columns] or list(record["data"]["columns"])
    if record["kind"] == "sitting":
        record["verdicts"] = [{"reminders": True} | entry for entry in record["verdicts"]]
    if record.get("scorecard"):
        record["scorecard"] = {"cutoff": 0.5, "anonymous": False, "believable": False} | record["scorecard"]
    return _with_named_scores(record)


def saved_model(record: Stored) -> Stored:
    """Fill in what models of formats 1 and 2 lack."""
    return _with_named_scores({"scorecard": None, "outcome": None} | record)


def _with_named_scores(record: Stored) -> Stored:
    if record.get("repair"):
        record["repair"].setdefault("named", True)
    return record


def saved_cell(record: Stored) -> Stored:
    """Upgrade a sweep's cell.

    A sweep's format 1 has no curves and no witness, but its settings hold a hash of the learner's code.
    Formats 1 and 2 kept no infinite measure.
    """
    code = str(record["settings"].get("learner"))
    return {"curves": None, "key": "", "witness": code, "started": f" {code}", "not_finite": {}} | record


def usual_shares(reading: Stored, name: str, complete: bool, lists_gaps: bool, is_text: bool) -> Stored:
    """Estimate what was usual in a column.

    Before model format 3, gaps and rare categories were counted together or, in format 1, not at all.
    """
    share = reading.get("unknown", {}).get(name, 0 if complete else 1)
    return {"gaps": 1 if lists_gaps else share, "unlisted": share if is_text else 0}
