"""A classifier that takes rounds and labels as they come."""

import pickle
import re
from collections import deque

import numpy as np
import pandas as pd
import pytest
from instances import loans
from places import ROOT
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import fairlib as fl
from fairlib import paper
from fairlib.evaluation import measure_beta
from fairlib.game import Batch, Population
from fairlib.game.average import MOST_AVERAGED, SpacedAverage
from fairlib.hypotheses import Labellings, expected_error

pytestmark = pytest.mark.filterwarnings("ignore::fairlib.tables.plausible.UnknownValues")

PAST, PAST_LABELS = loans(600)
NEW, NEW_LABELS = loans(3000, seed=1)
DISTANCE = fl.RankDistance(PAST, ["income"], scale=0.6)
AUDITOR = fl.SimulatedAuditor(DISTANCE)
EVERYBODY = Population(NEW)
TREE = DecisionTreeClassifier(max_depth=2)
SCALED = make_pipeline(make_column_transformer((StandardScaler(), ["income", "age"])), LogisticRegression())


def decade(people):
    return people.age // 10


class Mine:
    """A reader's own learner, which has only `policy` and `update`."""

    def __init__(self, hypotheses, settings, rng):
        self.inner = paper.Reduction(paper.ExponentialWeights(hypotheses, 0.05), penalty=8)

    def policy(self):
        return self.inner.policy()

    def update(self, batch, labels, complaint):
        assert len(batch.people) == len(labels)
        self.inner.update(batch, labels, complaint)


KINDS = {
    "remembering": {},
    "hedge": {"learner": "hedge", "hypotheses": "stumps"},
    "ftpl": {"learner": "ftpl", "hypotheses": "stumps"},
    "own learner": {"learner": Mine, "hypotheses": "stumps"},
    "cells": {"learner": "ftpl", "hypotheses": Labellings(decade, 8)},
    "trees": {"hypotheses": TREE},
    "pipeline": {"hypotheses": SCALED},
    "ftpl with trees": {"learner": "ftpl", "hypotheses": TREE, "n_draws": 3},
}


def begun(kind="hedge", **options):
    return fl.OnlineClassifier(**KINDS[kind] | options).partial_fit(PAST, PAST_LABELS)


def stream(online, n_rounds, seed=0, late=5):
    """Batches of 4 to 16, whose labels come `late` batches after their verdict."""
    rng, waiting = np.random.default_rng(seed), deque()
    for _ in range(n_rounds):
        rows = rng.integers(len(NEW), size=rng.integers(4, 17))
        people, labels = NEW.iloc[rows], NEW_LABELS.iloc[rows]
        shown = online.predict_proba(people)[:, 1]
        verdict = AUDITOR(Batch(EVERYBODY, rows, None, 0.2, rng), shown)
        online.partial_fit(people, None if late else labels, verdict=verdict, shown=shown)
        waiting.append((people, labels))
        if 0 < late < len(waiting):
            online.partial_fit(*waiting.popleft())
    return online


def chances(online):
    return np.column_stack([online.predict_proba(NEW[:200]), online.model_.predict_proba(NEW[:200])])


@pytest.mark.versions
@parametrize_with_checks(
    [fl.OnlineClassifier(hypotheses="stumps")],
    expected_failed_checks=lambda _: {"check_classifiers_train": "predict draws from predict_proba"},
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["remembering", "ftpl"])
def test_it_ends_as_fair_and_as_accurate_as_on_a_table(kind):
    online = stream(begun(kind), 400)
    audited = fl.AuditedClassifier(AUDITOR, **KINDS[kind], n_rounds=400).fit(NEW, NEW_LABELS)
    test, labels = loans(400, seed=2)
    assert measure_beta(begun(kind), test, DISTANCE, 0.2).value > 0.1
    assert measure_beta(online.model_, test, DISTANCE, 0.2).value < 0.02
    assert expected_error(online.model_.chances(test), labels) < 1 - audited.score(test, labels) + 0.01


@pytest.mark.slow
def test_with_a_tree_it_soon_deploys_a_fair_policy_that_beats_the_cautious_one():
    online = stream(begun("trees"), 250)
    test, labels = loans(400, seed=2)
    cautious = fl.cautious_policy(fl.stumps(NEW), NEW, NEW_LABELS).probabilities(test)
    assert measure_beta(online, test, DISTANCE, 0.2).value < 0.02
    assert 1 - online.score(test, labels) < expected_error(cautious, labels)


@pytest.mark.versions
@pytest.mark.parametrize("kind", KINDS)
def test_a_pickle_goes_on_exactly_where_it_stopped(kind):
    online = stream(begun(kind), 10, late=2)
    restarted = pickle.loads(pickle.dumps(online))
    before = chances(online)
    assert (chances(stream(online, 10, 1, late=2)) == chances(stream(restarted, 10, 1, late=2))).all()
    assert online.n_rounds_ == 20 and online.n_complaints_ > 0 and (chances(online) != before).any()


