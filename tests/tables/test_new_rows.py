"""However new rows differ from the training rows: the right chance, or a message that names the column."""

import warnings
from functools import partial

import numpy as np
import pandas as pd
import pytest
from instances import loans
from sklearn.compose import make_column_transformer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import fairlib as fl
from fairlib.auditors import MeritDistance
from fairlib.tables.plausible import UnknownValues

X, y = loans(1000)
X = X.assign(rate=(X.age / 300).round(3), owner=X.income > 2300, grade=X.age % 4 + 1)
SCORES = (X.income.rank(pct=True) * 0.8 + 0.1).rename("risk")

pytestmark = [pytest.mark.versions, pytest.mark.filterwarnings("error")]


def saved(model, folder):
    model.save(folder / "model.json")
    return fl.load_model(folder / "model.json")


@pytest.fixture(scope="module", params=["scorecard", "teach", "estimator"])
def model(request, tmp_path_factory):
    if request.param == "estimator":
        made = fl.AuditedClassifier(hypotheses="stumps", n_rounds=3).fit(X, y).model_
    else:
        made = getattr(fl.Interview, request.param)(X, y, folder=None).model
    return saved(made, tmp_path_factory.mktemp("model"))


SAME = {
    "float32": lambda X: X.astype({"income": "float32", "rate": "float32"}),
    "once float32": lambda X: X.astype({"income": "float32"}).astype({"income": float}),
    "nullable": lambda X: X.convert_dtypes(),
    "arrow": lambda X: X.convert_dtypes(dtype_backend="pyarrow"),
    "all text": lambda X: X.astype(str),
    "all categories": lambda X: X.astype("category"),
    "letter case": lambda X: X.assign(town=" " + X.town.str.upper()).rename(columns=str.title),
    "TRUE": lambda X: X.assign(owner=X.owner.astype(str).str.upper()),
    "other columns": lambda X: X.assign(note="x").iloc[:, ::-1],
}


@pytest.mark.parametrize("change", SAME.values(), ids=SAME)
def test_the_same_people_in_another_form_get_the_same_in_silence(model, change):
    assert (model.chances(change(X)) == model.chances(X)).all()
    assert (model.predict(change(X)) == model.predict(X)).all()
    assert model.chances(change(X[7:8])) == pytest.approx(model.chances(X)[7], abs=1e-12)


def test_single_precision_does_not_move_anybody_across_a_cut():
    table = X.assign(income=X.income / 7, rate=X.rate.mask(X.index % 3 == 0) / 7)
    single = table.astype({"income": "float32", "rate": "float32"})
    for trained, new in [(table, single), (single, table)]:
        model = fl.AuditedClassifier(hypotheses="stumps", n_rounds=3).fit(trained, y)
        assert (model.predict_proba(new) == model.predict_proba(trained)).all()


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
@pytest.mark.parametrize("like", [True, False])
def test_a_copy_in_any_file_gets_the_same(model, tmp_path, suffix, like):
    write = {"csv": X[:50].to_csv, "xlsx": X[:50].to_excel, "parquet": X[:50].to_parquet}[suffix]
    write(path := tmp_path / f"new.{suffix}", index=False)
    assert (model.chances(fl.read_table(path, like=model if like else None)) == model.chances(X[:50])).all()


