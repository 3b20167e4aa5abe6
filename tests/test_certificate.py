import numpy as np
import pytest
from instances import random_instance
from sklearn.linear_model import LogisticRegression

import fairlib as fl
from fairlib.certificate import Certificate
from fairlib.distances import distance_matrix
from fairlib.learners import Hedge
from fairlib.streams import FixedSequence
from fairlib.violations import measure_beta


def test_worked_examples():
    run = Certificate(17, fl.Settings(), 0.05, frozen=False)
    assert run.beta(0.2 + 0.126) == pytest.approx(0.021, abs=5e-4)
    assert run.beta() == run.beta(0.1) == 1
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
