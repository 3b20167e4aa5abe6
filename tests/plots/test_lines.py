"""Figures stay fit for a paper."""

from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from fairlib import plots


def race(learners, slacks):
    """A sweep's results, with seeds so far apart that two standard errors reach below 0."""
    return pd.DataFrame(
        {"learner": learner, "epsilon": epsilon, "seed": seed}
        | {"curves": {"round": [0, 5, 10], "regret": [0, -1, seed], "complaints": [0, seed, 9 * seed]}}
        for learner, epsilon, seed in product(learners, slacks, range(2))
    )


@pytest.mark.versions
@pytest.mark.parametrize(
    ("learners", "slacks", "by", "n_keys"),
    [
        (["ftpl", "hedge", "remembering"], [0.025, 0.05, 0.1, 0.2], ["learner", "epsilon"], 7),
        ([f"a learner with a rather long name, number {i}" for i in range(12)], [0.1], "learner", 12),
    ],
)
def test_a_dozen_lines_differ_and_leave_the_panels_their_size(tmp_path, learners, slacks, by, n_keys):
    figure = plots.paper_curves(race(learners, slacks), tmp_path / "race", by=by)
    figure.draw_without_rendering()
    (legend,) = figure.legends
    assert sum(bool(text.get_text()) for text in legend.get_texts()) == n_keys
    assert legend.get_window_extent().width <= figure.bbox.width
    for ax in figure.axes:
        assert len({(line.get_color(), line.get_marker()) for line in ax.lines}) == 12
        assert ax.get_window_extent().height / figure.dpi > 1.1
    regret, complaints = (
        min(band.get_paths()[0].vertices[:, 1].min() for band in ax.collections) for ax in figure.axes
    )
    assert regret < 0 and complaints == 0


@pytest.mark.versions
@pytest.mark.parametrize("values", [[31, 32, 33], [0, 5, 900], [0, 0, 0], [-5, 3, 20]])
def test_a_guide_is_drawn_only_where_it_is_straight(values):
    runs = pd.DataFrame({"learner": "mine", "horizon": [100, 400, 1600], "score": values})
    plots.growth(ax := plt.gca(), runs, "score")
    guides = [line for line in ax.lines if "√T" in line.get_label()]
    assert len(guides) == (min(values) >= 0)
    for guide in guides:
        (first, last), (start, end) = guide.get_data()
        assert (first, last, end / start) == (100, 1600, pytest.approx(4))
        on_paper = ax.transData.transform([[100, start], [400, 2 * start], [1600, end]])
        np.testing.assert_allclose(on_paper[1], on_paper[[0, 2]].mean(axis=0))
    low, high = ax.get_ylim()
    assert sum(low <= tick <= high for tick in ax.get_yticks()) >= 2 and low <= min(values)


def test_a_saturated_game_has_a_hollow_mark():
    runs = pd.DataFrame({"learner": "mine", "horizon": [100, 100, 400, 400], "complaints": [90, 50, 359, 80]})
    plots.growth(ax := plt.gca(), runs, "complaints")
    (hollow,) = (line for line in ax.lines if line.get_markerfacecolor() == "white")
    assert hollow.get_xydata().tolist() == [[100, 70]]
