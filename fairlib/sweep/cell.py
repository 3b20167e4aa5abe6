"""One cell of a sweep: a configuration and a seed, run and measured."""

from collections.abc import Callable, Mapping
from typing import Any, NotRequired, TypedDict

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone

from .._utils.arrays import Frame, Table
from .._utils.checks import named
from .._utils.classifiers import decided
from .._utils.storage import digest
from ..auditors import between_rows
from ..estimators.earlier import EarlierMethod
from ..evaluation import best_fair_policy, cautious_policy, certify, measure_beta, most_accurate
from ..game import Auditor
from ..hypotheses import ListedClass, expected_error
from ..interview import Interview
from ..models import FairModel
from ..models.comparison import rules_for
from ..paper import batch_error
from ..tables import split_rows
from .plans import InterviewPlan

MEASURES = ["complaints", "online_error", "error", "constant_error", "cautious_error", "beta"]
# The other columns that a sweep's tables can have, besides the model's parameters.
OTHER_COLUMNS = ["regret", "comparator", "regret_is_approximate", "certified_beta", "curves", "round"]
OTHER_COLUMNS += ["separator_size", "log_size", "seed", "failure", "traceback", "version", "revision", "data"]
Measures = Mapping[str, Callable[..., float]]


class Result(TypedDict):
    """What came of one cell. Its `trace` is a hash of all that happened, and None after a failure."""

    measures: dict[str, Any]
    curves: dict[str, list[float]] | None
    trace: str | None
    auditor: NotRequired[str]


def run_cell(seed: int, model: Any, X: Frame, y: NDArray[Any], measures: Measures, n_points: int) -> Result:
    train, test = split_rows(len(X), seed)
    known = X.take(train, axis=0)
    people = X.take(test, axis=0)
    distance = getattr(model.auditor, "distance", None)
    tolerance = model.alpha + model.epsilon
    positive = getattr(model, "positive", None)
    labels = (y == (np.unique(y)[-1] if positive is None else positive)).astype(float)

    def judged(fitted: FairModel) -> dict[str, float | None]:
        chances = fitted.chances(people)
        beta = measure_beta(chances, people, distance, tolerance).value if distance else None
        return {"error": expected_error(decided(chances, fitted.cutoff), labels[test]), "beta": beta}

    if isinstance(model, InterviewPlan):
        run = model.begin(X, labels, seed)
        found, curves, happened = _interview(run, model.auditor, judged, n_points)
        fitted = run.model
    else:
        run = clone(model).set_params(random_state=seed).fit(known, y[train])
        if isinstance(run, EarlierMethod):  # it plays no game, and so has no curves
            found, curves, happened = {"complaints": run.asked_["complaints"]}, None, []
        else:
            found, curves, happened = _game(run, distance, n_points)
        fitted = run.model_
    found |= judged(fitted)

    commonest = pd.Series(y[train]).mode()[0]
    found["constant_error"] = float(np.mean(y[test] != commonest))
    known = fitted.schema.conform(known)
    cautious = cautious_policy(rules_for(fitted, known, labels[train]), known, labels[train], tolerance)
    cautious_decisions = decided(cautious.probabilities(people), fitted.cutoff)
    found["cautious_error"] = expected_error(cautious_decisions, labels[test])
    for name, measure in measures.items():
        found[name] = float(measure(run, people, y[test]))

    numbers = [happened, fitted.chances(people), [x or 0 for x in found.values() if not isinstance(x, str)]]
    trace = digest([np.round(each, 8) + 0.0 for each in numbers])  # adding 0.0 turns -0.0 into 0.0
    auditor = _described(model.auditor, X)
    return Result(measures=found | {"failure": None}, curves=curves, trace=trace, auditor=auditor)


def _stops(end: int, n_points: int) -> list[int]:
    return list(map(int, np.unique(np.linspace(0, end, n_points + 1).round())))


def _game(model: Any, distance: Any, n_points: int) -> tuple[dict[str, Any], Any, Any]:
    history = model.history_
    game = model.game_
    curves = None
    found = {
        "complaints": int(history.complaint.sum()),
        "online_error": history.error.mean() / model.batch_size,
        "separator_size": len(game.hypotheses.separator),
        "log_size": game.hypotheses.log_size,
    }
    if n_points:
        if distance:
            best = best_fair_policy(game, distance).policy
        else:  # no distance is known, so regret is against the most accurate rule
            best = most_accurate(game.hypotheses, game.features[game.rows.ravel()], game.labels.ravel())
        errors = batch_error(best.on(game.features)[game.rows], game.labels)
        totals = {"regret": history.error - errors, "complaints": history.complaint}
        stops = _stops(game.round, n_points)
        curves = {"round": stops} | {
            name: np.r_[0, each.cumsum()][stops].tolist() for name, each in totals.items()
        }
        found["regret"] = curves["regret"][-1]
        found["comparator"] = "best fair policy" if distance else "most accurate rule"
        found["regret_is_approximate"] = not isinstance(game.hypotheses, ListedClass)
    return found, curves, history[["error", "gap"]].fillna(0).to_numpy()


def _interview(interview: Interview, auditor: Auditor, judged: Any, n_points: int) -> tuple[Any, Any, Any]:
    points = []
    for stop in _stops(interview.n_questions, n_points) if n_points else []:
        interview.simulate(auditor, stop - len(interview.answers))
        points.append({"round": stop, "complaints": len(interview.complaints)} | judged(interview.model))
    interview.simulate(auditor)
    found = {"complaints": len(interview.complaints), "certified_beta": certify(interview).beta()}
    curves = pd.DataFrame(points).to_dict("list") or None
    return found, curves, [answer["probabilities"] for answer in interview.answers]


def _described(auditor: Any, X: Table) -> Any:
    """Describe an auditor by its kind, and by a hash of its distance on 500 pairs."""
    if not hasattr(auditor, "distance"):
        return named(auditor)
    distances = between_rows(auditor.distance, X)(*np.random.RandomState(0).randint(len(X), size=(2, 500)))
    return f"{named(auditor)} {digest([getattr(auditor, 'pick', ''), distances.round(8)])[:6]}"
