"""One rule says what a classifier is given, and one refusal gives the true cause."""

import pickle
import re
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from instances import loans
from places import ROOT
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import HistGradientBoostingClassifier, VotingClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, KFold, ShuffleSplit
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler, TargetEncoder
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

import fairlib as fl

pytestmark = pytest.mark.versions

X, y = loans(600)
NUMBERS = X[["income", "age"]]
TREE = DecisionTreeClassifier(max_depth=3)


def fitted(classifier, table=X, labels=y, **options):
    return fl.AuditedClassifier(hypotheses=classifier, **{"n_rounds": 100} | options).fit(table, labels)


def final_error(model, table, labels):
    return np.abs(model.game_.policy.probabilities(table) - labels).mean()


@pytest.mark.parametrize(
    ("classifier", "learner"),
    [
        (HistGradientBoostingClassifier(max_iter=5), "remembering"),
        (DecisionTreeClassifier(min_samples_leaf=50), "remembering"),
        (DecisionTreeClassifier(min_samples_split=100), "ftpl"),
    ],
)
def test_few_distinct_rows_still_count_as_many_people(classifier, learner):
    rng = np.random.default_rng(0)
    table = rng.integers(2, size=(5000, 5))
    labels = table[:, 0] ^ (rng.random(5000) < 0.2)
    model = fitted(classifier, table, labels, learner=learner, n_draws=2)
    assert final_error(model, table, labels) < 0.22


@pytest.mark.parametrize("classifier", [TREE, LogisticRegression()])
@pytest.mark.parametrize("values", [X.income, pd.cut(X.income, 5)], ids=["numbers", "ordered"])
def test_a_bare_classifier_can_tell_a_gap(classifier, values):
    rng = np.random.default_rng(0)
    lacks = rng.random(len(X)) < 0.4
    labels = lacks ^ (rng.random(len(X)) < 0.15)
    table = X.assign(income=values.mask(lacks))
    assert final_error(fitted(classifier, table, labels), table, labels) < 0.18


class ByPosition(DecisionTreeClassifier):
    """Like XGBoost, it takes a constraint for each of its first inputs, and leaves the others free."""

    FIRST: ClassVar = [0, 0, 1]

    def fit(self, X, y, sample_weight=None):
        self.monotonic_cst = np.pad(self.FIRST, (0, X.shape[1] - len(self.FIRST)))
        return super().fit(X, y, sample_weight)


@pytest.mark.parametrize("order", [["town", "income", "age"], ["income", "town", "age"]])
def test_an_option_that_counts_the_columns_means_the_same_ones(order):
    table = X[order].assign(income=X.income.mask(X.index % 9 == 0))
    model = fitted(ByPosition(max_depth=4), table, X.age.between(35, 55))
    chances = model.predict_proba(table.iloc[[1] * 50].assign(age=range(18, 68)))[:, 1]
    assert np.diff(chances).min() >= 0 and np.ptp(chances) > 0.3


