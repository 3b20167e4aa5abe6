"""From a grid of options to the configurations that it stands for, each described in plain values."""

import inspect
from collections.abc import Collection, Mapping
from copy import deepcopy
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from sklearn.base import BaseEstimator, clone

from .._utils.checks import listing, named


class Configuration(NamedTuple):
    model: Any
    labels: dict[str, Any]  # as in the grid
    settings: dict[str, Any]  # every parameter, and each of the learner's own options

    def columns(self) -> dict[str, Any]:
        return with_values(self.labels, self.settings)


def configurations(model: Any, grid: Mapping[str, Any]) -> list[Configuration]:
    """List every combination in a grid. A name that the model lacks is an option of the learner.

    A learner without that option runs only once.
    """
    axes = {name.removeprefix("learner__"): _labelled(name, values) for name, values in grid.items()}
    known = [name for name in model.get_params() if name != "random_state"]
    own = [name.removeprefix("learner__") for name in grid if name not in known]
    learners = axes["learner"].values() if "learner" in axes else [getattr(model, "learner", None)]
    if unknown := [name for name in own if not any(_takes(learner, name) for learner in learners)]:
        raise ValueError(
            f"The grid names {listing(unknown)}, but can only vary {listing(known)}, "
            "and a learner's own options."
        )

    found: list[Configuration] = []
    for combination in product(*axes.values()):
        labels = dict(zip(axes, combination, strict=True))
        values = {name: deepcopy(axes[name][label]) for name, label in labels.items()}
        varied = clone(model).set_params(**{name: value for name, value in values.items() if name not in own})
        options = {name: values[name] for name in own if _takes(varied.learner, name)}
        labels |= {name: None for name in own if name not in options}
        parameters = varied.get_params(deep=False) | options
        parameters.pop("random_state", None)
        if options:
            varied.learner = partial(varied.learner, **options)
        if not any(labels == earlier.labels for earlier in found):
            settings = {name: _described(value) for name, value in parameters.items()}
            found.append(Configuration(varied, labels, settings))
    return found


def with_values(labels: dict[str, Any], settings: dict[str, Any]) -> dict[str, Any]:
    """Return the labels and, where a label stands for something else, that value as well."""
    return labels | {
        f"{n}_value": settings[n] for n, label in labels.items() if settings.get(n, label) != label
    }


def _described(value: Any) -> Any:
    """Describe a value in plain words. A classifier's options are named, to tell two of a kind apart."""
    return " ".join(repr(value).split()) if isinstance(value, BaseEstimator) else named(value)


def _takes(learner: Any, option: str) -> bool:
    try:
        inspect.signature(learner).bind_partial(None, None, None, **{option: None})
    except TypeError:  # also for a learner's name, which has no options
        return False
    return True


def _labelled(name: str, values: Any) -> Mapping[Any, Any]:
    if isinstance(values, str) or not isinstance(values, Collection) or not len(values):
        raise ValueError(f"The grid must give {name!r} a list of values; got {values!r}.")
    if isinstance(values, Mapping):
        return values
    labels = list(map(_described, values))
    if len(set(labels)) < len(labels):
        raise ValueError(f"Values of {name!r} share a label: {listing(labels)}. Pass a dict to name them.")
    return dict(zip(labels, values, strict=True))
