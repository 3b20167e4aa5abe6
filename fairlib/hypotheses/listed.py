"""A class that is small enough to list: its rules, their votes, and a separator for them."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._utils.arrays import BLOCK, Bools, Features, Floats, Label, Table, blocks
from .._utils.checks import within_limit
from ..paper import FiniteClass, find_separator
from ..tables.frames import in_its_order
from .oracle import ListedOracle
from .outside_models import positive_class
from .policy import Policy


class Rule(NamedTuple):
    """A hypothesis as plain data: one signal, such as a column or a score, against one value."""

    words: str
    signal: int
    relation: str
    value: float


RELATIONS: dict[str, Callable[[Floats, float], Any]] = {
    ">": operator.gt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    "constant": lambda _, value: value,
}
NEVER = Rule("never", 0, "constant", 0)
ALWAYS = Rule("always", 0, "constant", 1)
Signals = Callable[[Any], Floats]  # from a table to an array of signals × people


class ListedClass(FiniteClass):
    """A hypothesis class that is small enough to list.

    It encodes a person as the votes of its rules, a bit for each. Build one with `from_rules` or
    `from_classifiers`, or take `stumps` or `scores`.

    Parameters
    ----------
    signals
        A function from a table to the numbers that the rules look at.
    rules
        The hypotheses, each of which compares one signal with one value.
    separator
        Encoded people, on at least one of whom any two hypotheses differ.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("compas")
    >>> rules = {"under 25": lambda X: X.age < 25, "over two priors": lambda X: X.priors > 2}
    >>> fl.ListedClass.from_rules(rules, data.X).names
    ['never', 'always', 'under 25', 'over two priors']
    """

    def __init__(self, signals: Signals, rules: Sequence[Rule], separator: Features) -> None:
        self.signals = signals
        self.rules = list(rules)
        self.separator = separator
        self.names = [rule.words for rule in rules]
        self.log_size = math.log(len(rules))

    @classmethod
    def distinct(cls, signals: Signals, rules: Sequence[Rule], X: Table) -> "ListedClass":
        """Build a class without repeats, and find its separator greedily.

        Parameters
        ----------
        signals, rules
            As for the class. Of rules that agree on all of X, the first is kept.
        """
        within_limit("hypotheses", len(rules))
        within_limit("votes (rows × hypotheses)", len(X) * len(rules))
        separator = np.empty((0, len(rules)), bool)  # the votes on its people
        groups = np.zeros(len(rules), dtype=np.intp)  # the rules of a group agree on those
        for votes in _blocks_of_votes(signals, rules, X):
            separator = np.vstack([separator, votes[find_separator(votes, groups)]])
            _, kept, groups = np.unique(separator.T, axis=0, return_index=True, return_inverse=True)
            groups = groups.ravel()  # NumPy 2.0.0 gives a column
            if len(kept) == len(rules):
                break
        kept.sort()
        if len(kept) < 2:
            raise ValueError("A class needs at least two rules that differ on some row of X.")
        return cls(signals, [rules[i] for i in kept], np.packbits(separator[:, kept], axis=1))

    @classmethod
    def from_rules(
        cls, rules: Mapping[str, Callable[[Any], Any]], X: Table, *, always: bool = True
    ) -> "ListedClass":
        """Build a class of your own rules, which follow the constants "never" and "always".

        Parameters
        ----------
        rules
            Names, and functions from a table to a 0 or a 1 for each row.
        always
            False leaves "always" out, for small examples. The theory needs only "never".
        """
        listed = [Rule(name, i, ">", 0.5) for i, name in enumerate(rules)]
        constants = [NEVER, ALWAYS] if always else [NEVER]
        return cls.distinct(_Decisions(dict(rules)), [*constants, *listed], X)

    @classmethod
    def from_classifiers(cls, classifiers: Any, X: Table, positive: Label | None = None) -> "ListedClass":
        """Build a class whose hypotheses are fitted classifiers.

        Parameters
        ----------
        classifiers
            A list of them, or a dict that names them.
        positive
            The label that counts as 1. By default it is the second of two.
        """
        if not isinstance(classifiers, Mapping):
            classifiers = {f"{type(model).__name__} {i}": model for i, model in enumerate(classifiers)}
        return cls.from_rules({name: _Says(model, positive) for name, model in classifiers.items()}, X)

    def __len__(self) -> int:
        return len(self.rules)

    def __repr__(self) -> str:
        return f"ListedClass({len(self)} hypotheses, separator of {len(self.separator)})"

    @property
    def constant(self) -> Bools:
        """Which hypotheses treat everybody alike."""
        return np.array([rule.relation == "constant" for rule in self.rules])

    @property
    def saw_labels(self) -> bool:
        """Whether its rules are known to have been fitted to labels."""
        return len(getattr(self.signals, "coefficients", [])) > 0

    def mix(self, weights: Floats) -> Policy:
        """Make the policy that gives the hypotheses these weights."""
        return Policy(self, weights)

    def always(self) -> Policy:
        """Make the policy that accepts everybody, with which a learner explores."""
        if ALWAYS not in self.rules:
            raise ValueError('To explore, a class needs the rule "always". Leave out always=False.')
        return self.mix(np.eye(1, len(self), self.rules.index(ALWAYS)).ravel())

    def predict(self, X: Table) -> Features:
        """Ask every hypothesis (a column) about every person of a table (a row)."""
        return np.unpackbits(self.encode(X), axis=1, count=len(self)).view(np.int8)

    def encode(self, X: Table) -> Features:
        """Turn a table into the features that `votes` and `losses` take: a row of packed bits a person."""
        within_limit("votes (rows × hypotheses)", len(X) * len(self))
        in_blocks = _blocks_of_votes(self.signals, self.rules, X)
        return np.concatenate([np.packbits(votes.copy(), axis=1) for votes in in_blocks])

    def votes(self, features: Features) -> Floats:
        """Do as `predict` does, in floats, for people who are already encoded."""
        return np.unpackbits(features, axis=1, count=len(self.rules)).astype(float)

    def losses(self, features: Features, labels: Floats, weights: Floats | float = 1.0) -> Floats:
        """Add up each hypothesis's error on encoded people, with a weight for each person or one for all."""
        if len(features) * len(self.rules) <= BLOCK:
            return super().losses(features, labels, weights)
        weights = np.broadcast_to(weights, len(labels))
        losses = np.zeros(len(self))
        for block in blocks(len(features), len(self)):
            losses += super().losses(features[block], labels[block], weights[block])
        return losses

    def oracle(self) -> ListedOracle:
        """Make an exact oracle for this class, which has seen no example."""
        return ListedOracle(self, self.separator)


