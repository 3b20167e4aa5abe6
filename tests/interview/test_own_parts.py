"""A researcher's own chooser and class, and sweeps of them."""

from dataclasses import dataclass

import numpy as np
import pytest
from instances import by_age, rich, short
from sklearn.linear_model import LogisticRegression

import fairlib as fl
from fairlib.hypotheses import Labellings
from fairlib.interview import Outcome
from fairlib.sweep import InterviewPlan, RepairPlan, ScorecardPlan


def widest(pairs, answers, rng):
    return pairs.gap.idxmax(), pairs.gap.max()


def test_a_chooser_gets_what_it_asks_for(X, y):
    asked = []

    def nearest_in_age(pairs, answers, rng):
        assert len(answers) == len(asked) and isinstance(rng, np.random.Generator)
        pair = pairs.query("gap > 0.4").sort_values("age_difference").iloc[0]
        chances = interview.model.chances(X.iloc[[pair.higher, pair.lower]])
        assert pair.gap == pytest.approx(chances[0] - chances[1], abs=1e-5)
        asked.append([pair.higher, pair.lower])
        answers.clear()
        return pair.name, 0.3

    interview = short(X, y, questions=nearest_in_age)
    answers = interview.simulate(by_age(X), 5).answers
    assert [answer["rows"] for answer in answers] == asked and np.ptp(
        X.age.to_numpy()[np.int64(asked)], 1
    ).max() == 0
    assert [np.subtract(*answer["probabilities"]) for answer in answers] == pytest.approx([0.3] * 5)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (lambda pairs: (pairs.gap.idxmin(), pairs.gap.min() + 0.005), "no wider than that pair's real"),
        (lambda pairs: (0, 0.2), "above the tolerance"),
        (lambda pairs: (0, np.nan), "got nan"),
        (lambda pairs: (0, "0.3"), "a gap"),
        (lambda pairs: (-1, 0.3), "a label of pairs.index, from 0"),
        (lambda pairs: (len(pairs), 0.3), "a label of pairs.index, from 0"),
        (lambda pairs: (pairs.iloc[0], 0.3), "a label of pairs.index, from 0"),
        (lambda pairs: 0, "and a gap; got 0"),
    ],
)
def test_a_bad_choice_is_named_and_costs_no_answer(X, y, tmp_path, bad, cause):
    def fickle(pairs, answers, rng):
        return bad(pairs) if answers else widest(pairs, answers, rng)

    interview = short(X, y, questions=fickle, folder=tmp_path)
    with pytest.raises(ValueError, match=f"questions=fickle must return .*{cause}"):
        interview.simulate(by_age(X))
    assert len(interview.answers) == 1
    assert fl.Interview.load(interview.path, X, y, questions=widest).simulate(by_age(X)).finished


def test_a_file_holds_no_code_and_says_what_it_needs(X, y, tmp_path):
    rules = fl.ListedClass.from_rules({f"over {n}": lambda t, n=n: t.income > n for n in (2000, 2500)}, X)
    other = fl.ListedClass.from_rules(
        {f"over {n}": lambda t, n=n: t.income > n + 90 for n in (2000, 2500)}, X
    )
    first = short(X, y, folder=tmp_path, questions=widest, hypotheses=rules).simulate(by_age(X), 2)
    assert first.model.policy.hypotheses is rules and len(Outcome(first).comparison) > 4
    assert (
        short(X, y, folder=tmp_path, questions=widest, hypotheses=rules).simulate(by_age(X), 0).answers
        == first.answers
    )
    assert not short(X, y, folder=tmp_path, questions=widest, hypotheses=other).answers
    for hypotheses in (None, other):
        with pytest.raises(ValueError, match="Pass the same as hypotheses="):
            fl.Interview.load(first.path, X, y, hypotheses=hypotheses)
    again = fl.Interview.load(first.path, X, y, hypotheses=rules)
    assert (again.model.chances(X) == first.model.chances(X)).all()
    with pytest.raises(ValueError, match="pass it as questions="):
        again.simulate(by_age(X))


def test_an_edited_chooser_does_not_inherit_the_old_ones_answers(X, y, tmp_path):
    short(X, y, folder=tmp_path, questions=lambda pairs, *_: (0, pairs.gap[0])).simulate(by_age(X))
    assert not short(X, y, folder=tmp_path, questions=lambda pairs, *_: (1, pairs.gap[1])).answers


@pytest.mark.parametrize("as_array", [False, True])
def test_stumps_are_stored_and_reopen_by_themselves(X, y, tmp_path, as_array):
    X = X[["age", "income"]].to_numpy() if as_array else X
    stumps = fl.stumps(X if as_array else X[["income"]])
    first = short(X, y, folder=tmp_path, hypotheses=stumps).simulate(lambda *_: (0, 1))
    first.model.save(tmp_path / "model")
    for model in (fl.Interview.load(first.path, X, y).model, fl.load_model(tmp_path / "model")):
        assert model.policy.hypotheses.names == stumps.names
        assert (model.chances(X) == first.model.chances(X)).all()


def test_a_class_that_cannot_serve_is_refused(X, y):
    with pytest.raises(TypeError, match="needs a listed class"):
        short(X, y, hypotheses=Labellings(lambda t: 0 * t.age, 1))
    stumps = fl.stumps(X)
    with pytest.raises(ValueError, match="a constant rule"):
        short(X, y, hypotheses=fl.ListedClass(stumps.signals, stumps.rules[2:], stumps.separator))


def test_a_sweep_runs_repairs_with_any_chooser(X, y):
    X = X[["income", "age"]]
    grid = {"questions": ["chosen", widest]}
    for scores, table in [("score", X.assign(score=rich(X))), (LogisticRegression(), X)]:
        plan = RepairPlan(by_age(X), n_questions=4, n_checks=3, scores=scores)
        found = fl.run_sweep(plan, table, y, grid, seeds=1, curves=2)
        assert found.failure.isna().all() and found.questions.tolist() == ["chosen", "widest"]
        train, test = fl.tables.split_rows(len(X), 0)
        own = scores if isinstance(scores, str) else scores.fit(X.iloc[train], y.iloc[train])
        alone = fl.Interview.repair(own, table, folder=None, n_questions=4, n_checks=3, questions=widest)
        chances = alone.simulate(by_age(X)).model.chances(table.iloc[test])
        assert found.error[1] == pytest.approx(np.abs(chances - y.iloc[test]).mean()) != found.error[0]


def test_a_plan_applies_positive_once_and_refuses_a_class_that_it_cannot_use(X, y):
    @dataclass(eq=False)
    class Mine(ScorecardPlan):
        positive: str = "bad"

    words, plan = y.map({0: "bad", 1: "good"}), Mine(by_age(X), 0, 2)
    with pytest.warns(UserWarning, match="1 of 2 cells failed.*hypotheses"):
        found = fl.run_sweep(plan, X, words, {"hypotheses": [None, "stumps"]}, seeds=1)
    assert found.error[0] < 0.35


def test_a_plan_can_have_fields_of_its_own(X, y):
    @dataclass(eq=False)
    class Mine(InterviewPlan):
        n_common: int = 0
        note: str = ""

    measures = {"common": lambda interview, *_: interview.record.n_common}
    grid = {"n_common": [2], "note": ["a"], "hypotheses": {"stumps": fl.stumps(X)}}
    assert fl.run_sweep(Mine(by_age(X), 3, 2), X, y, grid, seeds=1, measures=measures).common.tolist() == [2]
