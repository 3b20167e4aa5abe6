"""The README's table and the figure `dependence` come out as stored. The notebooks' tests cover the rest."""

import re

import pandas as pd
import pytest
from places import ROOT
from results import DEPENDENCE, STORED, assert_as_stored, chapter_17, means, readme_table


@pytest.mark.slow
def test_the_readmes_methods_give_the_stored_numbers():
    assert_as_stored("readme", readme_table())


@pytest.mark.slow
def test_the_dependence_on_the_slack_is_as_stored(tmp_path):
    assert_as_stored("dependence", pd.read_csv(chapter_17(tmp_path, **DEPENDENCE) / "dependence.csv"))


def test_the_readme_prints_the_stored_numbers():
    table = (ROOT / "README.md").read_text("utf-8").split("Pairs treated unfairly |\n")[1].split("\n\n")[0]
    printed = [re.findall(r"\| \**([^|*]+?)\** (?=\|)", row)[-3:] for row in table.splitlines()[1:]]
    stored = means(pd.read_csv(STORED / "readme.csv"))
    for (complaints, error, beta), row in zip(printed, stored.itertuples(), strict=True):
        assert (complaints, error) == (f"{row.complaints:.0f}", f"{row.error:.3f}")
        assert beta == f"{row.beta:.1%}" if row.beta >= 0.001 else beta in ("under 0.1%", f"{row.beta:g}")


@pytest.mark.parametrize(("column", "change"), [("complaints", 3), ("error", 0.003), ("beta", 0.001)])
def test_a_small_change_is_noticed(column, change):
    table = pd.read_csv(STORED / "readme.csv")
    table.loc[table.method == "cautious policy", column] += change
    with pytest.raises(AssertionError, match=f"{column} in readme.csv has moved"):
        assert_as_stored("readme", table)
