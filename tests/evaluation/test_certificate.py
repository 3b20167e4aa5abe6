import pickle
import re
from copy import deepcopy
from functools import partial

import numpy as np
import pytest
from instances import random_instance
from sklearn.linear_model import LogisticRegression

import fairlib as fl
from fairlib.auditors import distance_matrix
from fairlib.evaluation import Certificate, measure_beta
from fairlib.game import FixedSequence
from fairlib.learners import Hedge


def test_worked_examples():
    run = Certificate(17, fl.Settings(), 0.05, frozen=False)
    assert run.beta(0.2 + 0.126) == pytest.approx(0.021, abs=5e-4)
    assert run.beta(0.2) == run.beta(0.1) == 1
    assert run.curve().beta.is_monotonic_decreasing
    clean = Certificate(0, fl.Settings(n_rounds=20), 0.05, frozen=True)
    assert clean.beta() == pytest.approx(1 - 0.05 ** (1 / 100))
    assert Certificate(20, fl.Settings(n_rounds=20), 0.05, frozen=True).beta() == 1


def test_refusals_give_their_reason():
    X, y, hypotheses, distance, _ = random_instance(0)
    auditor, settings = fl.SimulatedAuditor(distance), fl.Settings(batch_size=2, n_rounds=5)
    for arrivals, judge, rounds, reason in [
        (FixedSequence(X, y, [[0, 1]]), auditor, 5, "not i.i.d."),
        (fl.IID(X, y), None, 5, "no auditor"),
        (fl.IID(X, y), auditor, 4, "4 of 5 rounds"),
    ]:
        with pytest.raises(ValueError, match=reason):
            fl.certify(fl.Game(hypotheses, Hedge, arrivals, settings).play(judge, rounds))
    with pytest.raises(ValueError, match="batch_size"):
        fl.acceptance_audit(y, X, auditor, batch_size=1)


def test_a_careless_pair_does_not_count_as_a_clean_batch(X):
    scores = 1.0 * (np.arange(len(X)) % 20 == 0)
    audit = fl.acceptance_audit(scores, X, lambda batch, p: (0, 1))
    assert (audit.complaints, audit.beta()) == (100, 1)


def test_any_model_with_predict_proba_can_be_audited(X, y):
    X = X[["income", "age"]]
    model, distance = LogisticRegression().fit(X, y), fl.RankDistance(X, ["age"], scale=3)
    audit = fl.acceptance_audit(model, X, fl.SimulatedAuditor(distance), batch_size=2, n_batches=400)
    assert 0.02 < measure_beta(model, X, distance, 0.2).value < audit.beta() < 0.2


def test_beta_is_exact_on_few_people_and_sampled_on_many():
    data = fl.load_dataset("german")
    p, distance = data.X.age.to_numpy() / 75, fl.RankDistance(data.X, ["months"], 0.5)
    violates = np.abs(p[:, None] - p) > distance_matrix(distance, data.X) + 0.1 + 1e-12
    few, many = measure_beta(p[:200], data.X[:200], distance, 0.1), measure_beta(p, data.X, distance, 0.1)
    assert few.low == few.high == violates[:200, :200].mean()
    assert many.low < violates.mean() < many.high < many.low + 0.005


def audited_game(kind=fl.IID):
    X, y, hypotheses, distance, _ = random_instance(0)
    return fl.Game(hypotheses, Hedge, kind(X, y), fl.Settings(n_rounds=5)), fl.SimulatedAuditor(distance)


class Picky(fl.IID):
    def draw(self, game, rng):
        return np.zeros(10, int), self.labels[[0] * 10]


def test_a_draw_that_replaces_the_random_one_is_not_trusted():
    subclassed, auditor = audited_game(Picky)
    patched, _ = audited_game()
    patched.arrivals.draw = partial(Picky.draw, patched.arrivals)
    for game in (subclassed, patched):
        with pytest.raises(ValueError, match=r"not i\.i\.d"):
            fl.certify(game.play(auditor))


def test_a_claim_that_cannot_be_checked_is_not_taken_in_silence():
    game, auditor = audited_game(type("Mine", (Picky,), {"iid": True}))
    with pytest.warns(UserWarning, match="Mine's word"):
        fl.certify(game.play(auditor))


@pytest.mark.parametrize("shown", [None, np.zeros(10)])
def test_a_round_in_which_nobody_saw_the_policy_is_not_audited(shown):
    game, auditor = audited_game()
    game.play(auditor, 4)
    game.step() if shown is None else game.replay(game.log[0]._replace(probabilities=shown))
    with pytest.raises(ValueError, match="round 5"):
        fl.certify(game)


def test_a_simulated_sitting_counts_every_objection(X, tmp_path):
    scores = 1.0 * (np.arange(len(X)) % 20 == 0)
    sitting = fl.Sitting.check(scores, X, n_batches=30, folder=tmp_path).simulate(lambda batch, p: (0, 1))
    for each in (sitting, fl.Sitting.load(sitting.path, X)):
        assert (fl.certify(each).complaints, fl.certify(each).beta()) == (30, 1)
    with pytest.raises(ValueError, match="audited table as a whole"):
        sitting.game.policy.probabilities(X.iloc[[7, 8, 9]])


def test_a_sittings_certificate_says_which_policy_it_covers(X, y):
    sitting = fl.Sitting.teach(X, y, folder=None).simulate(fl.SimulatedAuditor(fl.RankDistance(X, ["age"])))
    with pytest.warns(UserWarning, match="average policy"):
        certificate = fl.certify(sitting)
    assert certificate.policy is sitting.game.average_policy and "average policy" in repr(certificate)


def test_a_copied_model_keeps_the_certificate_of_its_fit(X, y):
    auditor = fl.SimulatedAuditor(fl.RankDistance(X, ["age"]))
    model = fl.AuditedClassifier(auditor, hypotheses="stumps").fit(X, y)
    for twin in (deepcopy(model), pickle.loads(pickle.dumps(model)).set_params(alpha=0.5)):
        assert fl.certify(twin, 0.1) == fl.certify(model.game_, 0.1)
    with pytest.raises(ValueError, match="no auditor"):
        fl.certify(model.set_params(auditor=None).fit(X, y))


@pytest.mark.parametrize(("complaints", "settings"), [(17, fl.Settings()), (60, fl.Settings(0.02, 0.035))])
def test_beta_is_at_the_width_of_the_sentence_which_says_what_it_assumes(complaints, settings):
    run = Certificate(complaints, settings, 0.05, frozen=False)
    share, points = map(float, re.search(r"at most (\S+)% .* more than (\S+) points", str(run)).groups())
    assert run.beta() == run.beta(points / 100) == pytest.approx(share / 100, abs=0.001) and run.beta() < 0.2
    for certificate in (run, Certificate(complaints, settings, 0.05, frozen=True)):
        assert "assumes an auditor who missed nothing" in str(certificate)
