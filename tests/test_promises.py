"""What was written against a release, or stored by it, keeps working. Each release made its own fixtures."""

import gzip
import inspect
import json
import pickle
import re
import shutil
import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fairlib as fl
from fairlib._moved import MOVED, RENAMED

pytestmark = pytest.mark.versions
ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests/fixtures"
RELEASE = FIXTURES / "release-0.1.0"
PROMISED = {line.split()[0]: line.split()[1:] for line in (RELEASE / "names.txt").read_text().splitlines()}


@pytest.fixture(scope="module")
def german():
    data = fl.load_dataset("german")
    return data.X[["checking", "months", "amount", "housing", "age"]], data.y


@pytest.mark.slow
def test_every_promised_name_imports_from_its_old_path():
    script = "\n".join(f"from {path} import {', '.join(names)}" for path, names in reversed(PROMISED.items()))
    subprocess.run([sys.executable, "-c", script], check=True)


def test_an_old_path_gives_the_same_object_as_the_new():
    assert import_module("fairlib.protocol").Batch is fl.protocol.Batch is fl.game.Batch
    assert fl.bounds is fl.evaluation.bounds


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
    # A new fit rounds the rules' cuts, so it is near the old one and no more.
    np.testing.assert_allclose(
        model.fit(X, german[1]).predict_proba(X[:20])[:, 1], expected["chances"], atol=0.06
    )


def test_a_pickled_game_can_be_read():
    game = pickle.loads((RELEASE / "game.pickle").read_bytes())
    assert game.history.complaint.tolist() == [False, True, True, True, True]
    assert game.history.error.sum() == pytest.approx(2.449207)
    with pytest.raises(ValueError, match="no auditor saw"):  # its first objection was not kept
        fl.certify(game)


def test_an_old_path_forwards_and_holds_no_copy(monkeypatch):
    monkeypatch.setattr("fairlib.hypotheses.listed.BLOCK", 3)
    assert fl.hypotheses.BLOCK == 3 and "Batch" not in vars(fl.protocol)
    names = {}
    exec("from fairlib.frozen import *; from fairlib.interview.goals import Faithful", names)
    assert names["Frozen"] is fl.learners.FixedPlayer
    assert import_module("fairlib.job").Results and fl.tables.outcomes.Outcomes


def test_a_checking_sitting_is_found_and_resumes(german, tmp_path):
    X, series = german[0][:100], json.loads((RELEASE / "check.json").read_bytes())["series"]
    shutil.copy(RELEASE / "check.json", tmp_path / f"{series}.20260101-000000-001-abcd.json")
    assert fl.Sitting.check(X.age / 75, X, folder=tmp_path, n_batches=4).record.series == series
    sitting = fl.Sitting.load(next(tmp_path.glob("*.json")), X)
    assert len(sitting.verdicts) == 3
    sitting.judge(None)
    assert fl.certify(sitting).beta() < 1


def test_the_reference_covers_every_promised_name_under_its_new_path():
    documented = []
    for module, members in re.findall(
        r"automodule:: (\S+)\n +:members:(.*)", (ROOT / "book/api.rst").read_text("utf-8")
    ):
        found = import_module(module)
        own = [name for name, thing in vars(found).items() if getattr(thing, "__module__", "") == module]
        public = getattr(found, "__all__", [name for name in own if name[0] != "_"])
        documented += [getattr(found, name) for name in re.findall(r"\w+", members) or public]
    documented = [thing for thing in documented if getattr(thing, "__module__", "").startswith("fairlib")]
    promised = [getattr(import_module(path), name) for path in PROMISED for name in PROMISED[path]]
    assert [thing for thing in promised if callable(thing) and thing not in documented] == []

    glossary = tomllib.loads((ROOT / "book/parameters.toml").read_text("utf-8"))
    unexplained = [
        f"{thing.__name__}.{name}"
        for thing in filter(callable, documented)
        for name in inspect.signature(thing).parameters
        if not (thing.__doc__ and (re.search(rf"\b{name}\b", thing.__doc__) or name in glossary))
    ]
    assert set(unexplained) <= set(glossary)


def test_notebooks_and_docs_use_the_new_paths():
    gone = [old for old in MOVED if "." not in old and not (ROOT / "fairlib" / old).is_dir()]
    old = re.compile(rf"fairlib\.({'|'.join(gone)})\b|{'|'.join(list(RENAMED['frozen'])[1:])}")
    pages = [
        ROOT / "README.md",
        ROOT / "book/api.rst",
        *ROOT.glob("docs/*.md"),
        *ROOT.glob("notebooks/*.ipynb"),
    ]
    assert [page.name for page in pages if old.search(page.read_text("utf-8"))] == []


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
        np.testing.assert_allclose(question[:2] if question else 0, now["question"] or 0, atol=1e-5)
        self.assert_same(interview.simulate(self.auditor).model, self.EXPECTED[name]["at the end"])
        assert fl.certify(fl.Interview.load(interview.path, self.X, self.y)) == fl.certify(interview)

    @pytest.mark.parametrize("name", ["finished", "repair"])
    def test_a_model_opens_from_its_file_and_its_pickle(self, name):
        self.assert_same(fl.load_model(self.FOLDER / f"{name}-model.json"), self.EXPECTED[name]["now"])
        self.assert_same(self.unpickled(f"{name}-model"), self.EXPECTED[name]["now"])

    @pytest.mark.parametrize("name", ["interview", "sitting", "estimator"])
    def test_a_pickle_goes_on(self, name):
        thing = self.unpickled(name)
        model = thing.model_ if name == "estimator" else thing.simulate(self.auditor).model
        np.testing.assert_allclose(model.chances(self.X[:12]), self.EXPECTED[name], atol=1e-5)

    def test_a_sweep_opens(self):
        assert sorted(fl.read_sweep(self.FOLDER / "sweep").error) == self.EXPECTED["sweep"]
