"""The one comparison of a model with its rivals."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from .._utils.arrays import Floats, Ints
from ..hypotheses import ListedClass, scores
from .free_baselines import free_policies, most_accurate

MOST_FITTED = 20_000


def rules_for(model: Any, X: Any, labels: Floats) -> ListedClass:
    """The class from which a model's rivals are made: its own, if it mixes rules about X."""
    own = getattr(model.policy, "hypotheses", None)
    return own if isinstance(own, ListedClass) and not model.repair else scores(X, labels, model.seed)


def to_learn_from(labels: Floats, training: Ints) -> Ints:
    """Enough of the `training` rows that have a label, or none if they show only one outcome."""
    rows = training[~np.isnan(labels[training])]
    rows = rows[:: len(rows) // MOST_FITTED + 1]
    return rows if len(set(labels[rows])) == 2 else rows[:0]


def free_rivals(
    model: Any, X: pd.DataFrame, labels: Floats | None, training: Ints, rows: Ints, tolerance: float
) -> dict[str, Floats]:
    """What `rows` get from each policy that learns from the labels, and asks nobody."""
    if labels is None or not len(training := to_learn_from(labels, training)):
        return {}
    known, people = (model.schema.labelled(X.iloc[part]) for part in (training, rows))
    rules = rules_for(model, known, labels[training])
    policies = free_policies(rules, known, labels[training], tolerance)
    policies["unconstrained"] = most_accurate(rules, rules.encode(known), labels[training])
    return {name: policy.probabilities(people) for name, policy in policies.items()}


def compare(chances: pd.DataFrame, labels: Floats | None, own: Any) -> pd.DataFrame:
    """A row for each column of `chances`, measured against the `labels` and the user's `own` scores."""
    aims = {"mean change": own, "error": labels}
    table = {name: chances.sub(aim, axis=0).abs().mean() for name, aim in aims.items() if aim is not None}
    # Without labels, a ranking is judged by how well it keeps the user's own approvals on top.
    truth = own > own.mean() if labels is None else labels
    known = ~np.isnan(truth)
    ranks = len(set(truth[known])) == 2
    ranking = chances[known].apply(lambda p: roc_auc_score(truth[known], p)) if ranks else np.nan
    return pd.DataFrame(table | {"approval rate": chances.mean(), "AUC": ranking})
