"""Twins, the scorecard, and its certificate."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from instances import answer_all, lenders_table
from scipy.optimize import minimize
from scipy.special import expit
from screens import page, press
from sklearn.ensemble import HistGradientBoostingClassifier

import fairlib as fl
from fairlib._utils.logistic import fit_logistic, log_loss
from fairlib.auditors import MeritDistance
from fairlib.interview import Outcome
from fairlib.interview.record import Pair
from fairlib.sweep import ScorecardPlan

X, y = lenders_table()
DISTANCE = MeritDistance(X, ["sex", "role"])
AUDITOR = fl.SimulatedAuditor(DISTANCE)


def begin(table=X, **options):
    return fl.Interview.scorecard(table, **{"y": y, "folder": None, "n_checks": 5} | options)


def about(*columns, gap=0.06):
    """A chooser that takes these changes in turn, at the widest pair."""

    def chooser(pairs, answers, rng):
        best = pairs[pairs.changed == columns[min(len(answers), len(columns) - 1)]].gap.idxmax()
        return best, min(gap, pairs.gap[best])

    return chooser


def moves(model, column, values):
    """People × values: everybody's chance with each of them."""
    return np.column_stack(
        [model.chances(X.assign(**{column: [value] * len(X)}), trust=True) for value in values]
    )


def shown(interview, answer):
    return interview.people.shown(Pair.of(answer))


@pytest.fixture(scope="module")
def finished():
    return begin().simulate(AUDITOR)


@pytest.mark.slow
def test_forty_answers_on_adult_leave_sex_race_and_marriage_five_points_at_most(tmp_path):
    data = fl.load_dataset("adult")
    people = data.X.astype(dict.fromkeys(data.X.select_dtypes(exclude="number"), "category"))
    own = HistGradientBoostingClassifier(max_depth=4, max_iter=80, random_state=0).fit(people, data.y)
    protected = ["sex", "race", "marital_status", "relationship", "country"]
    interview = fl.Interview.scorecard(people, scores=own, folder=None)
    assert interview.model.reach().marital_status > 0.3
    model = interview.simulate(fl.SimulatedAuditor(MeritDistance(people, protected)), 40).model
    assert model.reach()[protected[:3]].max() <= 0.05 < 0.3 < model.reach().education_years
    model.save(tmp_path / "model.json")
    data.X[:50].to_csv(tmp_path / "new.csv", index=False)
    script = (
        "import fairlib as fl; print(fl.load_model('model.json').chances(fl.read_table('new.csv')).tolist())"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path)
    assert json.loads(printed) == model.chances(people[:50]).tolist()


def test_it_learns_what_is_protected_and_keeps_the_rest_and_the_approval_rate(finished):
    first, model = begin().model, finished.model
    assert first.reach().sex > 0.2 and model.reach()[["sex", "role"]].max() <= 0.05
    assert model.reach().income > 0.5
    people = X.iloc[finished.training]
    assert model.chances(people).mean() == pytest.approx(first.chances(people).mean(), abs=1e-5)
    assert first.chances(people).mean() == pytest.approx(y.iloc[finished.training].mean(), abs=1e-5)


def test_what_is_shown_is_possible_and_never_wider_than_the_model_has_it():
    interview, kinds = begin(questions="random", n_checks=30), set()
    while question := interview.question:
        people, own = question.people, interview.model.chances(question.people)
        assert 0.05 < np.subtract(*question.probabilities) <= own[0] - own[1] + 1e-9
        assert np.allclose(own, question.probabilities) != question.supposed
        assert set(people.sex + people.role) <= set(X.sex + X.role) and people.dtypes.equals(X.dtypes)
        assert np.isin(question.rows, interview.held_out if question.checking else interview.training).all()
        if question.pair.changed:
            assert set(people.columns[people.nunique(dropna=False) > 1]) == set(question.pair.changed)
        kinds.add(len(question.pair.changed))
        interview.answer("fair")
    checked = [row for answer in interview.answers[40:] for row in answer["rows"]]
    assert kinds == {0, 1} and len(set(checked)) == len(checked) == 60