@pytest.mark.parametrize(
    "search",
    [
        GridSearchCV(TREE, {"max_depth": [1, 2, 5]}, cv=KFold(2, shuffle=True)),
        GridSearchCV(
            CalibratedClassifierCV(cv=2), {"estimator": [ExtraTreeClassifier()]}, cv=ShuffleSplit(1)
        ),
    ],
)
def test_one_seed_gives_one_model_whatever_draws_inside_the_classifier(search):
    first, second = (fitted(search, n_rounds=5).predict_proba(X) for _ in range(2))
    assert (first == second).all() and search.cv.random_state is None


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("town", [X.town.mask(X.index > 594, "Oslo"), (X.age // 2).astype(str)])
def test_an_encoder_that_is_fitted_again_and_again_is_told_about_new_values(town):
    def pipeline(**options):
        encoders = (TargetEncoder(), ["age"]), (OneHotEncoder(**options), ["town"])
        return make_pipeline(make_column_transformer(*encoders), TREE)

    with pytest.raises(ValueError, match=r'handle_unknown="ignore".*It said: Found unknown categories'):
        fitted(pipeline(), X.assign(town=town))
    assert len(fitted(pipeline(handle_unknown="ignore"), X.assign(town=town), n_rounds=5).history_) == 5


def reviews(n, *endings):
    rng = np.random.default_rng(n)
    labels = rng.integers(2, size=n)
    return [f"a {['poor', 'fine'][label]} record {rng.choice(endings)}" for label in labels], labels


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "form", [list, pd.Series, np.array, lambda texts: pd.DataFrame({"note": texts, "n": 1})]
)
@pytest.mark.parametrize("endings", [["so far", "to date"], range(10**4)], ids=["repeated", "distinct"])
def test_a_pipeline_learns_from_texts(form, endings):
    texts, labels = reviews(300, *endings)
    framed = isinstance(form(texts), pd.DataFrame)
    words = make_column_transformer((CountVectorizer(), "note")) if framed else TfidfVectorizer()
    model = pickle.loads(
        pickle.dumps(fitted(make_pipeline(words, LogisticRegression()), form(texts), labels))
    )
    new, truth = reviews(200, "of late", "all told")
    assert model.score(form(new), truth) > 0.9
    assert len(model.predict(form(["NA", "", "fine"]), ids=[1, 2, 3])) == 3


def test_an_auditor_and_a_sweep_get_the_texts():
    texts, labels = reviews(300, *range(50))
    auditor = fl.SimulatedAuditor(lambda first, second: (first.str.len() - second.str.len()).abs() / 9)
    model = fitted(make_pipeline(TfidfVectorizer(), TREE), texts, labels, auditor=auditor, n_rounds=20)
    assert model.history_.complaint.any()
    assert model.score(texts, pd.Series(labels, range(1, 301))) == model.score(texts, labels)
    assert fl.run_sweep(model, texts, labels, {}, seeds=1).failure.isna().all()


class Bare:
    def fit(self, X, y, sample_weight=None):
        return self

    def predict(self, X):
        return np.zeros(len(X))


class Copying(DecisionTreeClassifier):
    """Like CatBoost, it copies a list that it is given."""

    def __init__(self, cat_features=()):
        self.cat_features = list(cat_features)


class CostlyYes(LogisticRegression):
    def __init__(self, scale_pos_weight=1):
        super().__init__()
        self.scale_pos_weight = scale_pos_weight


class Resampling(LogisticRegression):
    """Like a pipeline with SMOTE, it adds rows to those that it is given."""

    def fit(self, X, y, **options):
        return super().fit(np.vstack([X, X[:3]]), np.r_[y, y[:3]], **options)


NO_WEIGHTS = "takes no sample_weight"
UNDONE = "makes one kind of error cost more.* would undo it"
ONLY_WITHOUT = "works only without sample weights.* pass the classifier inside it.* It said: "
REFUSED = [
    (KNeighborsClassifier(), f"^KNeighborsClassifier cannot be the oracle: it {NO_WEIGHTS}"),
    (make_pipeline(OneHotEncoder(), KNeighborsClassifier()), NO_WEIGHTS),
    (CalibratedClassifierCV(KNeighborsClassifier()), f"the KNeighborsClassifier inside it {NO_WEIGHTS}"),
    (
        VotingClassifier([("a", TREE), ("b", LinearDiscriminantAnalysis())]),
        f"Analysis inside it {NO_WEIGHTS}",
    ),
    (CalibratedClassifierCV(make_pipeline(StandardScaler(), TREE)), "the Pipeline inside it"),
    (LogisticRegression(class_weight="balanced"), f"its class_weight {UNDONE}"),
    (make_pipeline(CalibratedClassifierCV(DecisionTreeClassifier(class_weight={1: 9}))), UNDONE),
    (GridSearchCV(TREE, {"class_weight": [None, "balanced"]}), UNDONE),
    (GaussianNB(priors=np.array([0.5, 0.5])), f"its priors {UNDONE}"),
    (CostlyYes(13), f"its scale_pos_weight {UNDONE}"),
    (LinearRegression(), "not a classifier"),
    (StandardScaler(), "not a classifier"),
    (DecisionTreeClassifier, "instance"),
    (Bare(), "^Bare cannot be the oracle.* needs get_params"),
    (Copying(["town"]), "try a tuple.* It said: .*cat_features"),
    (FrozenEstimator(LogisticRegression().fit(NUMBERS, y)), "^FrozenEstimator cannot be .* it is frozen"),
    (FixedThresholdClassifier(LogisticRegression(), threshold=0.2), ONLY_WITHOUT),
    (OneVsRestClassifier(LogisticRegression()), ONLY_WITHOUT),
    (Resampling(), ONLY_WITHOUT),
    (DecisionTreeClassifier(max_depth=-1), "even without weights.*max_depth"),
    (DecisionTreeClassifier(monotonic_cst=[1, 0, 0]), "wrap it in make_pipeline.* It said: monotonic_cst"),
    (make_pipeline(StandardScaler(), TREE), "the table as you gave it, with any text.* string to float"),
    (make_pipeline(FunctionTransformer(lambda table: table.wage), TREE), "even without weights.*'wage'"),
]


@pytest.mark.parametrize(("classifier", "cause"), REFUSED)
def test_what_cannot_serve_is_refused_with_its_true_cause(classifier, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        fitted(classifier)


@pytest.mark.parametrize("classifier", [DecisionTreeClassifier(class_weight={0: 2, 1: 2}), CostlyYes(1.0)])
def test_equal_costs_are_not_refused(classifier):
    assert fitted(classifier, n_rounds=30).score(X, y) > 0.6


def test_the_manuals_example_of_texts_runs():
    manual = (ROOT / "docs/estimators.md").read_text("utf-8")
    exec(re.search(r"read texts:.*?```python\n(.*?)```", manual, re.S)[1], example := {})
    assert example["model"].predict_proba(["steady job", "missed payments"])[:, 1] @ [1, -1] > 0
