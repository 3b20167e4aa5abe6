from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from instances import random_instance, seeds

import fairlib as fl
from fairlib.auditors import MatrixDistance, VotingPanel, distance_matrix
from fairlib.game import Batch, Population


def batch_of(X, rows, seed=0):
    return Batch(Population(X), np.asarray(rows), None, 0.2, np.random.default_rng(seed))


@given(seeds, st.integers(2, 6))
def test_the_auditor_agrees_with_a_search_of_all_pairs(seed, k):
    X, _, _, distance, rng = random_instance(seed)
    rows = rng.integers(len(X), size=k)
    p = rng.random(len(X))[rows]
    excess = {
        (i, j): p[i] - p[j] - distance.matrix[rows[i], rows[j]] - 0.2 for i, j in permutations(range(k), 2)
    }
    violations = [value for value in excess.values() if value > 0]
    for pick, among in {"largest": max, "mildest": min, "random": None}.items():
        verdict = fl.SimulatedAuditor(distance, pick)(batch_of(X, rows), p)
        assert (verdict is None) == (not violations)
        if violations:
            assert excess[verdict] == among(violations) if among else excess[verdict] > 0


def chair_and_one_more(objections):
    return objections[0] & objections[1:].any(axis=0)


@given(seeds, st.sampled_from([0.2, 0.5, 0.6, 1, chair_and_one_more]))
def test_a_panel_is_the_single_auditor_with_the_pivot_distance(seed, rule):
    X, *_, rng = random_instance(seed)
    members = [random_instance(seed + i).distance for i in range(5)]
    panel, matrices = VotingPanel(members, rule), np.array([member.matrix for member in members])
    if callable(rule):
        pivot = np.maximum(matrices[0], matrices[1:].min(axis=0))
    else:
        pivot = np.sort(matrices, axis=0)[{0.2: 0, 0.5: 2, 0.6: 2, 1: 4}[rule]]
    np.testing.assert_array_equal(distance_matrix(panel.distance, X), pivot)
    single = fl.SimulatedAuditor(MatrixDistance(pivot), "random")
    for draw in range(10):
        p = rng.random(7)
        assert panel(batch_of(X, range(7), draw), p) == single(batch_of(X, range(7), draw), p)


def test_rank_distance_is_the_mean_difference_in_percentile_rank(X):
    ranks = X[["income", "age"]].rank(pct=True).to_numpy()
    expected = 1.5 * np.abs(ranks[:, None] - ranks).mean(axis=2)
    np.testing.assert_allclose(
        distance_matrix(fl.RankDistance(X, ["income", "age"]), X), expected, atol=0.006
    )


def test_rank_distance_reads_columns_by_name_with_frozen_ranks(X):
    distance = fl.RankDistance(X, {"income": 2, "town": 1})
    fold = X.iloc[[9, 4, 7], ::-1]
    np.testing.assert_allclose(
        distance_matrix(distance, fold), distance_matrix(distance, X)[np.ix_([9, 4, 7], [9, 4, 7])]
    )
    with pytest.raises(ValueError, match="lacks the column 'town'"):
        distance_matrix(distance, X[["income"]])


def test_any_function_of_two_tables_is_a_distance():
    X = pd.DataFrame({"x": [0.0, 0.3, 1.0]}, index=[7, 7, 2])
    auditor = fl.SimulatedAuditor(lambda a, b: (a.x - b.x) ** 2)
    assert auditor(batch_of(X, [0, 1, 2]), np.array([0.0, 0.4, 1.0])) == (1, 0)


@pytest.mark.parametrize(
    ("distance", "cause"), [(lambda a, b: a.age - b.age, "negative"), (lambda a, b: a.age, "symmetric")]
)
def test_a_function_that_is_no_distance_is_refused(X, distance, cause):
    with pytest.raises(ValueError, match=cause):
        distance_matrix(distance, X[:5])


def test_a_rescaled_column_is_not_silently_at_distance_zero(X):
    with pytest.raises(ValueError, match="'age' is on another scale"):
        fl.RankDistance(X, ["age"]).on(X.assign(age=X.age / 100))
