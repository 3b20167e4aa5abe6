"""Each person has a draw of their own, even where many have the same values."""

import numpy as np
import pandas as pd
import pytest
from instances import loans

import fairlib as fl

COMPAS = fl.load_dataset("compas")
BANDS = pd.DataFrame(
    {
        "age": pd.cut(COMPAS.X.age, [0, 25, 45, 100]).astype(str),
        "priors": pd.cut(COMPAS.X.priors, [-1, 0, 3, 100]).astype(str),
        "sex": COMPAS.X.sex,
    }
)
FLAGS = pd.DataFrame({"young": COMPAS.X.age < 30, "priors": COMPAS.X.priors > 2})


@pytest.fixture(scope="module", params=[BANDS, FLAGS], ids=["bands", "flags"])
def fitted(request):
    table = request.param
    auditor = fl.SimulatedAuditor(fl.RankDistance(table, ["priors"], scale=0.3))
    return fl.AuditedClassifier(auditor, hypotheses="stumps", n_rounds=200).fit(table, COMPAS.y), table


def assert_shares_follow_chances(model, table, decisions):
    blocks = table.assign(chance=model.predict_proba(table)[:, 1], yes=decisions).groupby(list(table))
    assert blocks.chance.mean().between(0.2, 0.8).any()
    assert ((blocks.yes.mean() - blocks.chance.mean()).abs() < 2 / np.sqrt(blocks.size())).all()


def test_a_blocks_share_of_yes_follows_its_chance(fitted):
    model, table = fitted
    decisions = model.predict(table)
    assert_shares_follow_chances(model, table, decisions)
    assert (decisions == COMPAS.y).mean() == pytest.approx(model.score(table, COMPAS.y), abs=0.02)
    assert (model.predict(table.astype(str).set_axis(table.index + 9)) == decisions).all()


def test_so_it_does_over_many_small_calls(fitted):
    model, table = fitted
    calls = [model.predict(table[start : start + 5].reset_index(drop=True)) for start in range(0, 1500, 5)]
    assert_shares_follow_chances(model, table[:1500], np.concatenate(calls))


def test_rows_that_come_one_at_a_time_need_ids(fitted, tmp_path):
    model, table = fitted
    model.model_.save(tmp_path / "model.json")
    for each in (model, fl.load_model(tmp_path / "model.json")):
        with pytest.raises(ValueError, match="Pass ids="):
            each.predict(table[:1])
    together = model.predict(table.assign(ref=table.index), ids="ref")
    assert_shares_follow_chances(model, table, together)
    assert [model.predict(table.iloc[[i]], ids=[i])[0] for i in range(20)] == list(together[:20])
    assert len(model.predict(table[:1], cutoff=0.5)) == 1


def test_an_explanation_gives_no_decision_that_it_cannot_know(fitted):
    model, table = fitted
    unnamed = model.model_.explain(table.iloc[7])
    assert unnamed.decision is None and str(unnamed).endswith("depends on the person's id.")
    named = model.model_.explain(table, id=7, ids=table.index)
    assert named.decision == model.predict(table, ids=table.index)[7]


def test_equal_rows_draw_apart_even_if_training_had_none():
    X, y = loans()
    model = fl.AuditedClassifier(hypotheses="stumps", n_rounds=2).fit(X, y)
    crowd = X.iloc[[0] * 2000]
    assert_shares_follow_chances(model, crowd, model.predict(crowd))


def test_a_column_that_a_scorecard_ignores_tells_nobody_apart():
    table = BANDS[:900].assign(height=np.linspace(150, 200, 900))
    model = fl.Interview.scorecard(table, COMPAS.y[:900], ignore="height", folder=None).model
    with pytest.raises(ValueError, match="Pass ids="):
        model.predict(table[:1], draw=True)
