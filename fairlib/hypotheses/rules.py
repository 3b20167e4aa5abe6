"""The two ready-made listed classes, "stumps" and "scores", and their form as plain data."""

from dataclasses import asdict, dataclass
from typing import Any, TypedDict

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from .._utils.arrays import Floats, Ints, Table, Values
from .._utils.checks import as_table, binary_labels, require_both_labels, within_limit
from ..tables.anonymous import LEAST_ROWS, anonymous_columns, stand_ins
from ..tables.encoding import Column, learn_columns, read_columns, regressors_of, sample_of
from .listed import ALWAYS, NEVER, RELATIONS, ListedClass, Rule

STUMP_QUANTILES = [*np.arange(10) / 10, 0.95]
SCORE_QUANTILES = np.linspace(0.05, 0.95, 13)
N_SCORES = 24
MIN_SHARE = 0.01  # of the people, whom a rule of "scores" must concern
SMALL = 10_000_000  # cells: so small a table is far from the limit on votes
MOST_REGRESSION_CELLS = 2_000_000  # larger tables are sampled: more would not move the coefficients


@dataclass
class TableSignals:
    """What rules look at: each column, followed by each logistic regression's log-odds."""

    columns: list[Column]
    coefficients: Floats  # a row a regression, its intercept first

    def __call__(self, X: Table) -> Floats:
        numbers = read_columns(self.columns, as_table(X))
        if not len(self.coefficients):
            return numbers
        log_odds = self.coefficients[:, :1] + self.coefficients[:, 1:] @ regressors_of(self.columns, numbers)
        return np.vstack([numbers, log_odds])


def stumps(X: Table) -> ListedClass:
    """Build the class "stumps": one column against one threshold, or one category against the rest.

    Returns
    -------
    ListedClass
        The class, with each rule in both directions.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("compas")
    >>> fl.stumps(data.X[["age", "priors"]]).names[:4]
    ['never', 'always', 'age > 19', 'age ≤ 19']
    """
    table = as_table(X)
    require_room(table)
    columns = anonymous_columns(table)
    rules = _stump_rules(columns, read_columns(columns, table))
    return ListedClass.distinct(TableSignals(columns, np.empty((0, 0))), rules, table)