NEW = X[:200]
RENAMED = (NEW.town != "Zürich").sum()
REFUSED = {
    f"'town', {RENAMED} of 200 rows .* 'Oslo'": NEW.assign(town=NEW.town.where(NEW.town == "Zürich", "Oslo")),
    "'town', 200 of 200 rows are empty": NEW.assign(town=None),
    "'income', 200 of 200 rows are empty": NEW.assign(income=np.nan),
    "'income', 200 of 200 rows .* another unit": NEW.assign(income=NEW.income / 1000),
    "'(income|age)', .* of 200 rows .* swapped": NEW.assign(income=NEW.age, age=NEW.income),
    "'rate', 200 of 200 rows": NEW.assign(rate=100 * NEW.rate),
    "'age', 20 of 200 rows .* -999": NEW.assign(age=NEW.age.mask(NEW.index < 20, -999)),
    "'age', 60 of 200 rows": NEW.assign(age=NEW.age.mask(NEW.index < 60, 12 * NEW.age)),
    "'grade', .* of 200 rows": NEW.assign(grade=NEW.grade > 2),
}
SCORED_WITH_A_WARNING = {
    "'town', 1 of 1 rows .* '2'": NEW[:1].assign(town=2),
    "'town', 3 of 200 rows .* 'Oslo'": NEW.assign(town=NEW.town.mask(NEW.index < 3, "Oslo")),
    "'income', 1 of 200 rows are empty.* median": NEW.assign(income=NEW.income.mask(NEW.index == 5)),
    "'income', 1 of 1 rows .* 100000": NEW[:1].assign(income=1e5),
    "'income', 2 of 200 rows": NEW.assign(income=NEW.income.mask(NEW.index < 2, 1e6)),
    "by position, as 'income', 'age'": NEW.to_numpy(),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_rows_that_cannot_be_what_training_saw_are_refused_unless_trusted(model, cause):
    for use in (model.chances, model.predict, model.predict_proba):
        with pytest.raises(ValueError, match=f"{cause}.*trust=True"):
            use(REFUSED[cause])
        assert len(use(REFUSED[cause], trust=True)) == 200


@pytest.mark.parametrize("rule", SCORED_WITH_A_WARNING)
def test_a_few_odd_rows_are_scored_and_the_rule_is_named(model, rule):
    with pytest.warns(UserWarning, match=rule):
        model.chances(SCORED_WITH_A_WARNING[rule])


def test_more_gaps_than_in_training_are_named_only_if_chance_does_not_explain_them():
    trained = X.assign(income=X.income.mask(X.index < 60))
    model = fl.AuditedClassifier(hypotheses="stumps", n_rounds=3).fit(trained, y).model_
    new = pd.concat([X] * 50, ignore_index=True)
    model.chances(new.assign(income=new.income.mask(new.index < 3500)))  # 7% against 60 of 1,000
    with pytest.warns(UnknownValues, match="6,000 of 50,000 rows are empty, against 6.0% in training"):
        model.chances(new.assign(income=new.income.mask(new.index < 6000)))


def subgroups(table):
    for name, values in table.items():
        yield table[values.isna()]
        if values.dtype.kind in "if":
            yield from (table.nsmallest(n, name) for n in (1, 20, 200))
            yield from (table.nlargest(n, name) for n in (1, 20, 200))
        else:
            yield from (table[values == level] for level in values.value_counts().index[[0, -1]])


def skewed(n):
    rng = np.random.default_rng(0)
    columns = {
        "wealth": rng.lognormal(10, 1.5, n),
        "debt": rng.exponential(9000, n) * (rng.random(n) < 0.3),
        "share": np.where(rng.random(n) < 0.1, np.nan, rng.random(n)),
        "job": rng.zipf(1.6, n).astype(str),
    }
    return pd.DataFrame(columns).astype({"job": "category"}), rng.integers(2, size=n)


@pytest.mark.parametrize(
    "name", [pytest.param("german", marks=pytest.mark.slow), "compas", "adult", "skewed"]
)
def test_no_subgroup_and_no_fold_is_refused(name):
    warnings.simplefilter("ignore", UnknownValues)
    table, labels = skewed(4000)
    if name != "skewed":
        data = fl.load_dataset(name)
        table, labels = data.X[:4000], data.y[:4000]
    estimator = fl.AuditedClassifier(hypotheses="stumps", n_rounds=2)
    assert cross_val_score(estimator, table[:300], labels[:300], cv=5, error_score="raise").min() > 0
    model = estimator.fit(table[: len(table) // 2], labels[: len(table) // 2]).model_
    for people in filter(len, subgroups(table)):
        model.schema.conform(people)


@pytest.mark.parametrize("name", ["wealth", "debt", "share"])
@pytest.mark.parametrize("factor", [1000, 1 / 1000])
def test_another_unit_is_refused_even_if_the_range_starts_at_zero(name, factor):
    table, labels = skewed(2000)
    model = fl.AuditedClassifier(hypotheses="stumps", n_rounds=2).fit(table[[name]][:1500], labels[:1500])
    with pytest.raises(ValueError, match=f"'{name}'.*another unit"):
        model.predict(factor * table[[name]][1500:])


def test_an_id_that_follows_the_label_is_refused_and_any_other_is_named():
    by_label = X.assign(customer_id=y.rank(method="first"))
    for fit in (partial(fl.Interview.scorecard, folder=None), fl.AuditedClassifier(n_rounds=2).fit):
        with pytest.raises(ValueError, match="'customer_id' seems to number the people"):
            fit(by_label, y)
    fl.Interview.scorecard(by_label, y, ignore="customer_id", folder=None)
    fl.Interview.scorecard(by_label, y, trust=True, folder=None)
    with pytest.warns(UserWarning, match="'customer_id' seems to hold names, identifiers"):
        model = fl.AuditedClassifier(n_rounds=2).fit(X.assign(customer_id=X.index), y)
    model.predict(X.assign(customer_id=X.index + 10**6))


def test_scores_that_run_against_the_labels_are_refused_and_weak_ones_are_not():
    with pytest.raises(ValueError, match="opposite outcome"):
        fl.Interview.scorecard(X, y, scores=1 - SCORES, folder=None)
    noise = pd.Series(np.random.default_rng(1).random(len(X)))
    for weak in (noise, 1 - noise):
        fl.Interview.scorecard(X, y, scores=weak, folder=None)


@pytest.mark.parametrize(
    "distance", [fl.RankDistance(X, ["age"]), MeritDistance(X[["age", "rate"]], ["rate"])]
)
def test_a_scaler_before_the_estimator_is_refused(distance):
    estimator = fl.AuditedClassifier(fl.SimulatedAuditor(distance), n_rounds=2)
    with pytest.raises(ValueError, match="'age' is on another scale"):
        make_pipeline(StandardScaler().set_output(transform="pandas"), estimator).fit(X[["age", "rate"]], y)


def test_names_that_training_did_not_have_are_not_trusted():
    model = fl.AuditedClassifier(n_rounds=3).fit(X[["age", "grade"]].to_numpy(), y)
    with pytest.warns(UserWarning, match="training table has no column names.* 'age', 'grade'"):
        model.predict(X[["age", "grade"]])


def test_a_point_is_not_guessed_after_training_on_decimal_commas(tmp_path):
    X.assign(y=y).to_csv(tmp_path / "old.csv", sep=";", decimal=",", index=False)
    (tmp_path / "new.csv").write_text("income,age\n52.000,40\n")
    model = fl.Interview.teach(fl.read_table(tmp_path / "old.csv")[["income", "age"]], y, folder=None).model
    with pytest.raises(ValueError, match=r"'income'.*decimal or thousands"):
        fl.read_table(tmp_path / "new.csv", like=saved(model, tmp_path))


def test_padded_ids_draw_as_plain_ones_do(model, tmp_path):
    warnings.filterwarnings("ignore", ".*lost its leading zeros")
    table = NEW.assign(ref=NEW.index.map("{:05}".format))
    table.to_csv(path := tmp_path / "new.csv", index=False)
    decisions = model.predict(NEW, ids=NEW.index, draw=True)
    for same in (table, fl.read_table(path, like=model), fl.read_table(path, like=model, text="ref")):
        assert (model.predict(same, ids="REF", draw=True) == decisions).all()
    assert (model.predict(NEW, ids=NEW.index + 1, draw=True) != decisions).any()


def test_only_a_score_given_by_name_is_trusted_by_name(tmp_path):
    table = X.assign(risk=SCORES)
    by_name = saved(fl.Interview.repair("risk", table, folder=None).model, tmp_path)
    assert (by_name.chances(table) == SCORES).all()
    derived = saved(fl.Interview.repair(1 - SCORES, X, folder=None).model, tmp_path)
    assert (derived.chances(table, scores=1 - SCORES) == 1 - SCORES).all()
    for people in (table, table[:1]):
        with pytest.raises(ValueError, match="only bore the name 'risk'"):
            derived.chances(people)
    for scores in (SCORES / 100, SCORES.round()):
        with pytest.raises(ValueError, match=r"'risk', .* of 1,000 rows are out of scale"):
            by_name.chances(X, scores=scores)
    with pytest.raises(ValueError, match="low for the kind of people who had high ones"):
        by_name.chances(X, scores=1 - SCORES)


def test_slips_in_the_call_are_named_or_work():
    numbers = X[["age", "rate"]]
    for attempt in (fl.Interview.repair, fl.twin_report):
        with pytest.raises(TypeError, match="predict_proba"):
            attempt(make_pipeline(LinearSVC(dual=False)).fit(numbers, y), numbers)
    with pytest.raises(ValueError, match="divide them by 100"):
        fl.Interview.repair(100 * SCORES, X, folder=None)
    for begin in (fl.Interview.teach, fl.Interview.scorecard, fl.Sitting.teach):
        assert begin(X, y.to_frame(), folder=None).record.data == begin(X, y, folder=None).record.data
    with pytest.warns(UserWarning, match="'customer_id'.* pass it as ids="):
        fl.Interview.teach(X.assign(customer_id=X.index // 2), y, folder=None)
    with pytest.warns(UserWarning, match="groups hold one person each"):
        fl.group_report(y, y, X.income)


def test_an_explanation_has_units_and_a_name_and_is_found_by_id(tmp_path):
    table = pd.DataFrame({"rate": (X.income // 100).map("{:g}%".format), "ref": X.index.map("A{}".format)})
    table.to_csv(tmp_path / "old.csv", index=False)
    table = fl.read_table(tmp_path / "old.csv")
    words = y.map({0: "defaulted", 1: "repaid"})
    model = saved(
        fl.Interview.scorecard(table[["rate"]], words, positive="repaid", folder=None).model, tmp_path
    )
    why = model.explain(table, id="A3", ids="ref")
    assert why.chance == pytest.approx(model.chances(table)[3])
    assert all(part in str(why) for part in ("“repaid”", f"rate: {X.income[3] // 100:g}%", "person A3's"))
    with pytest.raises(ValueError, match="0 rows have the id 'B'"):
        model.explain(table, id="B", ids="ref")


def own_pipeline():
    columns = (OneHotEncoder(handle_unknown="ignore"), ["town"]), ("passthrough", ["income", "age"])
    return make_pipeline(make_column_transformer(*columns), DecisionTreeClassifier(max_depth=3))


@pytest.mark.parametrize(
    "hypotheses", [own_pipeline(), fl.ListedClass.from_rules({"rich": lambda X: X.income > 2500}, X)]
)
@pytest.mark.parametrize("odd", [{"income": 999_999}, {"income": np.nan}, {"town": "Oslo"}], ids=str)
def test_ones_own_code_gets_an_odd_value_as_it_is_and_nothing_else_is_claimed(hypotheses, odd):
    model = fl.AuditedClassifier(hypotheses=hypotheses, n_rounds=20, trust=True).fit(X, y)
    person = X[:1].assign(**odd)
    assert model.predict_proba(person)[0, 1] == model.policy_.probabilities(person)[0]
    with pytest.raises(ValueError, match="another unit"):
        model.predict_proba(X.assign(income=X.income / 1000))


def with_outliers():
    rng = np.random.default_rng(0)
    incomes = pd.Series(rng.normal(50_000, 9000, 2000).round(), name="income")
    gains = fl.load_dataset("adult").X.capital_gain
    return {
        "five million": (incomes.mask(incomes.index == 0, 5e6), incomes[1:]),
        "one pound": (incomes.mask(incomes.index == 0, 1), incomes[1:]),
        "capital gains": (gains[:30_000], gains[30_000:][lambda gain: (gain > 0).cummax()]),
    }


@pytest.mark.parametrize("name", ["five million", "one pound", "capital gains"])
def test_only_values_near_trainings_own_outliers_are_excused(name, tmp_path):
    trained, new = (column.to_frame() for column in with_outliers()[name])
    model = fl.AuditedClassifier(hypotheses="stumps", n_rounds=2).fit(trained, trained.index % 2)
    model = saved(model.model_, tmp_path)
    for ordinary in (trained, trained[:1], new):
        model.chances(ordinary)
    with pytest.warns(UnknownValues, match="1 of 1 rows are out of scale") as said:
        model.chances(new[:1] / 1000)
    assert "nearest" not in str(said[0].message) or new.iloc[0, 0] / 1000 < model.schema.columns[0].knots[0]
    for factor in (1 / 1000, 100):
        with pytest.raises(ValueError, match="another unit"):
            model.chances(factor * new[:300])


@pytest.mark.parametrize("seed", range(3))
def test_a_random_split_raises_no_warning(seed):
    """The shares are rounded, and scaled to run from 0 to 1, as in Communities and Crime."""
    rng = np.random.default_rng(seed)
    raw = np.hstack([rng.normal(size=(2000, 40)), rng.gamma(3, size=(2000, 40))])
    shares = ((raw - raw.min(axis=0)) / np.ptp(raw, axis=0)).round(2)
    table = np.hstack([shares, rng.lognormal(10, 1.2, (2000, 10))])
    model = fl.AuditedClassifier(hypotheses="stumps", n_rounds=2).fit(table[:1400], np.arange(1400) % 2)
    assert len(model.predict(table[1400:])) == 600


@pytest.mark.parametrize("cause", list(REFUSED)[:4:3])
def test_trust_in_the_training_table_is_no_trust_in_new_rows(cause):
    model = fl.AuditedClassifier(hypotheses="stumps", n_rounds=2, trust=True).fit(X, y)
    for use in (model.predict, model.predict_proba, partial(model.score, y=y[:200])):
        with pytest.raises(ValueError, match=cause):
            use(REFUSED[cause])
        use(REFUSED[cause], trust=True)


@pytest.mark.parametrize("spelling", ["Risk", " RISK "])
def test_a_repair_finds_its_scores_in_any_letter_case(tmp_path, spelling):
    model = saved(fl.Interview.repair("risk", X.assign(risk=SCORES), folder=None).model, tmp_path)
    new = X.assign(**{spelling: SCORES})
    assert (model.chances(new) == SCORES).all() and (model.chances(new, scores="risk") == SCORES).all()


@pytest.mark.parametrize("name", ["compas", "adult"])
def test_a_distance_and_an_older_model_take_the_outliers_of_their_own_table(name):
    data = fl.load_dataset(name)
    fl.RankDistance(data.X, data.relevant).on(data.X)
    model = fl.AuditedClassifier(hypotheses="stumps", n_rounds=2).fit(data.X, data.y).model_
    usual = model.schema.reading["usual"]
    for column in ("juvenile_offences", "capital_gain"):  # as version 0.4 stored it, if none was far
        usual[column] = [len(data.X), 0, 0]
    model.chances(data.X[data.X.filter(like="capital_gain").sum(axis=1).pipe(lambda x: (x == 0) | (x > 999))])