@pytest.mark.parametrize("cycle", [["unfair"], ["unfair", "fair", "unfair", "can't say"], ["can't say"]])
@pytest.mark.parametrize("alpha", [0, 0.02])
def test_every_standing_complaint_holds_for_everybody_with_that_change(cycle, alpha):
    interview = answer_all(begin(alpha=alpha, n_questions=25), *cycle)
    assert interview.complaints or "unfair" not in cycle
    for position, (_, _, limit) in interview.complaints.items():
        answer = interview.answers[position]
        both, changed = shown(interview, answer), answer.get("changed", list(X))
        high, low = (X.assign(**{c: both[c].array[[end] * len(X)] for c in changed}) for end in (0, 1))
        assert (
            interview.model.chances(high, trust=True) - interview.model.chances(low, trust=True)
        ).max() <= limit


def test_the_solver_agrees_with_a_general_one():
    rng = np.random.default_rng(0)
    features, targets, rows = rng.normal(size=(60, 5)), rng.random(60), rng.normal(size=(8, 5))
    ridge, centre, limits = np.full(5, 0.1), np.ones(5), np.r_[0, rng.random(7) / 5]
    referee = minimize(
        lambda x: log_loss(features @ x, targets) + ridge @ (x - centre) ** 2 / 2,
        np.zeros(5),
        constraints={"type": "ineq", "fun": lambda x: limits - rows @ x},
        tol=1e-12,
    )
    found = fit_logistic(features, targets, ridge, centre, rows, limits)
    assert np.allclose(found, referee.x, atol=1e-5) and np.isclose(rows @ found, limits).any()


