import pytest

import fairlib as fl


@pytest.mark.parametrize(
    ("name", "rows", "ones"), [("german", 1000, 700), ("compas", 7214, 3251), ("adult", 48842, 11687)]
)
def test_counts_match_the_publishers(name, rows, ones):
    data = fl.load_dataset(name)
    assert (len(data.X), len(data.groups), data.y.sum()) == (rows, rows, ones)
    assert set(data.relevant) < set(data.X) and data.y.name not in data.X


def test_german_uses_the_corrected_codes():
    data = fl.load_dataset("german")
    assert data.X.notna().all(axis=None)
    assert data.X.foreign_worker.value_counts().to_dict() == {"no": 963, "yes": 37}
    assert data.y.groupby(data.groups.age_group).mean().round(3).tolist() == [0.579, 0.728]


def test_compas_holds_no_identifiers():
    table = fl.load_dataset("compas").table
    assert table.nunique().max() < 100
    assert table[table.screened_late == 1].rearrested.value_counts().to_dict() == {1: 998}


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match="'german', 'compas', 'adult'"):
        fl.load_dataset("iris")
