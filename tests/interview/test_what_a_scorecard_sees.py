"""What real credit files hold: gaps that mean something, special codes, rare and many categories, dummies."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import fairlib as fl
from fairlib.auditors import MeritDistance

pytestmark = pytest.mark.versions

N = 20_000
RNG = np.random.default_rng(0)
INCOME, LUCK, DICE = RNG.normal(size=N), RNG.random(N), RNG.random(N)


def fitted(truth, **columns):
    """The table, and the chances that a scorecard gives it, when the labels are drawn from `truth`."""
    table = pd.DataFrame({"income": INCOME} | columns)
    model = fl.Interview.scorecard(table, truth > DICE, folder=None).model
    return model, model.chances(table)


def test_a_gap_has_points_of_its_own(tmp_path):
    blank = LUCK < 0.2
    truth = np.where(blank, 0.1, expit(1.5 + INCOME))
    model, chances = fitted(truth, income=np.where(blank, np.nan, INCOME))
    assert np.abs(chances - truth)[blank | (np.abs(INCOME) < 0.3)].max() < 0.03
    assert "(missing)" in model.points().value.tolist()
    model.save(tmp_path / "model.json")
    assert fl.load_model(tmp_path / "model.json").points().equals(model.points())


def test_a_gap_is_free_of_monotone_and_of_the_wrong_way_round():
    table = pd.DataFrame({"income": np.where(LUCK < 0.2, np.nan, INCOME)})[:3000]
    labels = (np.where(LUCK < 0.2, 0.1, expit(1.5 + INCOME)) > DICE)[:3000]
    interview = fl.Interview.scorecard(table, labels, monotone={"income": 1}, folder=None)
    points = interview.model.points().points[1:].to_numpy()
    assert (np.diff(points[:-1]) >= 0).all() and points[-1] < points[0]
    while not (interview.question.pair.changed and interview.question.people.income.isna().any()):
        interview.answer("fair")
    people = interview.question.people
    interview.answer("unfair"), interview.follow_up("wrong way round")
    assert np.subtract(*interview.model.chances(people)) <= 1e-4


def test_a_flag_may_be_blank_or_one():
    bankrupt = LUCK < 0.05
    truth = np.where(bankrupt, 0.03, expit(1 + INCOME))
    model, chances = fitted(truth, bankrupt=np.where(bankrupt, 1, np.nan))
    assert (chances[bankrupt] >= 0.5).mean() < 0.03
    assert (model.chances(pd.DataFrame({"income": INCOME, "bankrupt": 1 * bankrupt})) == chances).all()


@pytest.mark.parametrize("code", [-7, 999])
def test_a_special_code_says_nothing_of_its_neighbours(code):
    never, months = LUCK < 0.45, np.arange(N) % 80
    truth = np.where(never, 0.9, expit(np.minimum(months / 12 - 2.8, 0)))
    _, chances = fitted(truth, late=np.where(never, code, months))
    for people in (never, ~never & (months < 3), ~never & (months > 76)):
        assert chances[people].mean() == pytest.approx(truth[people].mean(), abs=0.04)


def test_a_rare_category_counts_if_it_is_decisive():
    purpose = np.where(np.arange(N) < 80, "fraud", np.where(np.arange(N) < 92, "boat", "car"))
    model, chances = fitted(np.where(purpose == "fraud", 0, expit(1.2 + INCOME)), purpose=purpose)
    assert chances[purpose == "fraud"].mean() < 0.1
    assert abs(model.points().set_index("value").points["boat"]) < 0.3


def test_every_one_of_many_categories_has_points():
    county, effects = np.arange(N) % 100, np.random.default_rng(1).normal(0, 0.8, 100)
    model, _ = fitted(expit(INCOME + effects[county]), county=[f"c{each}" for each in county])
    points = model.points().set_index("value").points[[f"c{each}" for each in range(100)]]
    assert (points != 0).all() and np.corrcoef(points.astype(float), effects)[0, 1] > 0.93


@pytest.mark.parametrize("drop_first", [False, True])
def test_dummies_share_the_reach_of_their_widest_twins(drop_first, tmp_path):
    race = np.arange(N) % 3
    dummies = pd.get_dummies(pd.Series(race), "race", drop_first=drop_first, dtype=int)
    model, _ = fitted(expit(INCOME + np.take([0, -0.8, 0.8], race)), **dummies, owner=1 * (LUCK < 0.5))
    model.save(tmp_path / "model.json")
    widest = fl.twin_report(model, dummies.assign(income=INCOME, owner=0))["largest gap"][list(dummies)].max()
    reach = fl.load_model(tmp_path / "model.json").reach()
    assert reach[list(dummies)].tolist() == pytest.approx([np.tanh(1.6 / 4)] * dummies.shape[1], abs=0.03)
    assert widest <= reach.race_1 and reach.owner < 0.05


@pytest.mark.parametrize("ordered", [True, False])
def test_the_widest_gap_is_tried_even_if_the_guess_thinks_it_justified(ordered):
    german = fl.load_dataset("german")
    table = german.X if ordered else german.X.astype({"checking": str})
    others = MeritDistance(table, ["checking", "status", "age", "foreign_worker"])

    def distance(first, second):
        return others(first, second) + 0.1 * (first.checking != second.checking)

    interview = fl.Interview.scorecard(table, german.y, folder=None).simulate(
        fl.SimulatedAuditor(distance), 40
    )
    assert 0.1 < interview.model.reach().checking <= 0.151