def test_a_verdict_and_its_labels_may_come_together_or_in_either_order():
    people, labels = NEW[:7], NEW_LABELS[:7]
    together, verdict_first, labels_first = begun(), begun(), begun()
    shown = together.predict_proba(people)[:, 1]
    judged = {"verdict": (shown.argmin(), shown.argmax()), "shown": shown}
    together.partial_fit(people, labels, **judged)
    verdict_first.partial_fit(people, None, **judged).partial_fit(people, labels)
    labels_first.partial_fit(people, labels).partial_fit(people, **judged)
    assert np.ptp(together.predict_proba(people)[:, 1]) < np.ptp(shown)
    for other in (verdict_first, labels_first):
        np.testing.assert_allclose(other.predict_proba(NEW), together.predict_proba(NEW))
        assert other.n_rounds_ == other.n_complaints_ == 1


def test_the_model_is_the_mean_of_the_rounds_policies_and_of_no_others():
    online, deployed = begun("ftpl"), []
    assert (online.model_.predict_proba(NEW) == online.predict_proba(NEW)).all()
    for size in (1, 2, 300):
        online.partial_fit(NEW[:50], NEW_LABELS[:50])
        deployed.append(online.predict_proba(NEW)[:, 1])
        online.partial_fit(NEW[:size], verdict=None, shown=deployed[-1][:size])
    np.testing.assert_allclose(online.model_.chances(NEW), np.mean(deployed, axis=0))


def test_the_model_is_certified_only_by_an_acceptance_audit(tmp_path):
    online = stream(begun("remembering"), 150, late=0)
    with pytest.raises(ValueError, match="acceptance_audit"):
        fl.certify(online)
    online.model_.save(tmp_path / "model.json")
    assert fl.acceptance_audit(fl.load_model(tmp_path / "model.json"), NEW, AUDITOR).beta() < 0.3


@pytest.mark.parametrize("kind", ["remembering", "pipeline"])
def test_the_model_holds_nobody(kind):
    online = begun(kind)
    person = NEW[:2].assign(income=[2345.678912, 1000.0])
    online.partial_fit(person, [1, 0], verdict=(0, 1), shown=[0.9, 0.1])
    stored = pickle.dumps(online.model_)
    assert np.float64(2345.678912).tobytes() not in stored and b"DistinctRows" not in stored
    assert (b"DistinctRows" in pickle.dumps(online)) == (kind == "pipeline")


@pytest.mark.parametrize("kind", ["hedge", "ftpl", "remembering"])
def test_on_a_listed_class_the_pickle_does_not_grow_with_the_people(kind):
    online = stream(begun(kind), 3)
    size = len(pickle.dumps(online))
    for _ in range(5):
        online.partial_fit(NEW[:1000], NEW_LABELS[:1000], verdict=None, shown=np.zeros(1000))
    assert len(pickle.dumps(online)) < size + 100


SEVEN, LABELS, SHOWN = NEW[:7], NEW_LABELS[:7], np.linspace(0.1, 0.9, 7)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ({"y": LABELS, "verdict": (0, 1)}, "Pass those as shown"),
        ({}, "nothing to learn from"),
        ({"verdict": (0, 7), "shown": SHOWN}, "positions run from 0 to 6"),
        ({"verdict": (2, 2), "shown": SHOWN}, "one person twice"),
        ({"verdict": "unfair", "shown": SHOWN}, "two whole positions"),
        ({"shown": SHOWN[:6]}, "shown has 6 rows, and 7 were expected"),
        ({"shown": 100 * SHOWN}, "percentages"),
        ({"shown": SHOWN * np.nan}, "must be probabilities"),
        ({"shown": np.column_stack([1 - SHOWN, SHOWN])}, r"predict_proba\(X\)\[:, 1\]"),
        ({"y": LABELS[:6], "shown": SHOWN}, "y has 6 rows"),
        ({"y": LABELS + 2}, "but the classes are 0, 1"),
        ({"y": LABELS.where(LABELS.index > 0)}, "y is missing"),
        ({"y": LABELS, "classes": [1, 2]}, "first call fixed the classes"),
        ({"X": SEVEN.drop(columns="age"), "y": LABELS}, "lacks the column 'age'"),
        ({"X": SEVEN.assign(income=SEVEN.income * 1000), "y": LABELS}, "another unit"),
        ({"X": SEVEN[:0], "y": LABELS[:0]}, "X is empty"),
        ({"X": NEW, "shown": np.zeros(len(NEW))}, "Too many people in a batch"),
    ],
)
def test_a_bad_call_is_refused_with_its_cause_and_changes_nothing(call, cause):
    online = begun("ftpl")
    before = pickle.dumps(online)
    with pytest.raises(ValueError, match=cause):
        online.partial_fit(**{"X": SEVEN} | call)
    assert pickle.dumps(online) == before


