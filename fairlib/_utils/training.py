"""What it takes to fit anybody's classifier to weighted examples, many times over."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import Pipeline

from .arrays import Bools, Floats, Ints, Table

LEAST_OF_A_LABEL = 10
SCORING_METHODS = ["decision_function", "predict_proba", "predict"]  # the finest first


def refusal(classifier: Any, cause: str, advice: str, error: Exception | None = None) -> str:
    """Word the one refusal of a classifier: the cause, what to do, and the classifier's own error."""
    last, _ = last_step(classifier)
    name = (
        f"The pipeline that ends in {type(last).__name__}" if last is not classifier else type(last).__name__
    )
    said = f" It said: {error}" if error else ""
    return f"{name} cannot be the oracle: {cause}. {advice}{said}"


def split_pipeline(pipeline: Pipeline, X: Table) -> tuple[Pipeline | None, Any]:
    """Fit as many of a pipeline's first steps as need no labels. Returns them, if any, and the rest.

    These steps are fitted only once, to everybody. That is faster, and an encoder then knows every category.
    """
    for n_steps in range(len(pipeline) - 1, 0, -1):
        try:
            front = clone(pipeline[:n_steps])
            front.fit_transform(X)
        except Exception:
            continue  # it wants labels; any other fault shows when the rest is fitted
        return front, pipeline[-1] if n_steps == len(pipeline) - 1 else pipeline[n_steps:]
    return None, pipeline


def stacked(parts: list[Any]) -> Any:
    """Put tables, arrays or sparse matrices one below the other."""
    if isinstance(parts[0], pd.DataFrame | pd.Series):
        return pd.concat(parts, ignore_index=True)
    return sparse.vstack(parts, format="csr") if sparse.issparse(parts[0]) else np.concatenate(parts)


def take(inputs: Any, rows: Ints) -> Any:
    """Select rows of a table, an array or a sparse matrix."""
    return inputs.iloc[rows] if isinstance(inputs, pd.DataFrame | pd.Series) else inputs[rows]


def weighted_sample(weights: Floats, size: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Keep up to about `size` examples, the heavy ones for sure, with weights that are right on average."""
    if len(weights) <= size:
        return np.arange(len(weights)), weights
    least = weights.sum() / size
    kept = np.flatnonzero(least * rng.random(len(weights)) < weights)
    return kept, np.maximum(weights[kept], least)


def fitted(classifier: Any, inputs: Any, rows: Ints, labels: Bools, weights: Floats, given: str) -> Any:
    """Fit a copy of a classifier to some `rows` of its inputs, which have these labels and weights.

    `given` says what form the inputs have, in case that is why the fit fails.
    """
    y = labels.astype(int)
    # Some classifiers set rows aside, and refuse a scarce label. Its examples are cut into lighter copies.
    copies = np.ceil(LEAST_OF_A_LABEL / np.bincount(y)).astype(int)[y]
    weights = (weights / copies).repeat(copies)
    X = take(inputs, rows.repeat(copies))
    y = y.repeat(copies)
    _, prefix = last_step(classifier)
    try:
        return _fit(classifier, X, y, {f"{prefix}sample_weight": weights / weights.mean()})
    except Exception as error:
        raise ValueError(_why_unfit(classifier, X, y, error, given)) from error


def _fit(classifier: Any, X: Any, y: Ints, options: dict[str, Floats]) -> Any:
    copy = clone(classifier)
    # A fit that stops early is only a rougher oracle, and its answer is judged like any other.
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        config_context(enable_metadata_routing=False),
    ):
        copy.fit(X, y, **options)
    return copy


def _why_unfit(classifier: Any, X: Any, y: Ints, error: Exception, given: str) -> str:
    """Find out whether the weights made a fit fail, by trying it once without them."""
    try:
        _fit(classifier, X, y, {})
    except Exception as plain_error:
        return refusal(classifier, "its fit failed, even without weights", given, plain_error)
    advice = (
        "The method weighs the people and chooses each threshold by itself, without metadata routing. So if "
        "this is a wrapper, pass the classifier inside it, and leave out any step that adds or drops rows."
    )
    return refusal(classifier, "its fit works only without sample weights", advice, error)


def scoring_method(model: Any) -> str:
    """Name the method by which a fitted classifier ranks people most finely."""
    return next(name for name in SCORING_METHODS if hasattr(model, name))


def scores_of(model: Any, method: str, inputs: Any) -> Floats:
    """Return a number for each person, which is higher where the model leans to the label 1."""
    try:
        scores = np.asarray(getattr(model, method)(inputs), float)
    except Exception as error:
        advice = (
            "It is fitted only to people who have arrived, and so is every step from the first that needs "
            'labels. If an encoder among those met a new value, give it handle_unknown="ignore".'
        )
        raise ValueError(refusal(model, "it failed to score some people", advice, error)) from error
    return scores if scores.ndim == 1 else scores[:, -1]


def last_step(classifier: Any) -> tuple[Any, str]:
    """Find the step of a pipeline that decides, and the prefix by which its arguments are passed."""
    prefix = ""
    while isinstance(classifier, Pipeline):
        name, classifier = classifier.steps[-1]
        prefix += f"{name}__"
    return classifier, prefix