def scores(X: Table, y: Values, seed: int | None = 0, *, min_share: float = MIN_SHARE) -> ListedClass:
    """Build the class "scores": the stumps, and 13 thresholds on each of 24 logistic regressions.

    Each regression reads a random set of the columns. They have seen the labels of X, so judge a policy over
    this class on other rows.

    Parameters
    ----------
    min_share
        A stump that singles out a smaller share of the people is left out. It is nearly a constant, so it
        would get a constant's weight, and those few people would feel all of it.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> fl.scores(data.X, data.y).names[:3]
    ['never', 'always', 'checking > no account']
    """
    table = as_table(X)
    require_room(table)
    columns = anonymous_columns(table)
    labels = binary_labels(y, X)
    rng = np.random.default_rng(seed)
    require_both_labels(labels)
    numbers = read_columns(columns, table)
    rules = _common_stumps(columns, numbers, min_share)
    within_limit("hypotheses", len(rules) + N_SCORES * len(SCORE_QUANTILES))  # before the slow part
    within_limit("votes (rows × hypotheses)", len(labels) * len(rules))

    owner = np.repeat(np.arange(len(columns)), [column.width for column in columns])
    sample = rng.permutation(len(labels))[: max(MOST_REGRESSION_CELLS // len(owner), 2000)]
    sample = np.union1d(sample, [labels.argmin(), labels.argmax()])  # a rare label must be in it
    regressors = regressors_of(columns, numbers[:, sample]).T

    coefficients = np.zeros((N_SCORES, 1 + len(owner)))
    for i, size in enumerate(np.linspace(1, len(columns), N_SCORES).round().astype(int)):
        chosen = np.sort(rng.choice(len(columns), size, replace=False))
        used = np.isin(owner, chosen)
        model = LogisticRegression(max_iter=1000).fit(regressors[:, used], labels[sample])
        coefficients[i, np.r_[True, used]] = np.r_[model.intercept_, model.coef_[0]].round(6)
        name = f"score {i + 1} ({_naming(columns, chosen)})"
        log_odds = coefficients[i, 0] + regressors @ coefficients[i, 1:]
        # The offset keeps cuts off anybody's exact score, where the last bit would decide a vote.
        for cut in np.unique(np.quantile(log_odds, SCORE_QUANTILES).round(2)) + np.pi * 1e-7:
            rules.append(Rule(f"{name} > {expit(cut):.1%}", len(columns) + i, ">", float(cut)))
    return ListedClass.distinct(TableSignals(columns, coefficients), rules, table)


def require_room(table: pd.DataFrame) -> None:
    """Refuse a table whose stumps would have too many votes. A sample shows that at once."""
    if len(table) * table.shape[1] > SMALL:
        sample = sample_of(table)
        columns = learn_columns(sample)
        rules = _common_stumps(columns, read_columns(columns, sample), MIN_SHARE)
        within_limit("votes (rows × hypotheses)", len(table) * len(rules))


def with_steps(listed: ListedClass, values: pd.Series, n_steps: int) -> ListedClass:
    """Add to a "scores" class one more column, which only `n_steps` thresholds of its own look at."""
    assert isinstance(listed.signals, TableSignals)
    columns = [*anonymous_columns(values.to_frame()), *listed.signals.columns]
    coefficients = np.insert(listed.signals.coefficients, 1, 0, axis=1)
    cuts = np.linspace(columns[0].knots[0], columns[0].knots[-1], n_steps + 2)[1:-1].tolist()
    rules = [rule._replace(signal=rule.signal + 1) for rule in listed.rules]
    rules += [Rule(f"{values.name} > {cut:.1%}", 0, ">", cut) for cut in cuts]
    return ListedClass(TableSignals(columns, coefficients), rules, listed.separator[:0])


def _common_stumps(columns: list[Column], numbers: Floats, min_share: float) -> list[Rule]:
    return [rule for rule in _stump_rules(columns, numbers) if not _rare(rule, numbers, min_share)]


def _rare(rule: Rule, numbers: Floats, min_share: float) -> bool:
    share = np.mean(RELATIONS[rule.relation](numbers[rule.signal], rule.value))
    return bool(0 < min(share, 1 - share) < min_share)


def _naming(columns: list[Column], chosen: Ints) -> str:
    used = [columns[j].name for j in chosen]
    unused = [column.name for column in columns if column.name not in used]
    if len(used) <= len(unused) + 1:
        return ", ".join(used)
    return f"all but {', '.join(unused)}" if unused else "all columns"


def _stump_rules(columns: list[Column], numbers: Floats) -> list[Rule]:
    rules = [NEVER, ALWAYS]
    for signal, (column, values) in enumerate(zip(columns, numbers, strict=True)):
        if column.ordered:
            quantiles = np.quantile(values, STUMP_QUANTILES, method="lower")
            as_they_are = column.levels or len(values) < LEAST_ROWS
            cuts = np.unique(quantiles if as_they_are else stand_ins(quantiles, values)).tolist()
            relations = {">": ">", "<=": "≤"}
        else:
            cuts = list(range(len(column.levels)))
            relations = {"==": "is", "!=": "is not"}
        for cut in cuts:
            value = column.levels[int(cut)] if column.levels else f"{cut:.10g}"
            rules += [Rule(f"{column.name} {word} {value}", signal, r, cut) for r, word in relations.items()]
    return rules


def cuts_of(policy: object) -> list[float]:
    """List the numbers with which a policy's rules compare values, if it has rules."""
    return [rule.value for rule in getattr(getattr(policy, "hypotheses", None), "rules", [])]


class PlainClass(TypedDict):
    """A class of rules, as a file holds it."""

    columns: list[dict[str, Any]]
    coefficients: list[list[float]]
    rules: list[list[Any]]
    separator: list[str]


def to_plain(hypotheses: object) -> PlainClass:
    """Turn a "stumps" or "scores" class into lists and numbers, from which it is rebuilt without fitting."""
    if not (isinstance(hypotheses, ListedClass) and isinstance(hypotheses.signals, TableSignals)):
        raise TypeError(
            'Only the classes "stumps" and "scores" can be stored as plain data. This one runs a '
            "classifier or code of your own, so it can only be pickled."
        )
    return {
        "columns": [asdict(column) for column in hypotheses.signals.columns],
        "coefficients": hypotheses.signals.coefficients.tolist(),
        "rules": [list(rule) for rule in hypotheses.rules],
        "separator": [person.tobytes().hex() for person in hypotheses.separator],
    }


def from_plain(plain: PlainClass) -> ListedClass:
    signals = TableSignals([Column(**column) for column in plain["columns"]], np.array(plain["coefficients"]))
    separator = np.array([list(bytes.fromhex(person)) for person in plain["separator"]], dtype=np.uint8)
    return ListedClass(signals, [Rule(*rule) for rule in plain["rules"]], separator)