def test_ignore_and_monotone_hold_exactly_whatever_is_answered():
    directions = {"age": 1, "income": -1, "savings": 1, "owns_home": -1}  # two are against the data
    interview = begin(ignore="sex", monotone=directions, n_questions=12)
    for model in (interview.model, answer_all(interview, "unfair").model):
        assert model.reach().sex == 0 == np.ptp(moves(model, "sex", ["f", "m", "x", None]), axis=1).max()
        assert (model.predict(X) == model.predict(X.assign(sex="f"))).all()
        assert (model.chances(X.drop(columns="sex")) == model.chances(X)).all()
        for column, sign in directions.items():
            values = X[column].dropna().drop_duplicates().sort_values()
            assert (sign * np.diff(moves(model, column, values[:: len(values) // 30 + 1])) >= 0).all()
    assert (np.diff(moves(begin().model, "age", range(20, 70))) < 0).any()


@pytest.mark.filterwarnings("ignore:Column")
def test_a_column_that_never_matters_is_settled_in_one_answer(tmp_path):
    interview = begin(questions=about("sex"), folder=tmp_path, n_questions=4)
    with pytest.raises(ValueError, match="straight after"):
        interview.follow_up("never matters")
    interview.answer("unfair")
    with pytest.raises(ValueError, match="remark must be one of"):
        interview.follow_up("banana")
    before = interview.model.reach().sex
    interview.follow_up("never matters")
    again = fl.Interview.load(interview.path, X, y)
    assert again.model.reach().sex == 0 < before and again.answers[0]["remark"] == "never matters"
    assert not again.follow_ups and again.progress == (1, 4)
    interview.undo()
    assert interview.model.reach().sex == before and len(interview.answers) == 1
    interview.follow_up("never matters")
    interview.withdraw(0)
    assert (interview.model.chances(X) == begin().model.chances(X)).all()


@pytest.mark.parametrize("column", ["age", "town"])
def test_the_wrong_way_round_holds_for_everybody(column):
    interview = begin(questions=about(column, gap=1))
    favoured, other = interview.question.people[column]
    interview.answer("unfair")
    interview.follow_up("wrong way round")
    path = np.linspace(other, favoured, 5) if column == "age" else [other, favoured]
    assert np.diff(moves(interview.model, column, path)).max() <= 1e-9
    if column == "age":
        assert (
            np.sign(favoured - other) * np.diff(moves(interview.model, "age", range(18, 70)))
        ).max() <= 1e-9


@pytest.mark.parametrize(
    ("again", "binds"),
    [(["unfair"], True), (["fair", "unfair"], True), (["fair", "fair"], False), (["can't say"], False)],
)
@pytest.mark.parametrize("column", ["sex", "income"])
def test_a_costly_complaint_is_asked_again_about_another_person(again, binds, column):
    interview = begin(questions=about(column, "town"))
    first = interview.question
    interview.answer("unfair")
    bases = {first.pair.base}
    for answer in again:
        question = interview.question
        assert not interview.complaints and question.people[column].tolist() == first.people[column].tolist()
        assert np.ptp(question.probabilities) == pytest.approx(np.ptp(first.probabilities))
        bases.add(question.pair.base)
        interview.answer(answer)
    assert list(interview.complaints) == [0] * binds and len(bases) == interview.progress[0] == 1 + len(again)
    assert interview.question.pair.changed == ("town",)


def test_a_column_is_asked_about_again_only_until_one_complaint_is_confirmed():
    interview = begin(questions=about("income", gap=1))
    while not any("repeats" in answer for answer in interview.answers):
        interview.answer("unfair")
    for _ in range(6):
        interview.answer("unfair")
    assert [answer.get("changed") for answer in interview.answers[-6:]] == [["income"]] * 6
    assert sum("repeats" in answer for answer in interview.answers) == 1


def test_a_change_is_repeated_only_on_people_who_can_have_it():
    interview = begin(questions=about("sex"))
    people = interview.people
    again = interview._parts.candidates.like(people.pairs([interview.question.pair]), people.pool)
    assert len(again) > 500 and set(people.table.role.iloc[again.base]) == {"single"}


def test_a_column_without_points_is_not_read_even_if_no_other_has_any():
    interview = begin(X[["age", "town"]], ignore=["age"], questions=about("town"))
    interview.answer("unfair")
    interview.follow_up("never matters")
    assert (interview.model.predict(X) == interview.model.predict(X.assign(age="withheld"))).all()


def test_another_order_of_categories_is_another_interview(tmp_path):
    begin(folder=tmp_path, monotone={"savings": 1}).answer("fair")
    reordered = X.assign(savings=X.savings.cat.reorder_categories(["much", "some", "none"]))
    assert not begin(reordered, folder=tmp_path, monotone={"savings": 1}).answers


def test_one_extreme_value_does_not_flatten_a_column_of_zeros():
    gifts = np.where(X.index % 30 == 0, X.age // 10, 0)
    gifts[begin().training[0]] = 10**6
    assert begin(X.assign(gifts=gifts)).model.points().query("column == 'gifts'").value.max() < 10


def test_a_cheap_complaint_and_the_last_one_bind_at_once():
    for interview in (begin(questions=about("income", gap=1)), begin(questions=about("sex"), n_questions=1)):
        interview.answer("unfair")
        assert list(interview.complaints) == [0]
    interview.answer("unfair")
    assert not interview.follow_ups


def test_cant_say_moves_on_to_another_column():
    interview = answer_all(begin(n_questions=4), "can't say")
    asked = interview.people.pairs(map(Pair.of, interview.answers[:4]))
    assert len(set(interview.guesser.differences.subjects(asked))) == 4


@pytest.mark.parametrize("stop", [3, 9, None])
@pytest.mark.parametrize("source", ["labels", "scores"])
def test_it_resumes_without_fitting_and_undoes(tmp_path, monkeypatch, stop, source):
    given = (
        {"y": y} if source == "labels" else {"y": None, "scores": expit(X.income / 900 - 3 + (X.sex == "m"))}
    )
    first = begin(folder=tmp_path, n_questions=8, **given).simulate(AUDITOR, stop)
    monkeypatch.delattr("fairlib.interview.families.scorecards.fit_parts")
    loaded = fl.Interview.load(first.path, X.iloc[:, ::-1], given["y"])
    repeated = begin(folder=tmp_path, n_questions=8, **given).simulate(AUDITOR, 0)
    for again in (loaded, repeated):
        assert again.answers == first.answers and str(again.question) == str(first.question)
        assert (again.model.chances(X) == first.model.chances(X)).all()
    again.undo()
    assert (
        again.simulate(AUDITOR, 1).answers == first.answers
        and json.loads(first.path.read_bytes())["format"] == 3
    )


def test_the_points_are_the_model_and_the_reach_is_attained(finished):
    model, table = finished.model, finished.model.points().set_index("column")
    people, total = X.dropna().query("town != 'Tiny'")[:200], table.points["(base)"]
    for name in X:
        own = table.loc[name]
        if X[name].dtype.kind in "ifb":
            total = total + np.interp(people[name], own.value.astype(float), own.points)
        else:
            total = total + own.set_index("value").points[people[name].astype(str)].to_numpy()
    np.testing.assert_allclose(expit(total), model.chances(people))
    assert table.before.tolist() == begin().model.points().points.tolist() != table.points.tolist()
    for name in ["income", "town"]:
        widest = np.ptp(moves(model, name, table.value[name].replace("(any other)", "Tiny")), axis=1).max()
        assert widest <= model.reach()[name] == pytest.approx(widest, rel=0.01)


def test_rare_unseen_and_extreme_values_get_no_extreme_points(finished):
    assert np.ptp(moves(finished.model, "town", ["Tiny", "Atlantis"]), axis=1).max() == 0
    assert np.ptp(moves(finished.model, "income", [X.income.max(), 1e9]), axis=1).max() == 0


def test_a_saved_scorecard_is_the_same_and_its_explanations_are_exact(finished, tmp_path):
    finished.model.save(tmp_path / "model.json")
    model = fl.load_model(tmp_path / "model.json")
    assert json.loads((tmp_path / "model.json").read_bytes())["format"] == 3
    assert model.points().equals(finished.model.points()) and fl.certify(model) == fl.certify(finished)
    assert (model.predict(X) == finished.model.predict(X)).all() and model.leans_on().index[0] == "income"
    why, points = model.explain(X.iloc[3]), model.policy.points_of(X[3:4])[0]
    assert why.start + why.parts.sum() == pytest.approx(model.chances(X)[3]) == why.chance
    np.testing.assert_allclose(why.parts / why.parts.sum(), points / points.sum())


def test_a_cutoff_works_for_every_model(finished):
    estimator = fl.AuditedClassifier(n_rounds=30, positive="a").fit(X, y.map({0: "z", 1: "a"}))
    assert ((estimator.predict(X, cutoff=0.6) == "a") == (estimator.predict_proba(X)[:, 0] >= 0.6)).all()
    assert (finished.model.predict(X, cutoff=0.3) == (finished.model.chances(X) >= 0.3)).all()
    with pytest.raises(ValueError, match="cutoff must be"):
        finished.model.predict(X, cutoff=50)
    with pytest.raises(ValueError, match="Only a scorecard"):
        estimator.model_.reach()


@pytest.mark.slow
def test_the_certificate_covers_a_scorecard_that_is_really_unfair():
    """Independent columns, so that a twin is a plain swap. A bound a third too small would miss too often."""
    columns = ["sex", "age"]
    (population, _), limits, truths = lenders_table(20_000, seed=10**6), [], []
    people, donors = population[columns][:10_000], population[columns][10_000:].reset_index(drop=True)
    twins = pd.concat([people.assign(**{name: donors[name]}) for name in columns], ignore_index=True)
    people, distance = pd.concat([people] * 2, ignore_index=True), MeritDistance(people, ["sex"])
    differ = (people != twins).any(axis=1)
    for seed in range(40):
        table, labels = lenders_table(2500, seed)
        interview = begin(table[columns], y=labels, n_questions=0, n_checks=150, seed=seed)
        model = interview.simulate(fl.SimulatedAuditor(distance)).model
        excess = np.abs(model.chances(people) - model.chances(twins)) - distance(people, twins)
        truths.append((excess > 0.05)[differ].mean())
        limits.append(fl.certify(interview, delta=0.3).beta())
    misses, if_smaller = (np.sum(truths > share * np.array(limits)) for share in (1, 0.67))
    assert min(truths) > 0.25 and misses <= 0.3 * 40 < if_smaller


def test_a_certificate_says_what_it_covers(finished):
    before, after = fl.certify(begin(n_questions=0, n_checks=30).simulate(AUDITOR)), fl.certify(finished)
    assert before.objections > 3 and after.reach == finished.model.reach().to_dict()
    assert f"random twins. The check asked about 30, and drew {before.objections} objection" in str(before)
    assert f"sex {np.ceil(100 * before.reach['sex']):.0f}" in str(before)
    for other in (fl.Interview.teach(X, y, folder=None), fl.Interview.repair(X.age / 100, X, folder=None)):
        assert "does not cover look-alikes" in str(fl.certify(other.simulate(AUDITOR)))


def test_arrays_words_and_score_columns():
    numbers = np.c_[X.income, X.sex == "m"]

    def auditor(batch, probabilities):
        assert batch.people.shape == (2, 2) and isinstance(batch.people, np.ndarray)
        return (0, 1) if batch.people[0, 0] == batch.people[1, 0] else None

    words = y.map({0: "bad", 1: "good"})
    model = begin(numbers, y=words, positive="bad", monotone={0: -1}, n_questions=10).simulate(auditor).model
    assert model.reach()["1"] <= 0.05 and (model.predict(numbers, cutoff=0.5) == words).mean() > 0.65
    interview = begin(X.assign(risk=expit(X.income / 900 - 3)), y=None, scores="risk")
    assert list(interview.X) == list(X) and Outcome(interview).comparison["mean change"]["after"] < 0.01


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"y": None}, "labels y, or your own scores"),
        ({"y": 0 * y}, "are 0 in all the training rows"),
        ({"ignore": ["gender"]}, "lacks the column 'gender'"),
        ({"ignore": list(X)}, "every column"),
        ({"monotone": {"town": 1}}, "'town', which has no order"),
        ({"monotone": {"age": 2}}, "monotone must give"),
        ({"monotone": ["age"]}, "monotone must give"),
        ({"table": np.zeros((len(X), 301))}, "Too many columns for twins"),
    ],
)
def test_bad_input_is_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        begin(**options)


def test_the_screen_and_the_report_call_a_twin_made_up_and_keep_text_as_text(tmp_path, monkeypatch):
    monkeypatch.setattr("fairlib.widgets.screen.DOUBLE_CLICK", 0)
    attack = "<img src=x> $x$"
    table = X.assign(town=X.town + attack).rename(columns={"age": attack})
    screen = fl.panel(begin(table, questions=about("sex"), n_questions=2, n_checks=1))
    press(screen, "Start")
    assert "A made-up twin" in page(screen)
    for said in ("ask again", "could put two people", "pairs of twins"):
        press(screen, "Unfair")
        assert said in page(screen) and 'fl-error">' not in page(screen)
    fl.write_report(screen.interview, tmp_path / "report.html")
    for html in (
        page(screen),
        (tmp_path / "report.html").read_text("utf-8"),
        screen.interview.model.picture(),
    ):
        assert "&lt;img" in html and "<img" not in html and "$x$" not in html


def test_scorecards_can_be_swept():
    measures = {"sex": lambda interview, *_: interview.model.reach().sex}
    grid = {"ignore": {"nothing": None, "sex": ["sex"]}}
    found = fl.run_sweep(ScorecardPlan(AUDITOR, 0, 2), X, y, grid, seeds=1, measures=measures)
    assert (
        found.sex[0] > 0.2 and found.sex[1] == 0 and found.error[0] < found.error[1] < found.cautious_error[1]
    )
