"""Every kind of file that version 0.3.0 stored opens whole, and the calls that began them still find them."""

import gzip
import json
import pickle
import shutil
import sys

import numpy as np
import pandas as pd
import pytest
from places import FIXTURES
from release_calls import AUDITOR, NUMBERS, SCORED, X, calls

import fairlib as fl
from fairlib.classroom.names import Names

FOLDER = FIXTURES / "release-0.3.0"
EXPECTED = json.loads((FOLDER / "expected.json").read_bytes())
# The same call continues a record only if it arrives at the same hash. These must never change.
SERIES = {
    "teach": "me-fb0c0cb0",
    "stumps": "zo-b-9f13fb38",
    "own-rules": "me-5e701bf6",
    "repair": "me-38fff322",
    "repair-model": "me-ecfea1b2",
    "scorecard": "me-9479303d",
    "scorecard-scores": "me-61533003",
    "scorecard-model": "me-ac53840e",
    "chooser": "me-f018782a",
    "sitting": "me-ef7969e8",
    "check": "me-38fa491d",
    "lesson": "a-student-2b6e0dae",
}

pytestmark = [pytest.mark.versions, pytest.mark.filterwarnings("ignore:.*gives the label away")]


def unpickled(name):
    if pd.__version__ < "3":
        pytest.skip("The release ran on pandas 3, whose pickles pandas 2 cannot read")
    return pickle.loads(gzip.decompress((FOLDER / f"{name}.pickle.gz").read_bytes()))


def assert_same(model, people, expected):
    scores = {"scores": "risk"} if model.repair and not model.repair.fitted else {}
    np.testing.assert_allclose(model.chances(people[:12], **scores), expected["chances"], atol=1e-9)
    assert model.predict(people[:12], ids=range(12), draw=True, **scores).tolist() == expected["draws"]
    assert model.cutoff == (0.5 if hasattr(model.policy, "points") else None)
    assert model.explain(people.iloc[[1]], **scores).parts.to_dict() == pytest.approx(expected["parts"])
    assert (model.certificate and model.certificate.beta(model.certificate.tolerance)) == pytest.approx(
        expected["beta"]
    )


@pytest.mark.parametrize("name", SERIES)
def test_a_call_arrives_at_the_same_hash(name):
    if name == "chooser" and sys.version_info[:2] != (3, 11):
        pytest.skip("The hash of a function's code differs between versions of Python")
    assert calls(None)[name]().record.series == SERIES[name]


@pytest.mark.parametrize("name", SERIES)
def test_the_same_call_continues_a_record_to_its_end(name, tmp_path):
    shutil.copytree(FOLDER / "records", tmp_path, dirs_exist_ok=True)
    run, expected = calls(tmp_path)[name](), EXPECTED["records"][name]
    assert run.path.name == expected["file"] and len(run.record.verdicts) == expected["entries"]
    if "chances" in expected:
        people = run.X[:12] if name == "lesson" else SCORED[:12]
        scores = {"scores": "risk"} if name == "repair" else {}
        people = people.filter([*run.X, *scores.values()])
        np.testing.assert_allclose(run.model.chances(people, **scores), expected["chances"], atol=1e-5)
    run.undo()
    while not run.finished:
        run.answer("fair") if isinstance(run, fl.Interview) else run.judge(None)
    assert calls(tmp_path)[name]().record.verdicts == run.record.verdicts


@pytest.mark.parametrize("name", ["teach", "repair", "scorecard", "scorecard-model", "sitting"])
def test_a_models_file_opens_and_can_be_saved_again(name, tmp_path):
    model = fl.load_model(FOLDER / f"{name}.json")
    assert_same(model, SCORED, EXPECTED["models"][name])
    model.save(tmp_path / "again.json")
    assert_same(fl.load_model(tmp_path / "again.json"), SCORED, EXPECTED["models"][name])


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_pickled_model_opens(name):
    assert_same(unpickled(name), NUMBERS if name == "repair-model" else SCORED, EXPECTED["models"][name])


@pytest.mark.parametrize("name", EXPECTED["estimators"])
def test_a_pickled_estimator_opens_and_can_be_fitted_again(name):
    estimator = unpickled(name)
    assert_same(estimator.model_, X, EXPECTED["estimators"][name])
    labels = np.resize(estimator.classes_, len(X))
    assert len(estimator.set_params(auditor=AUDITOR).fit(X, labels).history_) == estimator.n_rounds


def test_a_sweep_opens_with_its_curves():
    results = fl.read_sweep(FOLDER / "sweep")
    assert sorted(results.error) == EXPECTED["sweep"] and len(fl.sweep.curves_of(results)) == 6


def test_a_student_is_known_by_browser_and_by_code(tmp_path):
    shutil.copytree(FOLDER / "room", tmp_path, dirs_exist_ok=True)
    visitor, elsewhere = EXPECTED["visitor"], Names(tmp_path, "another browser")
    elsewhere.enter(visitor["name"], visitor["code"])
    assert Names(tmp_path, "a browser").visitor() == elsewhere.visitor() == visitor
