"""The three kinds of model. Each knows how it reads new rows, explains a chance, and is stored."""

import warnings
from dataclasses import asdict
from functools import partial
from typing import Any

import pandas as pd

from .._utils.arrays import Floats, Table
from ..hypotheses import Policy
from ..hypotheses.rules import TableSignals, cuts_of, to_plain
from ..tables.inputs import AsGiven, AsNumbers
from ..tables.plausible import UnknownValues
from ..tables.schema import Schema
from .explanation import Explanation, explain
from .repair import RepairedPolicy, Scores
from .scorecard import Scorecard


class Mixture:
    """A mixture of rules, as in the talk. It decides by lottery."""

    name = "a policy"
    cutoff: float | None = None

    def __init__(self, policy: Any, schema: Schema, typical: pd.DataFrame | None) -> None:
        self.policy = policy
        self.schema = schema
        self._typical = typical

    def inputs(self, X: Table, scores: Scores | None) -> Any:
        """Check new rows, and return them as `chances` takes them."""
        if scores is not None:
            raise ValueError("Only a repair takes scores. This model needs none.")
        conform = partial(self.schema.conform, X, self.unused, cuts_of(self.policy))
        if isinstance(self._reader, Scorecard | TableSignals | AsNumbers):
            return conform()
        # The warnings say how our encoding treats an odd value. The user's own code gets it as it is.
        with warnings.catch_warnings(action="ignore", category=UnknownValues):
            return conform(any_text=isinstance(self._reader, AsGiven))

    @property
    def _reader(self) -> Any:
        """What first looks at a table."""
        hypotheses = getattr(self.policy, "hypotheses", self.policy)
        return getattr(hypotheses, "signals", getattr(hypotheses, "read", hypotheses))

    @property
    def unused(self) -> list[str]:
        """The columns that new rows need not have."""
        return []

    def chances(self, inputs: Any) -> Floats:
        chances: Floats = self.policy.probabilities(inputs)
        return chances

    def chances_of_made_up(self, people: pd.DataFrame) -> Floats:
        """Score people who were put together from checked values, and need no check."""
        return self.chances(self.schema.labelled(people))

    def explain(self, person: pd.DataFrame) -> Explanation:
        return explain(self.chances_of_made_up, self.typical, person)

    @property
    def typical(self) -> pd.DataFrame:
        if self._typical is None:
            raise ValueError("Version 0.1 kept nobody to compare with. Fit the model again to explain it.")
        return self._typical

    @property
    def scorecard(self) -> Scorecard:
        raise ValueError("Only a scorecard has points and a reach. For this model, use twin_report.")

    def stored(self) -> dict[str, Any]:
        """Return this kind's fields of a model's file. The separator is real people's, so it is left out."""
        hypotheses = to_plain(getattr(self.policy, "hypotheses", None))
        hypotheses["separator"] = []
        return {"hypotheses": hypotheses, "weights": self.policy.weights}


class Repaired(Mixture):
    """A mixture of the user's own score and of rules. New rows must come with their scores."""

    name = "a repair"
    policy: RepairedPolicy

    def inputs(self, X: Table, scores: Scores | None) -> pd.DataFrame:
        return self.policy.inputs(X, scores)

    def chances(self, inputs: pd.DataFrame) -> Floats:
        return self.policy.mixed(inputs)

    def chances_of_made_up(self, people: pd.DataFrame) -> Floats:
        return self.chances(people)


class TableOfPoints(Mixture):
    """A scorecard. It decides at its cut-off."""

    name = "a scorecard"
    policy: Scorecard

    @property
    def cutoff(self) -> float:  # type: ignore[override]
        return self.policy.cutoff

    @property
    def unused(self) -> list[str]:
        return self.policy.unused

    def explain(self, person: pd.DataFrame) -> Explanation:
        return self.policy.explain(person)

    @property
    def scorecard(self) -> Scorecard:
        return self.policy

    def stored(self) -> dict[str, Any]:
        fields = asdict(self.policy)
        del fields["columns"]  # the schema has them
        return {"scorecard": fields}


def kind_of(policy: Policy | RepairedPolicy | Scorecard) -> type[Mixture]:
    """Choose the class that handles this policy."""
    kinds: dict[type, type[Mixture]] = {RepairedPolicy: Repaired, Scorecard: TableOfPoints}
    return kinds.get(type(policy), Mixture)
