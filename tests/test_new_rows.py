"""However new rows differ from the training rows: the right chance, or a message that names the column."""

import numpy as np
import pandas as pd
import pytest
from instances import loans
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import fairlib as fl

X, y = loans(1000)
X = X.assign(rate=(X.age / 300).round(3), owner=X.income > 2300, grade=X.age % 4 + 1)
SCORES = (X.income.rank(pct=True) * 0.8 + 0.1).rename("risk")

pytestmark = pytest.mark.filterwarnings("error")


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
DOUBTED = {
    f"'town', {RENAMED} of 200 rows .* 'Oslo'": NEW.assign(town=NEW.town.where(NEW.town == "Zürich", "Oslo")),
    "'town', 200 of 200 rows .*missing": NEW.assign(town=None),
    "'town', 1 of 1 rows .* '2'": NEW[:1].assign(town=2),
    "'income', 200 of 200 rows are empty": NEW.assign(income=np.nan),
    "'income', 1 of 200 rows are empty": NEW.assign(income=NEW.income.mask(NEW.index == 5)),
    "'income', .* another unit": NEW.assign(income=NEW.income / 1000),
    "'rate', 1 of 1 rows .* 10, for one": NEW[:1].assign(rate=10),
    "'age', 2 of 200 rows .* -999": NEW.assign(age=NEW.age.mask(NEW.index < 2, -999)),
    "'grade', .* another code": NEW.assign(grade=NEW.grade + 1),
    "by position, as 'income', 'age'": NEW.to_numpy(),
}


@pytest.mark.parametrize("doubt", DOUBTED)
def test_what_cannot_be_mended_is_named_and_counted(model, doubt):
    with pytest.warns(UserWarning, match=doubt):
        model.chances(DOUBTED[doubt])


def test_gaps_and_rare_categories_pass_as_often_as_in_training():
    table = X.assign(income=X.income.mask(X.index % 10 == 0), job=(X.age % 40).map("job {}".format))
    model = fl.Interview.scorecard(table, y, folder=None).model
    model.chances(table), model.chances(table[:1])
    for name in ("income", "job"):
        with pytest.warns(UserWarning, match=name):
            model.chances(table.assign(**{name: table[name].mask(table.index % 2 == 0)}))


@pytest.mark.parametrize("seed", range(3))
def test_a_column_that_starts_at_zero_is_doubted_only_if_it_has_changed(seed):
    rng = np.random.default_rng(seed)
    old, new = (pd.DataFrame({"share": rng.random(1000), "years": rng.gamma(2, 4, 1000)}) for _ in range(2))
    model = fl.Interview.teach(old, y, folder=None).model
    model.chances(new)
    for years in (new.years > 1, new.years / 12, new.years.mask(new.index == 3, -1)):
        with pytest.warns(UserWarning, match="'years'"):
            model.chances(new.assign(years=years))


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


def test_ids_do_not_lose_their_zeros_in_silence(model, tmp_path):
    table = NEW.assign(ref=NEW.index.map("{:05}".format))
    table.to_csv(path := tmp_path / "new.csv", index=False)
    with pytest.warns(UserWarning, match="'00000' has another draw"):
        decisions = model.predict(table, ids="ref")
    with pytest.warns(UserWarning, match="'ref' lost its leading zeros"):
        fl.read_table(path, like=model)
    assert (model.predict(fl.read_table(path, like=model, text="ref"), ids="REF") == decisions).all()


def test_only_a_score_given_by_name_is_trusted_by_name(tmp_path):
    table = X.assign(risk=SCORES)
    by_name = saved(fl.Interview.repair("risk", table, folder=None).model, tmp_path)
    assert (by_name.chances(table) == SCORES).all()
    derived = saved(fl.Interview.repair(1 - SCORES, X, folder=None).model, tmp_path)
    assert (derived.chances(table, scores=1 - SCORES) == 1 - SCORES).all()
    with pytest.raises(ValueError, match="'risk', and these run the other way"):
        derived.chances(table)
    with pytest.warns(UserWarning, match="need not be those in the column 'risk'"):
        derived.chances(table[:1])
    for scores in (SCORES / 100, SCORES.round()):
        with pytest.warns(UserWarning, match="'risk', 1,000 of 1,000 rows"):
            by_name.chances(X, scores=scores)
    with pytest.warns(UserWarning, match="low for the kind of people who had high ones"):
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
