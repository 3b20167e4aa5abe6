"""Chapter 11's job and its report, without the notebook."""

import json
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from instances import loans
from screens import words_of
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fairlib as fl
from fairlib import course
from fairlib.evaluation.free_baselines import PlainRegression
from fairlib.interview import Outcome
from fairlib.job import Job, JobResults
from fairlib.report import Findings
from fairlib.tables import assign_roles

pytestmark = pytest.mark.versions
X, y = loans(900)
X = X.assign(sex=np.where(X.index % 2, "f", "m"))
SCORE = (0.7 * X.income.rank(pct=True) + 0.2 * (X.sex == "m")).round(4)
TABLE = X.assign(ref=X.index.map("A{}".format), score=SCORE, paid=y.where(SCORE > 0.3))
ROLES = {"prediction": "score", "id": "ref", "groups": ["town"]}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def study(table=TABLE, **roles):
    return assign_roles(table, "paid", **ROLES | roles)


def answered(job, n=1000):
    while not job.run.finished and len(job.run.answers) < n:
        job.run.answer("unfair" if job.run.question.pair.changed == ("sex",) else "fair")
    return job


def test_from_scores_and_some_labels_to_a_report_that_can_be_recomputed():
    job = answered(Job(study(), auditor="Auditor B", monotone={"INCOME": 1}))
    JobResults(job).write("out", TABLE, TABLE[:20], outcome="a loan")
    report, chances = words_of("out/report.html"), pd.read_csv("out/chances.csv")
    assert report.startswith("Fairness report Fairness report: the chance of a loan Summary")
    assert len(chances) == 900 and "Auditor B would call at most" in report
    assert f"all 900 rows, the average chance of a yes was {SCORE.mean():.1%}" in report
    assert f"and is now {pd.read_csv('out/predictions.csv').probability.mean():.1%}" in report

    held_out = chances[chances.held_out]
    known = held_out.dropna(subset="label")
    assert 0 < len(known) < len(held_out)
    rows = {
        "The original model": "your scores",
        "After the answers": "after",
        "without sex": "blind regression",
    }
    for name, policy in rows.items():
        p = known[policy]
        right, auc, error = (
            ((p >= 0.5) == known.label).mean(),
            roc_auc_score(known.label, p),
            abs(p - known.label),
        )
        assert f"{name} {right:.1%} {auc:.3f} {error.mean():.1%}" in report
    learned = chances[~chances.held_out].label.dropna()
    blind = PlainRegression(X.loc[learned.index, ["income", "age"]], learned).probabilities(
        X.loc[held_out.index]
    )
    assert held_out["blind regression"].tolist() == pytest.approx(blind.tolist())
    rates = pd.read_csv("out/groups.csv").set_index(["when", "town"]).selection_rate
    for town, people in held_out.groupby("group: town"):
        stages = [people[stage] for stage in ("your scores", "after")]
        cells = " ".join(f"{p.mean():.1%} {(p >= 0.5).mean():.1%} at the cut-off" for p in stages)
        assert f"town: {town} {len(people)} {cells}" in report
        assert [rates[when, town] for when in ("before", "after")] == pytest.approx(
            [(p >= 0.5).mean() for p in stages]
        )

    model, twins = fl.load_model("out/model.json"), pd.read_csv("out/twins.csv", index_col=0)
    flips = fl.twin_report(model, TABLE[model.schema.names]).flips["sex"]
    assert flips == pytest.approx(twins["flips after"]["sex"]) and flips < twins["flips before"]["sex"] / 2
    assert f"only sex changes {100 * flips:.1f} decisions" in report
    assert "original model's twins could not be measured" in report and "does not read town" in report
    assert all(f"{round(points, 2) + 0:+.2f}" in report for points in pd.read_csv("out/points.csv").points)
    assert pd.read_csv("out/answers.csv").answer.tolist() == [said["answer"] for said in job.run.answers]

    TABLE[:20].drop(columns=["paid", "score"]).to_csv("new.csv", index=False)
    script = (
        "import fairlib as fl; model = fl.load_model('out/model.json')\n"
        "print(model.predict(fl.read_table('new.csv', like=model), ids='ref').tolist())"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert json.loads(printed) == pd.read_csv("out/scored.csv").decision.tolist()


def test_a_repair_takes_every_row_and_says_that_it_has_no_twins():
    JobResults(Job(study(similar_on=["income"]), method="repair", n_questions=5)).write("out", TABLE)
    report, after = words_of("out/report.html"), pd.read_csv("out/predictions.csv").probability.mean()
    assert f"was {SCORE.mean():.1%}, and is now {after:.1%}" in report
    assert after == pytest.approx(SCORE.mean(), abs=0.01) and "Twins could not be measured" in report


@pytest.mark.parametrize("method", ["scorecard", "repair", "interview"])
def test_the_model_and_the_report_remember_how_the_file_was_read(method):
    for name, sign in {"old": "$", "new": "€"}.items():
        TABLE.assign(income=sign + X.income.abs().astype(str)).to_csv(f"{name}.csv", index=False)
    table = fl.read_table("old.csv").rename(columns={"town": "count"})
    job = Job(study(table, groups=["count"], similar_on=["age"]), method=method, n_questions=2, n_checks=1)
    JobResults(job).write("out", table)
    assert "income ($)" in words_of("out/report.html").replace("( $ )", "($)")
    with pytest.raises(ValueError, match="'income' held numbers in"):
        fl.read_table("new.csv", like=fl.load_model("out/model.json"))


def test_a_handful_of_labels_gives_no_accuracy():
    table = TABLE.assign(paid=y.where(X.index < 12))
    JobResults(Job(study(table, similar_on=["age"]), method="scorecard", n_questions=2)).write("out", table)
    report = words_of("out/report.html")
    assert "Too few of their outcomes are known" in report and "wrong decision" not in report


def test_decisions_in_other_words_than_the_labels_are_named():
    with pytest.raises(ValueError, match=r"'score' holds .*'approve'.* label 'paid'.*Recode"):
        study(TABLE.assign(score=np.where(y, "approve", "decline")))


def test_a_person_gets_a_scorecard_and_is_told_of_answers_given_otherwise():
    labels_only = {"prediction": None, "drop": ["score"]}
    assert Job(study()).run.record.method == Job(study(**labels_only)).run.record.method == "scorecard"
    assert Job(study(similar_on=["age"], **labels_only), n_rounds=20).account().method == "batches"
    repair = Job(study(), method="repair").run
    repair.answer("unfair")
    assert repair.path.name in Job(study()).next_step()
    assert Job(study(), method="repair").answered and Job(study(), sitting=repair.path.name).answered


def test_ignore_and_monotone_ask_for_a_scorecard():
    job = Job(study(similar_on=["income"]), ignore=["SEX", "town"], n_questions=3)
    assert job.account().method == "scorecard" and job.run.model.reach()["sex"] == 0
    for options, cause in [({"method": "repair"}, "are for a new"), ({"ignore": ["six"]}, "names 'six'")]:
        with pytest.raises(ValueError, match=cause):
            Job(study(), **{"ignore": ["sex"]} | options)
    assert (
        course.directions("m", "a b:1, c:-1")
        == course.directions("m", {"a b": 1, "c": -1})
        == {"a b": 1, "c": -1}
    )
    with pytest.raises(ValueError, match="as in income:1"):
        course.directions("monotone", "income")


@pytest.mark.parametrize("method", ["repair", "scorecard"])
def test_a_replay_refuses_other_scores(method):
    path = answered(Job(study(), method=method), 2).run.path
    assert len(Job(study(), sitting=path).run.answers) == 2
    with pytest.raises(ValueError, match="'score' differs in 1 of its 900 rows"):
        Job(study(TABLE.assign(score=SCORE.mask(X.index == 4, 0.99))), sitting=path)


def test_an_unfinished_run_leaves_finished_results(tmp_path):
    JobResults(answered(Job(study(), n_questions=1, n_checks=1))).write("out", TABLE)
    finished = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    job = Job(study(), method="scorecard")
    assert not job.answered and "Give some at the panel" in job.next_step()
    with pytest.warns(UserWarning, match="not finished"):
        written = JobResults(answered(job, 1)).write("out", TABLE)
    assert {path: path.read_bytes() for path in finished} == finished and "unfinished/report.html" in written
    assert "not finished" in words_of("out/unfinished/report.html")


def test_a_repeated_id_is_not_set_aside_in_silence():
    table = TABLE.assign(ref=(X.index // 3 * 2 + X.index % 2).map("A{}".format))
    with pytest.raises(ValueError, match=r"'ref' looks like an id.*pass it as id"):
        study(table, id=None)
    assert study(table, id=None, trust=True).set_aside == ["ref"]


def test_a_repair_that_brings_in_a_column_is_warned_of():
    table = X.assign(sex=np.where(X.income + np.random.default_rng(1).normal(0, 600, 900) > 2500, "m", "f"))
    blind = make_pipeline(make_column_transformer((StandardScaler(), ["income"])), LogisticRegression())
    interview = fl.Interview.repair(blind.fit(table, y), table, folder=None)
    assert not Findings(Outcome(interview)).twins.worse.any()
    interview.simulate(fl.SimulatedAuditor(fl.RankDistance(table, ["sex"])))
    twins = Findings(Outcome(interview)).twins
    assert twins["largest gap before"]["sex"] == 0 and twins.worse["sex"] and not twins.worse["income"]
    fl.write_report(interview, "report.html")
    assert re.search(r"Twins got worse in [^.]*sex", words_of("report.html"))


def test_a_report_without_labels_speaks_of_the_class_and_of_no_accuracy():
    interview = fl.Interview.repair(SCORE.to_numpy(), X, positive="defaulted", folder=None, n_questions=2)
    while not interview.finished:
        interview.answer("fair")
    fl.write_report(interview, "report.html", groups="sex")
    report = words_of("report.html")
    assert "the chance of “defaulted”" in report and "sex: f" in report and "the auditor would call" in report
    assert not re.search(r"AUC|[Ee]rror|[Aa]pproval|\bme\b|\b([Ss]he|[Hh]er)\b|[αβε]", report)


@pytest.mark.parametrize("seed", range(4))
def test_the_guess_names_only_columns_that_the_auditor_used(seed):
    data = fl.load_dataset("german")
    interview = fl.Interview.teach(data.X, data.y, folder=None, seed=seed, n_checks=1)
    guessed = Outcome(
        interview.simulate(fl.SimulatedAuditor(fl.RankDistance(data.X, data.relevant)))
    ).cares_about()
    assert set(guessed.index[guessed > 0]) <= set(data.relevant)
