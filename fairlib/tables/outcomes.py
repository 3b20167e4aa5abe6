"""The two outcomes as a user names them, and the user's own scores for one of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypedDict

import numpy as np
import pandas as pd

from .._utils.arrays import Floats, Label, Table, Values
from .._utils.checks import aligned, as_probabilities, binary_labels, listing, one_column
from .._utils.migrations import moved_names
from .encoding import as_words
from .spelling import fold

__getattr__ = moved_names(__name__)
YES = {"1", "true", "yes", "y"}
TRUTHS = {"true": YES, "false": {"0", "false", "no", "n"}}
YES_OUTCOME = "a yes"


class PlainClasses(TypedDict):
    """`TwoClasses`, as a file holds them."""

    classes: Sequence[Label]
    positive: Label
    decided: bool


@dataclass(frozen=True)
class TwoClasses:
    """The scores are chances of the class `positive` or, if `decided`, are themselves among the `classes`.

    That is settled once, because a short table of chances can look like decisions.
    """

    classes: tuple[Label, ...] = (0, 1)
    positive: Label = 1
    decided: bool = False

    @classmethod
    def of(cls, scores: pd.Series, positive: Label | None = None, y: Values | None = None) -> Self:
        """Work out the two classes from a column of scores.

        Words are decisions, and so are whole numbers if one of them is named as `positive`.
        """
        if scores.dtype.kind not in "iuf" or (positive is not None and (scores % 1 == 0).all()):
            distinct = scores.dropna().drop_duplicates()
            classes = sorted(distinct[~_folded(distinct).duplicated()].tolist(), key=str)
            if len(classes) != 2:
                raise ValueError(
                    f"{_named(scores)} must hold probabilities or two labels; it holds {listing(classes, 5)}."
                )
            return cls(tuple(classes), positive_among(classes, positive), decided=True)
        if positive is None:
            return cls()
        labels = [] if y is None else np.unique(np.asarray(y)[pd.notna(np.asarray(y))]).tolist()
        candidates: list[list[Label]] = [labels, [0, 1]]
        for known in candidates:
            if len(known) == 2 and positive in known:
                return cls(tuple(known), known[known.index(positive)])
        return cls((f"not {positive}", str(positive)), str(positive))

    @classmethod
    def of_labels(cls, y: Values, positive: Label | None) -> Self:
        """Work out the two classes from labels. Without a `positive`, the labels are 0 and 1."""
        labels = pd.Series(np.ravel(y))
        if labels.nunique() > 2 and _folded(labels.dropna()).nunique() > 2:
            raise ValueError(
                f"y must hold two labels, and it holds {listing(labels.dropna().unique(), 5)}. Pass "
                "y == the one that you mean."
            )
        return cls() if positive is None else cls.of(labels, positive)

    @classmethod
    def from_plain(cls, plain: PlainClasses) -> Self:
        return cls(tuple(plain["classes"]), plain["positive"], plain["decided"])

    def plain(self) -> PlainClasses:
        return PlainClasses(classes=self.classes, positive=self.positive, decided=self.decided)

    @property
    def outcome(self) -> str:
        """What completes "that person's chance of …"."""
        return YES_OUTCOME if fold(self.positive) in {*YES, "1.0"} else f"“{self.positive}”"

    def chances(self, scores: pd.Series) -> Floats:
        if not self.decided:
            if scores.dtype.kind not in "iufb" and len(
                words := scores[pd.to_numeric(scores, errors="coerce").isna()]
            ):
                raise ValueError(
                    f"{_named(scores)} must hold probabilities; it holds {listing(words.unique(), 5)}."
                )
            return as_probabilities(_named(scores), scores)
        words = _folded(scores)
        if len(odd := scores[~words.isin(_folded(self.classes)).to_numpy()]):
            raise ValueError(
                f"{_named(scores)} must hold {listing(self.classes)}; it holds {listing(odd.unique(), 5)}."
            )
        return np.asarray(words.isin(_folded([self.positive])), float)

    def labels(self, y: Values, X: Table, *, gaps: bool = False) -> Floats:
        """Code y as 1 for `positive`.

        If it does not hold the classes, it must be 0 or 1 already. `gaps` stay NaN.
        """
        y = np.asarray(one_column(aligned("y", y, X)))
        known = pd.notna(y) if gaps and y.ndim == 1 else np.ones(len(y), bool)
        labels = np.full(len(y), np.nan)
        y = y[known]
        named = set(y.ravel().tolist()) <= set(self.classes)
        labels[known] = binary_labels(y == self.positive if named else y, y)
        return labels


def positive_among(classes: list[Any], positive: Label | None) -> Any:
    """Find the class that `positive` spells or, without that, the one that plainly says yes."""
    words = _folded(classes).tolist()
    wanted = YES if positive is None else set(_folded([positive]))
    if not wanted & set(words):  # YAML turns the words yes and no into True and False
        wanted = next((spellings for truth, spellings in TRUTHS.items() if truth in wanted), wanted)
    matches = [label for label, word in zip(classes, words, strict=True) if word in wanted]
    if len(matches) != 1 or (positive is None and words == ["1", "2"]):
        raise ValueError(f"positive must be one of the labels {listing(classes)}; got {positive!r}.")
    return matches[0]


def _folded(values: Iterable[Any]) -> pd.Series:
    words = as_words(values if isinstance(values, pd.Series) else pd.Series(list(values)))
    return words.map({word: fold(word) for word in words.unique()})


def _named(scores: pd.Series) -> str:
    return "The column of scores" if scores.name is None else f"The prediction column {scores.name!r}"
