"""The record of a game's rounds, which its history, its certificate and a replay all read."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from .._utils.arrays import read_only
from ..paper import Complaint, Verdict, batch_error
from .rounds import Round
from .settings import Settings


class Log(Sequence[Round]):
    """The rounds so far. They are kept as one array for each field, since a long game has millions."""

    def __init__(self, settings: Settings) -> None:
        shape = (settings.n_rounds, settings.batch_size)
        self._fields = {
            "rows": np.empty(shape, np.intp),
            "probabilities": np.empty(shape),
            "audited": np.empty(settings.n_rounds, bool),
            "random": np.empty(settings.n_rounds, bool),
            "labels": np.empty(shape),
        }
        if settings.feedback == "one-sided":
            self._fields["accepted"] = np.empty(shape, bool)
        self._length = 0
        self.objections: dict[int, Verdict] = {}  # both by round, counted from 0
        self.complaints: dict[int, Complaint] = {}

    def append(self, played: Round, verdict: Verdict, complaint: Complaint | None) -> None:
        for name, values in self._fields.items():
            values[self._length] = getattr(played, name)
        if verdict:
            self.objections[self._length] = verdict
        if complaint:
            self.complaints[self._length] = complaint
        self._length += 1

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: Any) -> Any:
        t = range(self._length)[index]
        if isinstance(t, range):
            return [self[each] for each in t]
        fields = {name: values[t] for name, values in self.columns().items()}
        played = Round(verdict=self.objections.get(t), **fields)
        return played._replace(audited=bool(played.audited), random=bool(played.random))

    def columns(self) -> dict[str, Any]:
        """Return a read-only array for each field of `Round` but the verdict, with a row for each round."""
        return {name: read_only(values[: self._length]) for name, values in self._fields.items()}

    def history(self) -> pd.DataFrame:
        """Return each round's error and complaint, as `Game.history` describes them."""
        played = self.columns()
        pairs = np.full((len(self), 3), np.nan)
        for t, (higher, lower, gap) in self.complaints.items():
            pairs[t] = played["rows"][t, higher], played["rows"][t, lower], gap
        columns = {
            "error": batch_error(played["probabilities"], played["labels"]),
            "complaint": ~np.isnan(pairs[:, 2]),
            "higher": pd.array(pairs[:, 0], "Int64"),
            "lower": pd.array(pairs[:, 1], "Int64"),
            "gap": pairs[:, 2],
        }
        return pd.DataFrame(columns, pd.RangeIndex(1, len(self) + 1, name="round"))
