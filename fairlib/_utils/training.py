"""What it takes to fit anybody's classifier to weighted examples, many times over."""

import inspect
import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import Pipeline

from .arrays import Bools, Floats, Ints, Table

LEAST_OF_A_LABEL = 10
SCORING_METHODS = ["decision_function", "predict_proba", "predict"]  # the finest first


def seeded(classifier: Any, seed: int) -> Any:
    """Return an unfitted copy that repeats itself, or refuse a classifier that cannot learn from weights."""
    classifier = clone(classifier)
    last, _ = _last_step(classifier)
    refusal = f"{type(last).__name__} cannot be the oracle"
    if not hasattr(last, "predict") or (hasattr(last, "__sklearn_tags__") and not is_classifier(last)):
        raise TypeError(f"{refusal}: it is not a classifier.")
    arguments = inspect.getfullargspec(inspect.unwrap(last.fit))
    if "sample_weight" not in arguments.args + arguments.kwonlyargs and not arguments.varkw:
        raise TypeError(
            f"{refusal}: its fit takes no sample_weight, and a complaint is a weight. Trees, forests, "
            "boosting and logistic regression all take one."
        )
    unset = [name for name, value in classifier.get_params().items() if value is None]
    seeds = {name: seed % 2**32 for name in unset if name.endswith("random_state")}
    return classifier.set_params(**seeds)


def split_pipeline(pipeline: Pipeline, X: Table) -> tuple[Pipeline | None, Any]:
    """Fit as many of a pipeline's first steps as need no labels. Returns them, if any, and the rest.

    These steps are fitted only once, to everybody. That is faster, and an encoder then knows every category.
    """
    for n_steps in range(len(pipeline) - 1, 0, -1):
        try:
            front = clone(pipeline[:n_steps]).fit(X)
        except (TypeError, ValueError):
            continue  # it wants labels; any other fault shows when the rest is fitted
        return front, pipeline[-1] if n_steps == len(pipeline) - 1 else pipeline[n_steps:]
    return None, pipeline


def take(inputs: Any, rows: Ints) -> Any:
    """Select rows of a table, an array or a sparse matrix."""
    return inputs.iloc[rows] if isinstance(inputs, pd.DataFrame) else inputs[rows]


def weighted_sample(weights: Floats, size: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Keep up to about `size` examples, the heavy ones for sure, with weights that are right on average."""
    if len(weights) <= size:
        return np.arange(len(weights)), weights
    least = weights.sum() / size
    kept = np.flatnonzero(least * rng.random(len(weights)) < weights)
    return kept, np.maximum(weights[kept], least)


def fitted(classifier: Any, inputs: Any, rows: Ints, labels: Bools, weights: Floats) -> Any:
    """Fit a copy of a classifier to some `rows` of its inputs, which have these labels and weights."""
    y = labels.astype(int)
    # Some classifiers set rows aside, and refuse a scarce label. Its examples are cut into lighter copies.
    copies = np.ceil(LEAST_OF_A_LABEL / np.bincount(y)).astype(int)[y]
    weights = (weights / copies).repeat(copies)
    X = take(inputs, rows.repeat(copies))
    last, prefix = _last_step(classifier)
    options = {f"{prefix}sample_weight": weights / weights.mean()}
    # A fit that stops early is only a rougher oracle, and its answer is judged like any other.
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        config_context(enable_metadata_routing=False),
    ):
        try:
            return clone(classifier).fit(X, y.repeat(copies), **options)
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"{type(last).__name__} cannot be the oracle: its fit failed. It gets sample weights and the "
                "labels 0 and 1. For the table's own columns, it must be the last step of a Pipeline, and "
                f"hold no Pipeline itself. It said: {error}"
            ) from error


def scoring_method(model: Any) -> str:
    """Name the method by which a fitted classifier ranks people most finely."""
    return next(name for name in SCORING_METHODS if hasattr(model, name))


def scores_of(model: Any, method: str, inputs: Any) -> Floats:
    """Return a number for each person, which is higher where the model leans to the label 1."""
    scores = np.asarray(getattr(model, method)(inputs), float)
    return scores if scores.ndim == 1 else scores[:, -1]


def _last_step(classifier: Any) -> tuple[Any, str]:
    """Find the step of a pipeline that decides, and the prefix by which its arguments are passed."""
    prefix = ""
    while isinstance(classifier, Pipeline):
        name, classifier = classifier.steps[-1]
        prefix += f"{name}__"
    return classifier, prefix
