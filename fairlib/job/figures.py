"""A job's two figures."""

from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

from .. import plots
from .._utils.wording import percent

MEASURES = {
    "error": "error",
    "mean_change": "mean change of a score",
    "beta": "share of pairs treated unfairly, β",
}


def draw_overview(policies: pd.DataFrame, n_people: int, cutoff: float | None, folder: Path) -> None:
    shown = [measure for measure in MEASURES if measure in policies]
    _, axes = plt.subplots(1, len(shown), figsize=(9, 1.5 + 0.33 * len(policies)), sharey=True, squeeze=False)
    colours = [
        ({"fair policy": plots.GREEN} | plots.COLOURS).get(name, plots.BLUE) for name in policies.index
    ]
    for ax, measure in zip(axes.flat, shown, strict=True):
        ax.bar_label(ax.barh(policies.index, policies[measure], color=colours), fmt="{:.1%}", padding=3)
        ax.set(title=MEASURES[measure], xticks=[], xlim=(0, 1.3 * max(policies[measure].max(), 0.01)))
        ax.spines["bottom"].set_visible(False)
    axes[0, 0].invert_yaxis()
    rule = "by lottery" if cutoff is None else f"at a cut-off of {percent(cutoff)}"
    plots.show(
        "own_overview",
        f"The policies on {n_people:,} held-out people, deciding {rule}",
        policies,
        folder=folder,
    )


def draw_complaints(complaints: pd.Series, source: str, folder: Path) -> None:
    _, ax = plt.subplots(figsize=(9, 2.9))
    ax.plot(complaints.cumsum(), color=plots.GREEN, drawstyle="steps-post")
    ax.set(xlabel="round", ylabel="complaints so far")
    finding = f"Complaints: {complaints.sum()} in {len(complaints):,} rounds (auditor: {source})"
    plots.show("own_complaints", finding, complaints.cumsum(), folder=folder)
