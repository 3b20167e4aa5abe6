"""A certificate is never wrong in silence."""

import json

import numpy as np
import pandas as pd
import pytest
from instances import answer_all, by_age, lenders_table, rich, short
from scipy.stats import beta

import fairlib as fl
from fairlib._utils.storage import dump_record
from fairlib.evaluation import CheckCertificate
from fairlib.interview.families import goals


def never(batch, probabilities):
    return None


def checked_rows(interview):
    return {row for answer in interview.answers if answer["check"] is not None for row in answer["rows"]}


@pytest.mark.parametrize("stop", [3, None])
@pytest.mark.parametrize("kind", ["interview", "sitting"])
def test_another_auditor_never_gets_the_first_ones_result(X, y, tmp_path, stop, kind):
    def begin(folder):
        if kind == "interview":
            return short(X, y, folder=folder)
        return fl.Sitting.check(rich(X), X, folder=folder, n_batches=5)

    first = begin(tmp_path).simulate(by_age(X), stop)
    saved = first.path.read_bytes()
    assert begin(tmp_path).simulate(by_age(X), 0).path == first.path
    with pytest.warns(UserWarning, match="answers otherwise"):
        second = begin(tmp_path).simulate(never)
    assert fl.certify(second) == fl.certify(begin(None).simulate(never)) and first.path.read_bytes() == saved
    with pytest.warns(UserWarning, match="answers otherwise"):
        assert fl.certify(second.simulate(by_age(X))) == fl.certify(begin(None).simulate(by_age(X)))


@pytest.mark.parametrize("answer", ["fair", "unfair"])
def test_starting_again_takes_unseen_pairs_and_a_share_of_delta(X, y, tmp_path, answer):
    interview = answer_all(short(X, y, folder=tmp_path), "fair")
    seen = checked_rows(interview)
    interview.start_again()
    again = answer_all(short(X, y, folder=tmp_path), answer)
    assert fl.certify(again).number == 1 and checked_rows(again) and not seen & checked_rows(again)


def test_an_auditor_who_differs_only_in_follow_ups_is_another_auditor(tmp_path):
    X, y = lenders_table(600)
    quiet, outspoken = (
        fl.SimulatedAuditor(fl.RankDistance(X, ["income"]), follows_up=f) for f in (False, True)
    )
    fl.Interview.scorecard(X, y, folder=tmp_path).simulate(quiet, 8)
    with pytest.warns(UserWarning, match="answers otherwise"):
        again = fl.Interview.scorecard(X, y, folder=tmp_path).simulate(outspoken, 8)
    assert (again.model.reach() == 0).any()


def test_a_pair_that_was_shown_and_not_answered_is_spent(X, y):
    looked, blind = (short(X, y).simulate(lambda *_: (0, 1), 5) for _ in range(2))
    shown = set(looked.question.rows)
    for interview in (looked, blind):
        interview.withdraw(0)
        answer_all(interview, "fair")
    assert not shown & checked_rows(looked) and (fl.certify(looked).number, fl.certify(blind).number) == (
        1,
        0,
    )


def test_a_check_with_nothing_to_ask_spends_its_delta(X, tmp_path):
    scores = pd.Series(np.where(X.age > 40, 0.65, 0.4), X.index)
    first = answer_all(
        fl.Interview.repair(scores, X.assign(age=X.age > 40)[["age"]], folder=tmp_path), "unfair"
    )
    assert (fl.certify(first).asked, fl.certify(first).number) == (0, 0)
    interview = fl.Interview.load(first.path, first.X)
    interview.withdraw(0)
    assert fl.certify(answer_all(interview, "fair")).number == 1


def test_the_counts_are_those_of_disjoint_held_out_pairs(X, y):
    interview = answer_all(short(X, y, n_checks=100), "fair", "can't say", "unfair")
    asked, found = interview.answers[5:], fl.certify(interview)
    chances = interview.model.chances(X.iloc[interview.record.rows[210:]]).reshape(45, 2)
    wide = (np.ptp(chances, axis=1) > 0.2).sum()
    assert (found.pairs, found.wide, found.asked) == (45, wide, wide) and len(
        checked_rows(interview)
    ) == 2 * wide
    assert found.objections == sum(answer["answer"] != "fair" for answer in asked) > wide / 2
    assert max(interview.complaints) < 5 and "judged by me" in str(found)


def test_the_check_asks_about_every_gap_above_the_tolerance_and_no_other(X):
    def wide(gap):
        interview = fl.Interview.repair(0.3 + gap * (X.age > 40), X, folder=None, n_questions=0)
        found = fl.certify(answer_all(interview, "fair"))
        assert checked_rows(interview) <= set(interview.held_out)
        return found.wide

    assert wide(0.2) == 0 < wide(0.201) == wide(0.6)


def test_the_shares_of_delta_add_up_to_no_more_than_delta():
    def spent(number):
        of_objections = beta.sf(CheckCertificate(9, 9, 9, 2, 0.2, number).beta(), 3, 7)
        return of_objections + beta.sf(CheckCertificate(50, 20, 0, 0, 0.2, number).beta(), 21, 30)

    assert spent(0) == pytest.approx(0.045) and sum(map(spent, range(20))) == pytest.approx(0.05, rel=1e-3)


def test_a_certificate_says_nothing_below_its_tolerance(X, y):
    found = fl.certify(short(X, y).simulate(by_age(X)))
    assert found.beta(0.19) == 1 > found.beta() and (found.curve().beta == found.beta()).all()


def test_a_solver_that_stalls_is_restarted_and_one_that_fails_is_caught(X, y, monkeypatch):
    expected, solve, calls = answer_all(short(X, y), "unfair").model.chances(X), goals.minimize, []

    def stalling(*problem, options, **how):
        calls.append(stalls := not problem[1].any())
        return solve(*problem, options=options | ({"maxiter": 1} if stalls else {}), **how)

    monkeypatch.setattr(goals, "minimize", stalling)
    np.testing.assert_allclose(answer_all(short(X, y), "unfair").model.chances(X), expected, atol=1e-4)
    monkeypatch.setattr(goals, "MOST_STARTS", 0)
    monkeypatch.setattr(goals, "FIRMNESS", 0.1)
    for interview in (short(X, y), fl.Interview.repair(rich(X), X, folder=None)):
        with pytest.raises(RuntimeError, match="complaints unmet"):
            answer_all(interview, "unfair")
        interview.undo()
        assert interview.question


def test_the_model_stays_the_one_that_was_checked_and_a_broken_one_is_named(X, y, tmp_path):
    interview = answer_all(short(X, y, folder=tmp_path), "unfair")
    record, start = json.loads(interview.path.read_bytes()), short(X, y)
    record["checks"][0]["weights"] = start.weights.tolist()
    del record["checksum"]
    interview.path.write_bytes(dump_record("interview", 1, record))
    with pytest.warns(UserWarning, match="breaks 5 of the complaints"):
        assert (fl.Interview.load(interview.path, X, y).model.chances(X) == start.model.chances(X)).all()
