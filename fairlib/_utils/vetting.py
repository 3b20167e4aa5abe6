"""Whether a classifier can be the oracle, as far as its parameters tell, and a copy that repeats itself."""

import inspect
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.pipeline import Pipeline

from .training import last_step, refusal

# The names under which classifiers make one of the two labels count for more than the other.
UNEQUAL_COSTS = re.compile(r".*(class_weights?|pos_weight|unbalanced?|class_prior)|priors")


def vetted(classifier: Any, seed: int) -> Any:
    """Return an unfitted copy in which nothing is left to chance, or refuse the classifier."""
    try:
        copy = clone(classifier)
    except Exception as error:
        advice = "It needs get_params, and must keep its parameters as given. For a list, try a tuple."
        raise TypeError(refusal(classifier, "scikit-learn's clone cannot copy it", advice, error)) from error
    last, _ = last_step(copy)
    if not hasattr(last, "predict") or (hasattr(last, "__sklearn_tags__") and not is_classifier(last)):
        raise TypeError(refusal(last, "it is not a classifier", "Pass one, or a pipeline that ends in one."))
    for name, part in _parts(last):
        if hasattr(part, "predict") and hasattr(part, "fit"):
            _require_a_pupil(part, last)
        elif UNEQUAL_COSTS.fullmatch(name) and not _is_neutral(part):
            cause = f"its {name} makes one kind of error cost more than the other"
            advice = (
                "The method's loss gives both the same cost, and chooses each threshold by that, which would "
                f"undo it. Leave out {name}."
            )
            raise ValueError(refusal(last, cause, advice))
    for _, part in _parts(copy):
        if getattr(part, "random_state", 0) is None:
            part.random_state = seed % 2**32
    return copy


def _require_a_pupil(part: Any, whole: Any) -> None:
    """Refuse a classifier, or one inside another, that would not learn from a complaint's weight."""
    subject = "it" if part is whole else f"the {type(part).__name__} inside it"
    arguments = inspect.getfullargspec(inspect.unwrap(part.fit))
    if isinstance(part, Pipeline):
        cause = "it cannot hand sample weights to the Pipeline inside it"
        advice = "Turn the two inside out: make the search or the ensemble the last step of the pipeline."
    elif "sample_weight" not in arguments.args + arguments.kwonlyargs and not arguments.varkw:
        cause = f"{subject} takes no sample_weight, and a complaint is a weight"
        advice = "Trees, forests, boosting and logistic regression all take one."
    elif hasattr(part, "__sklearn_clone__") and clone(part) is part:
        cause = f"{subject} is frozen, and an oracle must be fitted again and again"
        advice = "Pass an unfitted classifier. To mend a fitted model, use Interview.scorecard."
    else:
        return
    raise TypeError(refusal(whole, cause, advice))


def _is_neutral(weights: Any) -> bool:
    if isinstance(weights, dict):
        return bool(weights.get(0, 1) == weights.get(1, 1))
    if isinstance(weights, list | tuple | np.ndarray):  # a weight for each label, or a search's candidates
        return all(map(_is_neutral, weights))
    return weights is None or weights is False or (weights is not True and weights == 1)


def _parts(thing: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """List a classifier and all that its parameters hold, such as a search's folds, each with its name."""
    yield name, thing
    if isinstance(thing, list | tuple):
        for each in thing:
            yield from _parts(each)
    elif isinstance(thing, dict) or (hasattr(thing, "get_params") and not isinstance(thing, type)):
        for key, each in (thing if isinstance(thing, dict) else thing.get_params(deep=False)).items():
            yield from _parts(each, str(key))
