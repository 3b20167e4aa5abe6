"""Whether a user's scores are too good to be true of new people.

We hold people out of our own learning, but cannot know which people the user's model was fitted to. A forest
that has seen them ranks them almost perfectly, which says nothing of how it ranks anybody else.
"""

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score

from .._utils.arrays import Floats, Ints
from ..evaluation.free_baselines import PlainRegression
from ..tables.encoding import learn_columns

MARGIN = 0.03  # of AUC: so much a better model of the same columns may honestly gain


def seem_memorised(scores: Floats, X: pd.DataFrame, labels: Floats, training: Ints, rows: Ints) -> bool:
    """Say whether the `scores` of `rows` clearly beat two rivals that saw the `training` rows alone."""
    known = ~np.isnan(labels[rows])
    rows = rows[known]
    truth = labels[rows]
    if not len(training) or len(set(truth)) < 2:
        return False
    own = roc_auc_score(truth, scores[known])
    standard_error = np.sqrt(own * (1 - own) / min(truth.sum(), (1 - truth).sum()))
    least = own - MARGIN - 2 * standard_error
    learned = X.iloc[training]
    people = X.iloc[rows]
    by_regression = PlainRegression(learned, labels[training]).probabilities(people)
    if roc_auc_score(truth, by_regression) >= least:
        return False
    return bool(roc_auc_score(truth, _by_boosting(learned, labels[training], people)) < least)


def _by_boosting(known: pd.DataFrame, labels: Floats, people: pd.DataFrame) -> Floats:
    columns = [column for column in learn_columns(known, 250) if known[column.name].count()]
    learned, asked = (np.column_stack([c.numbers(table) for c in columns]) for table in (known, people))
    categorical = [not column.ordered for column in columns]
    model = HistGradientBoostingClassifier(
        categorical_features=categorical, max_depth=4, early_stopping=False
    )
    return np.asarray(model.fit(learned, labels).predict_proba(asked)[:, 1])