def test_an_oracle_that_fails_in_the_middle_of_a_round_changes_nothing():
    online, untouched = (
        begun("pipeline", learner="ftpl", n_draws=2),
        begun("pipeline", learner="ftpl", n_draws=2),
    )
    with pytest.raises(ValueError, match="NaN"):
        online.partial_fit(SEVEN.assign(income=SEVEN.income.mask(SEVEN.index == 0)), LABELS, shown=SHOWN)
    assert (chances(stream(online, 3)) == chances(stream(untouched, 3))).all() and online.n_rounds_ == 3


def test_nothing_is_shown_or_predicted_before_the_first_call():
    online = fl.OnlineClassifier()
    with pytest.raises(ValueError, match=r"partial_fit\(past, labels\) first"):
        online.partial_fit(SEVEN, LABELS, shown=SHOWN)
    with pytest.raises(ValueError, match="y holds 1 class"):
        online.partial_fit(SEVEN, [1] * 7)
    with pytest.raises(NotFittedError):
        online.predict_proba(SEVEN)
    assert (
        clone(online)
        .set_params(hypotheses="stumps")
        .partial_fit(SEVEN, [1] * 7, [0, 1])
        .score(SEVEN, [1] * 7)
        > 0.5
    )


def test_the_chance_that_is_shown_is_the_positive_labels():
    words = {0: "refuse", 1: "lend"}  # so the positive label is the first of classes_
    named = fl.OnlineClassifier(**KINDS["hedge"], positive="lend").fit(PAST, PAST_LABELS.map(words))
    plain = begun()
    shown = plain.predict_proba(SEVEN)[:, 1]
    verdict = shown.argmax(), shown.argmin()
    with pytest.raises(ValueError, match="chances of the other label"):
        named.partial_fit(SEVEN, verdict=verdict, shown=named.predict_proba(SEVEN)[:, 1])
    named.partial_fit(SEVEN, LABELS.map(words), verdict=verdict, shown=pd.Series(shown))
    plain.partial_fit(SEVEN, LABELS, verdict=verdict, shown=shown)
    assert (named.predict_proba(NEW)[:, 0] == plain.predict_proba(NEW)[:, 1]).all()


@pytest.mark.parametrize("kind", ["hedge", "ftpl", "remembering"])
def test_the_constants_follow_the_people_who_have_come_unless_they_were_chosen(kind):
    online, chosen = begun(kind), begun(kind, learning_rate=0.05, penalty=3)
    for _ in range(4):
        for each in (online, chosen):
            each.partial_fit(
                NEW.iloc[np.arange(20_000) % 3000], NEW_LABELS.to_numpy()[np.arange(20_000) % 3000]
            )
    rate, penalty = fl.Settings(n_rounds=8000).constants(online.hypotheses_)
    learner, fixed = online._stream.game.learner, chosen._stream.game.learner
    assert (getattr(learner, "online", learner).rate, fixed.rate) == pytest.approx((rate, 0.05))
    if kind != "remembering":
        assert (learner.penalty, fixed.penalty) == pytest.approx((penalty, 3))


def test_late_labels_are_not_taken_for_quiet_rounds():
    together, late = begun(), begun()
    for _ in range(8):
        together.partial_fit(SEVEN, LABELS, verdict=(0, 6), shown=SHOWN)
        late.partial_fit(SEVEN, verdict=(0, 6), shown=SHOWN).partial_fit(SEVEN, LABELS)
    assert late._stream.game.learner.penalty == together._stream.game.learner.penalty > 10


def test_a_long_past_does_not_drown_the_complaints():
    past, labels = loans(20_000)
    online = stream(fl.OnlineClassifier(**KINDS["hedge"]).partial_fit(past, labels), 60, late=0)
    assert measure_beta(online, NEW[:300], DISTANCE, 0.2).value < 0.1


def test_an_endless_average_keeps_few_and_evenly_spaced_policies():
    rules = paper.FiniteClass(None, 1000)
    average = SpacedAverage(rules.mix(np.zeros(1000)), step=1)
    for weights in np.eye(1000):
        average.add(rules.mix(weights))
    assert average.count == 125 <= MOST_AVERAGED
    np.testing.assert_allclose(average.policy.weights, (np.arange(1000) % 8 == 0) / 125)


def test_the_manuals_example_runs():
    manual = (ROOT / "docs/estimators.md").read_text("utf-8")
    exec(re.search(r"## OnlineClassifier.*?```python\n(.*?)```", manual, re.S)[1], example := {})
    assert example["online"].n_rounds_ == example["online"].n_complaints_ == 1