def require_listed(hypotheses: object, user: str) -> ListedClass:
    if not isinstance(hypotheses, ListedClass):
        raise TypeError(
            f"{user} needs a listed class; got {type(hypotheses).__name__}. The learners that need only an "
            'oracle are ContextFTPL, Rehearsing and OracleRemembering, which go by the names "ftpl", '
            '"rehearsing" and "remembering".'
        )
    return hypotheses


def _blocks_of_votes(signals: Signals, rules: Sequence[Rule], X: Any) -> Iterator[Bools]:
    """Yield the votes on a block of people at a time, a row for each, so that memory stays small."""
    step = max(BLOCK // len(rules), 1000)
    rows = X.iloc if isinstance(X, pd.DataFrame) else X
    for start in range(0, max(len(X), 1), step):
        values = signals(rows[start : start + step])
        votes = np.empty((len(rules), values.shape[1]), dtype=bool)
        for row, rule in zip(votes, rules, strict=True):
            row[:] = RELATIONS[rule.relation](values[rule.signal], rule.value)
        yield votes.T


@dataclass
class _Decisions:
    functions: dict[str, Callable[[Any], Any]]

    def __call__(self, X: Table) -> Floats:
        decisions = [np.asarray(function(X)) for function in self.functions.values()]
        for name, decided in zip(self.functions, decisions, strict=True):
            if decided.shape != (len(X),) or not np.isin(decided, [0, 1]).all():
                raise ValueError(f"The rule {name!r} must return a 0 or a 1 for each row.")
        return np.array(decisions or [np.zeros(len(X))], dtype=float)


@dataclass
class _Says:
    classifier: Any
    positive: Any

    def __call__(self, X: Table) -> Any:
        positive = positive_class(self.classifier, list(self.classifier.classes_), self.positive)
        return self.classifier.predict(in_its_order(self.classifier, X)) == positive
