import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics
from sklearn.metrics import zero_one_loss

import fairlib as fl
from fairlib.evaluation import search_subgroups

pytestmark = pytest.mark.versions


@pytest.mark.parametrize("columns", ["race", ["race", "sex"]])
def test_agrees_with_fairlearn(columns):
    data = fl.load_dataset("compas")
    predicted = (data.table.decile_score >= 5).astype(int)
    report = fl.group_report(data.y, predicted, data.groups[columns])
    functions = {name: getattr(metrics, name, zero_one_loss) for name in report}
    theirs = metrics.MetricFrame(
        metrics=functions, y_true=data.y, y_pred=predicted, sensitive_features=data.groups[columns]
    )
    np.testing.assert_allclose(report, theirs.by_group.loc[report.index])


@pytest.mark.parametrize(("no", "yes"), [(1, 2), (2, 1), (-1, 1), ("n", "y"), (False, True), (1.0, 2.0)])
def test_any_two_labels(no, yes):
    report = fl.group_report([yes, no, yes, no], [yes, yes, no, no], list("aabb"), positive=yes)
    assert report.equals(fl.group_report([1, 0, 1, 0], [1, 1, 0, 0], list("aabb")))
    assert report.selection_rate.tolist() == [1, 0]


@pytest.mark.parametrize("groups", [["a", "b", np.nan], [1, 2, None], pd.Categorical(["a", "b", None])])
def test_people_with_no_group_get_a_row(groups):
    assert fl.group_report([1, 0, 1], [1, 0, 0], groups)["count"].to_dict()["(missing)"] == 1


def test_a_rate_with_nobody_to_count_is_nan_and_makes_no_gap():
    rates = fl.group_report([1, 0, 0, 0], [1, 0, 0, 0], list("aabb")).false_negative_rate
    assert np.isnan(rates["b"]) and rates.max() - rates.min() == 0


def test_series_are_aligned_by_index():
    predicted, groups = pd.Series([1, 1, 0, 0]), pd.Series(list("abab"), index=[0, 2, 1, 3])
    with pytest.raises(ValueError, match=r"by index.*by position"):
        fl.group_report(predicted, predicted, groups)
    predicted, groups = predicted.rename("p{}".format), groups.rename("p{}".format)
    assert fl.group_report(predicted, predicted, groups).selection_rate.tolist() == [1, 0]


def test_probabilities_give_expected_rates():
    report = fl.group_report(["y", "n"], [0.75, 0.5], ["a", "a"], positive="y")
    assert report.loc["a"].tolist() == [2, 0.625, 0.375, 0.5, 0.25]


@pytest.mark.parametrize(
    ("truth", "predicted", "cause"),
    [
        (["y", "n"], ["y", "n"], "positive=1 is not among the labels 'y', 'n'"),
        ([0, 1], [0.2, 1.2], "between 0 and 1"),
        ([1, 2], [0, 1], "1, 2, 0"),
        ([0, 1], [0, None], "missing"),
        ([0, 1], [0], "rows"),
        (pd.Series([0, 1]), pd.Series([0, 1], index=[1, 2]), "index"),
    ],
)
def test_bad_input_is_named(truth, predicted, cause):
    with pytest.raises(ValueError, match=cause):
        fl.group_report(truth, predicted, ["a", "b"])


def test_the_search_finds_a_planted_subgroup_and_does_not_confirm_noise():
    rng = np.random.default_rng(0)
    people = pd.DataFrame(rng.integers(3, size=(12_000, 4)), columns=list("abcd"))
    side = rng.integers(2, size=len(people))
    planted = (people.a == 1) & (people.c == 2) & (side == 0)
    best = search_subgroups(rng.random(len(side)) < 0.3 + 0.4 * planted, side, people).iloc[0]
    assert best.name == "a: 1 & c: 2" and 0.25 < best.low < 0.4 < best.high
    noise = search_subgroups(rng.random(len(side)) < 0.3, side, people, depth=3)
    assert ((noise.low < 0) & (noise.high > 0)).mean() > 0.9
    assert noise.gap[:10].abs().mean() < noise.gap_in_search[:10].abs().mean() / 2
