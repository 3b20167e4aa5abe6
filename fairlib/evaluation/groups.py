"""Group statistics, and a search for the subgroups in which a group criterion fails."""

import warnings
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import norm

from .._utils.arrays import Floats, Label, Values
from .._utils.checks import aligned, as_pandas, as_probabilities, listing, one_of, side_by_side, whole_number
from ..tables.encoding import MISSING


def group_report(
    y_true: Values, y_pred: Values, groups: Any, positive: Label = 1, *, kind: str | None = None
) -> pd.DataFrame:
    """Work out how each group fares.

    Pandas inputs are aligned by their index. People with no group get a row "(missing)", and a rate with
    nobody to count is NaN.

    Parameters
    ----------
    y_pred
        The decisions, or the probabilities of `positive`, which give expected rates.
    groups
        One column, or several.
    positive
        The label that counts as a yes.
    kind
        Whether `y_pred` holds "labels" or "probabilities", where it could be either.

    Returns
    -------
    DataFrame
        A row for each group, with its `count`, `selection_rate`, `error_rate`, `false_positive_rate` and
        `false_negative_rate`.

    Examples
    --------
    >>> import fairlib as fl
    >>> fl.group_report([1, 0, 1, 0], [1, 1, 0, 0], list("aabb")).selection_rate.to_dict()
    {'a': 1.0, 'b': 0.0}
    """
    truth, predicted, groups = _in_one_order(y_true=y_true, y_pred=y_pred, groups=groups)
    truth = _column("y_true", truth)
    predicted = _column("y_pred", predicted)
    values = list(dict.fromkeys(truth.tolist()))
    soft = _are_probabilities(predicted, values, positive, kind)
    values = values if soft else list(dict.fromkeys([*values, *predicted.unique().tolist()]))
    if len(values) > 2:
        raise ValueError(f"Labels and predictions must share two values at most; found {listing(values)}.")
    if positive not in values and not (len(values) == 1 and {positive, *values} <= {0, 1}):
        raise ValueError(f"positive={positive!r} is not among the labels {listing(values)}.")

    p = as_probabilities("y_pred", predicted if soft else predicted == positive)
    y = (truth == positive).to_numpy()
    people = pd.DataFrame(
        {
            "selection_rate": p,
            "error_rate": np.abs(p - y),
            "false_positive_rate": np.where(y, np.nan, p),
            "false_negative_rate": np.where(y, 1 - p, np.nan),
        }
    )
    by_group = people.groupby([values for _, values in _group_columns(groups).items()])
    report = by_group.mean()
    report.insert(0, "count", by_group.size())
    if (alone := (report["count"] == 1).sum()) > max(len(report) / 2, 10):
        warnings.warn(
            f"{alone:,} of the {len(report):,} groups hold one person each, so their rates say little. "
            "Use fewer columns, or cut numbers into bands with pandas.qcut.",
            stacklevel=2,
        )
    return report


