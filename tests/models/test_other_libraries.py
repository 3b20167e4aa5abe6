"""Models and tables of other libraries. The models here stand in for LightGBM's and XGBoost's habits."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from instances import by_age, loans
from scipy.special import expit

import fairlib as fl

pytestmark = pytest.mark.versions

X, y = loans(400)


class ByPosition:
    classes_ = (0, 1)
    feature_names_in_ = ("net_income", "age")

    def predict_proba(self, people):
        chance = expit(np.asarray(people)[:, 0] / 900 - 3)
        return np.c_[1 - chance, chance]


class ByCodes:
    classes_ = (0, 1)

    def predict_proba(self, people):
        chance = expit(people.income.to_numpy() / 900 - 3 + people.town.cat.codes.to_numpy() / 2)
        return np.c_[1 - chance, chance]


class OfArrow:
    def predict_proba(self, people):
        chance = expit(people.column("income").to_numpy() / 900 - 3)
        return np.c_[1 - chance, chance]


def test_a_model_gets_its_columns_in_its_own_order():
    table = pd.DataFrame({"age": X.age, "unread": 1, "net income": X.income})
    gaps = fl.twin_report(ByPosition(), table)["mean gap"]
    assert gaps["net income"] > 0.1 and gaps.age == 0
    assert (
        fl.Interview.scorecard(table, scores=ByPosition(), folder=None).model.reach().index[0] == "net income"
    )


def test_a_repair_hands_its_model_the_training_dtypes(tmp_path):
    table = X.astype({"town": pd.CategoricalDtype(["Zürich", "Málaga", "Besançon"])})
    model = fl.Interview.repair(ByCodes(), table, folder=None).model
    own = ByCodes().predict_proba(table)[:, 1]
    assert model.explain(table.iloc[3]).chance == pytest.approx(own[3])
    some = table.town != "Zürich"
    table[some].to_csv(tmp_path / "new.csv", index=False)
    model.save(tmp_path / "model.json")
    new = fl.read_table(tmp_path / "new.csv", like=model)
    np.testing.assert_allclose(model.chances(new), own[some])
    np.testing.assert_allclose(
        fl.load_model(tmp_path / "model.json").chances(new, scores=ByCodes()), own[some]
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["scorecard", "teach", "estimator", "sitting"])
def test_an_arrow_table_keeps_its_names(kind):
    def model(table):
        if kind == "estimator":
            return fl.AuditedClassifier(by_age(table), n_rounds=5).fit(table, y).model_
        begin = fl.Sitting.teach if kind == "sitting" else getattr(fl.Interview, kind)
        return begin(table, y, folder=None).simulate(by_age(table), 2).model

    reordered = pa.Table.from_pandas(X.iloc[:, ::-1])
    assert (model(pa.Table.from_pandas(X)).chances(reordered) == model(X).chances(X)).all()


def test_a_model_of_arrow_tables_gets_arrow_tables(tmp_path):
    table = pa.Table.from_pandas(X)
    assert fl.twin_report(OfArrow(), table).index[0] == "income"
    fl.write_report(fl.Interview.repair(OfArrow(), table, folder=None), tmp_path / "report.html")


def test_a_booster_is_told_what_to_pass():
    class Booster:
        def predict(self, people):
            return np.full(len(people), 0.3)

    with pytest.raises(TypeError, match=r"Booster has no predict_proba. If its predict gives chances"):
        fl.Interview.scorecard(X, scores=Booster(), folder=None)
    with pytest.raises(ValueError, match="Too many twins for a column"):
        fl.twin_report(ByPosition(), X, n_twins=10**9)


@pytest.mark.parametrize("shape", [(-1, 1), (-1,)])
def test_a_model_may_give_the_chance_of_its_second_class_alone(shape):
    class OneColumn:
        classes_ = ("no", "yes")

        def predict_proba(self, people):
            return expit(people.income.to_numpy() / 900 - 3).reshape(shape)

    chances = expit(X.income / 900 - 3)
    np.testing.assert_allclose(fl.Interview.repair(OneColumn(), X, folder=None).model.chances(X), chances)
    np.testing.assert_allclose(fl.hypotheses.probabilities_of(OneColumn(), X, "no"), 1 - chances)
    OneColumn.classes_ = ("no",)
    with pytest.raises(ValueError, match="knows only the class 'no'"):
        fl.twin_report(OneColumn(), X)


@pytest.mark.parametrize(
    "arrivals",
    [
        lambda table: fl.game.FixedSequence(table, y, [[0, 1]]),
        lambda table: fl.game.Adversary(table, lambda _: ([0, 1], [0, 1])),
    ],
)
def test_any_arrivals_take_an_arrow_table(arrivals):
    game = fl.Game(fl.stumps(X), fl.learners.Hedge, arrivals(pa.table(X)), fl.Settings(batch_size=2))
    assert game.show()[0].people.age.tolist() == X.age[:2].tolist()
    distances = fl.auditors.distance_matrix(lambda a, b: (a.age - b.age).abs(), pa.table(X[:2]))
    assert distances[0, 1] == np.ptp(X.age[:2])
