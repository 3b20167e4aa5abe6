"""Every kind of file that version 0.4.0 stored opens whole, and the calls that began them still find them."""

import gzip
import json
import pickle
import shutil

import numpy as np
import pandas as pd
import pytest
import sklearn
from places import FIXTURES
from release_calls import NUMBERS, SCORED, WORDS, X, calls, sittings, y

import fairlib as fl

FOLDER = FIXTURES / "release-0.4.0"
EXPECTED = json.loads((FOLDER / "expected.json").read_bytes())

pytestmark = [pytest.mark.versions, pytest.mark.filterwarnings("ignore:.*gives the label away")]


def unpickled(name):
    if pd.__version__ < "3" or sklearn.__version__.startswith("1.6"):
        pytest.skip("Older versions of pandas and scikit-learn cannot read the pickles of later ones")
    return pickle.loads(gzip.decompress((FOLDER / f"{name}.pickle.gz").read_bytes()))


def assert_same(model, people, expected):
    scores = {"scores": "risk"} if model.repair and not model.repair.fitted else {}
    np.testing.assert_allclose(model.chances(people[:12], **scores), expected["chances"], atol=1e-9)
    assert model.predict(people[:12], ids=range(12), draw=True, **scores).tolist() == expected["draws"]
    assert model.predict(people[:12], **scores).tolist() == expected["decisions"]
    assert model.explain(people.iloc[[1]], **scores).parts.to_dict() == pytest.approx(expected["parts"])
    assert (model.certificate and model.certificate.beta(0.6)) == pytest.approx(expected["beta"])


@pytest.mark.parametrize("name", EXPECTED["records"])
def test_the_same_call_continues_a_record_to_its_end(name, tmp_path):
    shutil.copytree(FOLDER / "records", tmp_path, dirs_exist_ok=True)
    call = (calls(tmp_path) | sittings(tmp_path))[name]
    run, expected = call(), EXPECTED["records"][name]
    assert run.path.name == expected["file"] and len(run.record.verdicts) == expected["entries"]
    if "chances" in expected:
        np.testing.assert_allclose(run.model.chances(SCORED[:12]), expected["chances"], atol=1e-5)
    if isinstance(run, fl.Sitting):  # each replayed policy gave the chances that were shown then
        assert all(played.audited for played in run.game.log)
    while not run.finished:
        run.answer("fair") if isinstance(run, fl.Interview) else run.judge(None)
    assert call().record.verdicts == run.record.verdicts


def test_a_students_sitting_goes_on_with_the_learner_that_it_began_with(tmp_path):
    shutil.copytree(FOLDER / "room", tmp_path, dirs_exist_ok=True)
    lesson = fl.classroom.Lesson()
    begun = lesson.sitting("a student", tmp_path)
    assert (begun.learner, len(begun.verdicts)) == ("remembering", 3)
    assert all(played.audited for played in begun.game.log)
    begun.judge(None)
    lesson.sitting("another", tmp_path).judge(None)
    records = fl.classroom.read_class(tmp_path, lesson.X, lesson.y).records
    assert {name: (run.learner, len(run.verdicts)) for name, run in records.items()} == {
        "a student": ("remembering", 4),
        "another": ("rehearsing", 1),
    }


@pytest.mark.parametrize("name", ["teach", "repair", "scorecard", "ftpl"])
def test_a_models_file_opens_and_can_be_saved_again(name, tmp_path):
    model = fl.load_model(FOLDER / f"{name}.json")
    assert_same(model, SCORED, EXPECTED["models"][name])
    model.save(tmp_path / "again.json")
    assert_same(fl.load_model(tmp_path / "again.json"), SCORED, EXPECTED["models"][name])


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_pickled_model_opens_and_can_be_pickled_again(name):
    people = NUMBERS if name.startswith("repair-") else SCORED
    model = unpickled(name)
    for each in (model, pickle.loads(pickle.dumps(model))):
        assert_same(each, people, EXPECTED["models"][name])


@pytest.mark.parametrize("name", EXPECTED["estimators"])
def test_a_pickled_estimator_opens_and_can_be_pickled_and_fitted_again(name):
    estimator = unpickled(name)
    for each in (estimator, pickle.loads(pickle.dumps(estimator))):
        assert_same(each.model_, X, EXPECTED["estimators"][name])
    assert repr(estimator).startswith("AuditedClassifier(")
    assert len(estimator.fit(X, WORDS).history_) == estimator.n_rounds


def test_a_sweep_opens_with_its_curves_and_its_own_measures():
    results = fl.read_sweep(FOLDER / "sweep").sort_values("seed")
    assert results[list(EXPECTED["sweep"])].to_dict("list") == EXPECTED["sweep"]
    assert len(fl.sweep.curves_of(results)) == 6


def test_a_pickled_learner_goes_on_as_it_would_have():
    for estimator, chances in unpickled("learners").values():
        np.testing.assert_allclose(estimator.predict_proba(X[:12]), chances, atol=1e-9)
        np.testing.assert_allclose(estimator.fit(X, y).predict_proba(X[:12]), chances, atol=1e-9)