def search_subgroups(
    decisions: Values, groups: Any, attributes: Any, *, depth: int = 2, min_size: int = 50, seed: int = 0
) -> pd.DataFrame:
    """Search for the subgroups in which two groups' selection rates differ most.

    A random half of the rows finds and ranks the subgroups. The other half, which had no say, measures them.
    The intervals are not corrected for looking at many of them.

    Parameters
    ----------
    decisions
        A 0 or a 1, or a probability, for each person.
    groups
        A column with two values.
    attributes
        The columns whose intersections are searched.
    depth
        The most attributes that define one subgroup.
    min_size
        How many people of each group a subgroup needs.

    Returns
    -------
    DataFrame
        A row for each subgroup, with its `size`, its `gap` (the first group in sorted order minus the
        second), and that gap's 95% interval.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> found = fl.evaluation.search_subgroups(data.y, data.groups, data.X[["housing"]], min_size=20)
    >>> list(found.columns)
    ['gap_in_search', 'size', 'gap', 'low', 'high']
    """
    whole_number("depth", depth, 1)
    whole_number("min_size", min_size, 1)
    decisions, groups, attributes = _in_one_order(decisions=decisions, groups=groups, attributes=attributes)
    sides = _column("groups", groups)
    attributes = _group_columns(attributes)
    if sides.nunique() != 2:
        raise ValueError(f"groups must hold two values; found {listing(sides.unique())}.")
    chosen = pd.Series(as_probabilities("decisions", decisions))
    searching = np.random.default_rng(seed).permutation(len(chosen)) % 2 == 0
    halves = [pd.Series(searching), sides == min(sides)]

    found = []
    for names in (c for size in range(1, depth + 1) for c in combinations(attributes.columns, size)):
        for values, members in attributes.groupby(list(names)).indices.items():
            cells = chosen.iloc[members].groupby(halves).agg(["mean", "size"])
            if len(cells) < 4 or cells["size"].iloc[2:].min() < min_size:
                continue
            rates = cells["mean"].to_numpy()  # the held-out half comes first
            sizes = cells["size"].to_numpy()
            values = values if isinstance(values, tuple) else (values,)
            words = " & ".join(f"{name}: {value}" for name, value in zip(names, values, strict=True))
            found.append((words, rates[3] - rates[2], sizes[:2].sum(), *_difference(rates[:2], sizes[:2])))
    table = pd.DataFrame(found, columns=["subgroup", "gap_in_search", "size", "gap", "low", "high"])
    return table.set_index("subgroup").sort_values("gap_in_search", key=abs, ascending=False, kind="stable")


def _are_probabilities(
    predicted: pd.Series, labels: list[Any], positive: Label | None, kind: str | None
) -> bool:
    if kind is not None:
        one_of("kind", kind, ["labels", "probabilities"])
        return kind == "probabilities"
    if predicted.dtype.kind != "f":
        return False
    if not predicted.isin(labels).all():
        return True
    if predicted.between(0, 1).all() and (predicted != (predicted == positive)).any():
        raise ValueError(
            f"y_pred could be labels, or probabilities of positive={positive!r}, which give the opposite "
            'rates. Pass kind="labels" or kind="probabilities".'
        )
    return False


def _difference(rates: Floats, sizes: Floats) -> tuple[float, float, float]:
    """Return rates[1] − rates[0] and Newcombe's interval for it, which combines two Wilson intervals."""
    z2 = norm.ppf(0.975) ** 2
    centre = (rates * sizes + z2 / 2) / (sizes + z2)
    radius = np.sqrt(z2 * (sizes * rates * (1 - rates) + z2 / 4)) / (sizes + z2)
    below = rates - (centre - radius)
    above = centre + radius - rates
    gap = rates[1] - rates[0]
    return gap, gap - np.hypot(below[1], above[0]), gap + np.hypot(above[1], below[0])


def _in_one_order(**inputs: Any) -> list[Any]:
    inputs = {name: side_by_side(name, value) for name, value in inputs.items()}
    indexed = [value for value in inputs.values() if isinstance(value, pd.Series | pd.DataFrame)]
    reference = [*indexed, *inputs.values()][0]
    return [aligned(name, value, reference) for name, value in inputs.items()]


def _column(name: str, values: Any) -> pd.Series:
    table = pd.DataFrame(as_pandas(values))
    if table.shape[1] != 1 or table.empty:
        raise ValueError(f"{name} must be one column with at least one row; its shape is {table.shape}.")
    column = table.iloc[:, 0].astype(object).infer_objects().reset_index(drop=True)
    missing = column.isna()
    if missing.any():
        raise ValueError(f"{name} is missing in {missing.sum()} rows, first at {missing.argmax()}.")
    return column


def _group_columns(groups: Any) -> pd.DataFrame:
    table = pd.DataFrame(as_pandas(groups)).reset_index(drop=True)
    table = table.set_axis(["group"], axis=1) if table.columns.equals(pd.RangeIndex(1)) else table
    return table.astype(object).where(table.notna(), MISSING)
