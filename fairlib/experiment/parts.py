"""The table, the auditor, the class and the arrivals that chapter 17's parameters name."""

import inspect
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from .._utils.checks import listing, within_limit
from ..auditors import RankDistance, SimulatedAuditor, between_rows
from ..course.parameters import imported
from ..sweep import worst_pair_adversary
from ..sweep.grid import configurations
from ..sweep.growth import saturated
from ..tables import assign_roles, find_columns, load_dataset, read_table, require_own_folder
from .figures import FILES
from .parameters import PARAMETERS, READING

CLASSIFIERS = {"tree": DecisionTreeClassifier(max_depth=3), "logistic": LogisticRegression()}
# What a function of the user's own is called with.
ARGUMENTS = {
    "distance": ["first", "second"],
    "auditor": ["batch", "probabilities"],
    "arrivals": ["X", "y", "rng"],
    "hypotheses": ["X", "y"],
}


class Experiment:
    """The parts of a game, made from chapter 17's parameters once those have been checked.

    Attributes
    ----------
    X, y
        The table, and its 0/1 labels.
    auditor, hypotheses, arrivals
        As `AuditedClassifier` takes them.
    distance
        By which regret and β are measured. It is None if an auditor of your own comes without one.
    store
        The folder for finished games.
    own_files
        The modules that were imported from the present folder, which Dask's workers need.
    """

    def __init__(self, namespace: Mapping[str, Any]) -> None:
        self.given = given = SimpleNamespace(**{name: namespace[name] for name in PARAMETERS})
        if bool(given.vary) != bool(given.values):
            raise ValueError("vary and values go together, as in vary=epsilon values=0.05,0.1,0.2.")
        self.X, self.y, relevant = self._shipped_table() if given.data is None else self._own_table()
        self.auditor = self._auditor(relevant)
        self.distance: Any = getattr(self.auditor, "distance", None)
        own_class = self._own("hypotheses")
        self.hypotheses = (
            CLASSIFIERS.get(given.hypotheses, given.hypotheses) if own_class is None else own_class
        )
        self.arrivals = self._arrivals()
        self.store = Path(given.out_dir, "games").expanduser()
        files = [vars(module).get("__file__") for module in list(sys.modules.values())]
        self.own_files = [file for file in files if file and Path(file).parent == Path.cwd()]

    def check(self, model: Any, grid: Mapping[str, Any]) -> None:
        """Refuse whatever would fail later. Each learner tries one round, with each of the varied values."""
        require_own_folder(self.given.out_dir, FILES)
        if self.distance:
            self._try_the_distance()
        for plan in configurations(model, {**grid, "n_rounds": [1]}):
            within_limit("arrivals (n_rounds × batch_size)", max(grid["n_rounds"]) * plan.model.batch_size)
            plan.model.fit(self.X, self.y)
        self.store.mkdir(parents=True, exist_ok=True)

    def runs_of(self, results: pd.DataFrame) -> pd.DataFrame:
        """Return the games of a sweep, with their `horizon`, and whether they are `saturated`."""
        if len(failures := results.traceback.dropna()):
            raise RuntimeError(f"{len(failures)} of the games failed. The first:\n{failures.iloc[0]}")
        runs = results.rename(columns={"n_rounds": "horizon"}).astype({"complaints": int})
        return runs.assign(saturated=saturated(runs))

    def _shipped_table(self) -> tuple[Any, Any, list[str]]:
        if self.given.label or self.given.positive:
            raise ValueError("label and positive are for a table of your own. Name its file as data.")
        data = load_dataset(self.given.dataset)
        dropped = find_columns(data.X, self.given.drop, "drop")
        return data.X.drop(columns=[*dropped, "race"], errors="ignore"), data.y, data.relevant

    def _own_table(self) -> tuple[Any, Any, list[str]]:
        given = self.given
        if given.dataset != "compas":
            raise ValueError(f"dataset names {given.dataset!r}, and data names {given.data!r}. Choose one.")
        table = read_table(given.data, **{name: getattr(given, name) for name in READING})
        roles = {name: getattr(given, name) for name in ("positive", "similar_on", "drop", "trust")}
        study = assign_roles(table, given.label, **roles)
        print(study)
        return study.X, study.y, []

    def _auditor(self, relevant: list[str]) -> Any:
        """Make the auditor. A distance that was named replaces the auditor's own as the yardstick."""
        named = self._own("distance", X=self.X)
        if not named and self.given.similar_on:
            named = RankDistance(self.X, find_columns(self.X, self.given.similar_on, "similar_on"))
        distance: Any = named or (RankDistance(self.X, relevant) if relevant else None)
        pick = self.given.pick
        auditor = self._own("auditor", X=self.X, distance=distance, pick=pick)
        if not (auditor or distance):
            raise ValueError("A table of your own needs similar_on, a distance or an auditor.")
        if not auditor:
            return SimulatedAuditor(distance, pick)
        if pick not in ("largest", getattr(auditor, "pick", None)):
            raise ValueError(f"pick={pick} is for the simulated auditor. Your own chooses for itself.")
        if named:
            auditor = partial(auditor)  # so that the user's own object is left as it is
            vars(auditor)["distance"] = named
        return auditor

    def _arrivals(self) -> Any:
        if self.given.arrivals != "adversary":
            return self._own("arrivals")
        if not self.distance:
            raise ValueError("The adversary must know a distance. Name similar_on or distance.")
        return partial(worst_pair_adversary, distance=self.distance)

    def _own(self, name: str, **offered: Any) -> Any:
        """Import what a parameter names as `module:name`. A class gets those of `offered` that it takes."""
        path = getattr(self.given, name) or ""
        if ":" not in path:
            return None
        found = imported(name, path)
        try:
            if isinstance(found, type) and name != "arrivals":  # which each game makes for itself
                taken = inspect.signature(found).parameters
                found = found(**{key: value for key, value in offered.items() if key in taken})
            if name != "hypotheses" or not (hasattr(found, "fit") or hasattr(found, "oracle")):
                inspect.signature(found).bind(*ARGUMENTS[name])
        except TypeError as error:
            call = f"{name}({', '.join(ARGUMENTS[name])})"
            raise ValueError(f"{name} names {path!r}, which cannot be used as {call}: {error}.") from error
        return found

    def _try_the_distance(self) -> None:
        rows = np.arange(len(self.X))
        try:
            between_rows(self.distance, self.X)(rows, np.roll(rows, 1))
        except Exception as error:
            raise ValueError(
                f"The distance fails on this table, whose columns are {listing(self.X.columns)}. "
                f"{type(error).__name__}: {error}"
            ) from error
