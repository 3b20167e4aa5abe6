"""What versions 0.1 and 0.2 stored still opens. Each release made its own fixtures."""

import gzip
import json
import pickle
import shutil

import numpy as np
import pandas as pd
import pytest
from places import FIXTURES

import fairlib as fl

pytestmark = pytest.mark.versions
RELEASE = FIXTURES / "release-0.1.0"


@pytest.fixture(scope="module")
def german():
    data = fl.load_dataset("german")
    return data.X[["checking", "months", "amount", "housing", "age"]], data.y


@pytest.mark.skipif(
    pd.__version__ < "3", reason="Version 0.1.0 ran on pandas 3, whose pickles pandas 2 cannot read"
)
@pytest.mark.parametrize("name", ["scores", "jury", "array", "rules"])
def test_a_pickled_model_predicts_the_same(german, name):
    numbers = german[0][["months", "amount", "age"]]
    X = {"array": numbers.to_numpy(), "rules": 1 * (numbers > numbers.median())}.get(name, german[0])
    model = pickle.loads((RELEASE / f"{name}.pickle").read_bytes())
    expected = json.loads((RELEASE / "predictions.json").read_bytes())[name]
    np.testing.assert_allclose(model.predict_proba(X[:20])[:, 1], expected["chances"])
    assert model.predict(X[:20]).tolist() == expected["decisions"]
    with pytest.raises(ValueError, match="Fit it again"):
        fl.certify(model)
    # A new fit rounds the rules' cuts and drops the rarest rules, so it is near the old one and no more.
    refitted = model.fit(X, german[1]).predict_proba(X[:20])[:, 1]
    assert np.abs(refitted - expected["chances"]).mean() < 0.03


def test_a_checking_sitting_is_found_and_resumes(german, tmp_path):
    X, series = german[0][:100], json.loads((RELEASE / "check.json").read_bytes())["series"]
    shutil.copy(RELEASE / "check.json", tmp_path / f"{series}.20260101-000000-001-abcd.json")
    assert fl.Sitting.check(X.age / 75, X, folder=tmp_path, n_batches=4).record.series == series
    sitting = fl.Sitting.load(next(tmp_path.glob("*.json")), X)
    assert len(sitting.verdicts) == 3
    sitting.judge(None)
    assert fl.certify(sitting).beta() < 1


def test_the_first_formats_of_interviews_and_models_open(german):
    X, y = german
    interview = fl.Interview.load(FIXTURES / "interview-format-1.json", X, y)
    model = fl.load_model(FIXTURES / "model-format-1.json")
    assert (
        interview.finished
        and interview.answers[0]["withdrawn"]
        and fl.certify(interview) == fl.certify(model)
    )
    np.testing.assert_allclose(interview.model.predict_proba(X), model.predict_proba(X))
    assert model.predict(X[:12], ids=range(12)).tolist() == [1, 1, 1, 0, 1, 0, 1, 0, 1, 1, 1, 0]


def test_the_second_formats_of_interviews_and_models_open(german):
    X, y = german[0][:300], german[1][:300]
    interview = fl.Interview.load(FIXTURES / "interview-format-2.json", X, y)
    model = fl.load_model(FIXTURES / "model-format-2.json")
    assert fl.certify(interview).beta() == fl.certify(model).beta() and model.reach().age == 0
    np.testing.assert_allclose(interview.model.predict_proba(X), model.predict_proba(X))


def test_sweep_format_2_opens_with_its_curves():
    assert len(fl.sweep.curves_of(fl.read_sweep(FIXTURES / "sweep-format-2"))) == 3


class TestVersion2:
    FOLDER = FIXTURES / "release-0.2.0"
    EXPECTED = json.loads((FOLDER / "expected.json").read_bytes())
    data = fl.load_dataset("german")
    X, y = data.X[["checking", "months", "housing", "age"]][:400], data.y[:400]
    scored = X.assign(risk=(X.checking.cat.codes / 5 + X.age / 200).round(3))
    auditor = fl.SimulatedAuditor(fl.RankDistance(X, ["months", "age"], scale=0.8))

    def assert_same(self, model, expected):
        np.testing.assert_allclose(model.chances(self.scored[:12]), expected["chances"], atol=1e-5)
        assert (model.certificate and model.certificate.beta()) == pytest.approx(expected["beta"])

    def unpickled(self, name):
        if pd.__version__ < "3":
            pytest.skip("The release ran on pandas 3, whose pickles pandas 2 cannot read")
        return pickle.loads(gzip.decompress((self.FOLDER / f"{name}.pickle.gz").read_bytes()))

    @pytest.mark.filterwarnings("error")
    @pytest.mark.parametrize("name", ["half", "checking", "withdrawn", "finished", "repair-half", "repair"])
    def test_an_interview_is_found_as_it_was_and_goes_on(self, name, tmp_path):
        shutil.copytree(self.FOLDER / "interviews", tmp_path, dirs_exist_ok=True)
        options = {"auditor": name, "folder": tmp_path, "n_questions": 8, "n_checks": 4}
        if name.startswith("repair"):
            interview = fl.Interview.repair("risk", self.scored, y=self.y, **options)
        else:
            interview = fl.Interview.teach(self.X, self.y, **options)
        assert interview.simulate(self.auditor, 0).path.name.startswith(f"{interview.record.series}.20261227")
        now, question = self.EXPECTED[name]["now"], interview.question
        self.assert_same(interview.model, now)
        np.testing.assert_allclose(
            [question.rows, question.probabilities] if question else 0, now["question"] or 0, atol=1e-5
        )
        self.assert_same(interview.simulate(self.auditor).model, self.EXPECTED[name]["at the end"])
        assert fl.certify(fl.Interview.load(interview.path, self.X, self.y)) == fl.certify(interview)

    @pytest.mark.parametrize("name", ["finished", "repair"])
    def test_a_model_opens_from_its_file_and_its_pickle(self, name):
        self.assert_same(fl.load_model(self.FOLDER / f"{name}-model.json"), self.EXPECTED[name]["now"])
        self.assert_same(self.unpickled(f"{name}-model"), self.EXPECTED[name]["now"])

    def test_a_pickled_estimator_opens(self):
        chances = self.unpickled("estimator").model_.chances(self.X[:12])
        np.testing.assert_allclose(chances, self.EXPECTED["estimator"], atol=1e-5)

    def test_a_sweep_opens(self):
        assert sorted(fl.read_sweep(self.FOLDER / "sweep").error) == self.EXPECTED["sweep"]
