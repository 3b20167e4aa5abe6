"""Chapter 17's figures, with their captions, and the files that hold its results."""

from html import escape
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import HTML, display
from IPython.utils.capture import capture_output
from matplotlib.axes import Axes

from ..evaluation.bounds import fairness_width
from ..plots import BLACK, paper_style, show
from ..plots.lines import Lines, key, legend_below, log_scale, log_with_guide, mark_values, panels
from ..sweep.growth import TALKS_EXPONENTS
from ..tables import results_folder, write_csv
from ..version import VERSION
from .captions import AXES, caption_of
from .parameters import DELTA, SYMBOLS

PANELS = {
    "regret": ["regret", "lagrangian_regret"],
    "complaints": ["complaints"],
    "generalization": ["error", "error_bound", "beta", "beta_bound"],
    "dependence": ["complaints", "regret", "error", "beta"],
}
FILES = [
    "runs.csv",
    "exponents.csv",
    *(f"{name}.{kind}" for name in PANELS for kind in ("pdf", "png", "csv")),
]
SCORES = ["regret", "lagrangian_regret", "complaints", "error", "beta"]
LEARNERS = {
    "ftpl": "Context-FTPL",
    "hedge": "Hedge",
    "rehearsing": "Rehearsing",
    "remembering": "Remembering",
}
RIVALS = {"constant": "constant_error", "cautious policy": "cautious_error"}
LABELS = {
    "regret": "regret",
    "lagrangian_regret": "Lagrangian regret",
    "complaints": "complaints",
    "error": "held-out error",
    "error_bound": "bound on the error",
    "beta": "held-out β",
    "beta_bound": "bound λ on β",
}
GUIDES = {"horizon": "∝ √T", "epsilon": "the talk's power, −¾", "batch_size": "the talk's power, ¾"}


class Figures:
    """The figures of an experiment. Each is one column wide, and has a caption in place of a title.

    Parameters
    ----------
    given
        An `Experiment`'s parameters.
    runs
        What its `runs_of` gives.
    """

    def __init__(self, given: SimpleNamespace, runs: pd.DataFrame) -> None:
        self._given = given
        self._varied = [given.vary] if given.vary else []
        self._runs = runs.reindex(columns=list(dict.fromkeys([*runs, *LABELS])))
        self._not_drawn = {}
        if given.arrivals != "iid":
            self._not_drawn["generalization"] = "Its theorems need i.i.d. arrivals from the table."
        if runs.beta.notna().any():
            widths = map(fairness_width, runs.complaints, runs.horizon, [DELTA] * len(runs))
            self._runs["beta_bound"] = list(widths)

    def show(self, name: str) -> None:
        """Display "regret", "complaints", "generalization" or "dependence", with its caption."""
        if name in self._not_drawn:
            print(f"The figure on {name} is not drawn. {self._not_drawn[name]}")
        else:
            caption = escape(self._draw(name, None))
            display(HTML(f'<p class="tex2jax_ignore mathjax_ignore"><i>{caption}</i></p>'))

    def write(self, exponents: pd.DataFrame) -> None:
        """Write the runs, these exponents and every figure to `out_dir`, all at once or not at all."""
        parameters = vars(self._given) | {"learners": list(self._given.learners)}
        summary = {"parameters": parameters, "version": VERSION, "not_drawn": self._not_drawn}
        names = [
            name for name in PANELS if name not in self._not_drawn and (name != "dependence" or self._varied)
        ]
        notes = ["saturated", "separator_size", "log_size", "comparator"]
        with results_folder(self._given.out_dir, summary) as draft, capture_output():
            write_csv(
                self._runs[["learner", "horizon", *self._varied, "seed", *SCORES, *notes]], draft / "runs.csv"
            )
            write_csv(exponents, draft / "exponents.csv")
            summary["captions"] = {name: self._draw(name, draft) for name in names}
        print(f"The results are in {self._given.out_dir}.")

    def _draw(self, name: str, folder: Path | None) -> str:
        """Draw a figure, and return its caption. A measure that no game has gets no panel."""
        runs = self._runs.assign(learner=self._runs.learner.replace(LEARNERS))
        measures = [measure for measure in PANELS[name] if runs[measure].notna().any()]
        x = "horizon"
        if name == "dependence":
            x = self._given.vary
            runs = runs[runs.horizon == runs.horizon.max()]
        rivals = list(RIVALS.values()) if "error" in measures else []
        data = runs[["learner", "horizon", *self._varied, "seed", *PANELS[name], *rivals, "saturated"]]
        caption = caption_of(self._given, runs, measures, x)
        with paper_style():
            self._plot(data, x, measures)
            show(name, caption, data, folder=folder, headline=False)
        return caption

    def _plot(self, runs: pd.DataFrame, x: str, measures: list[str]) -> None:
        if "error" in measures:
            means = runs.groupby(["horizon", *self._varied], as_index=False)[list(RIVALS.values())].mean()
            rivals = [means.assign(learner=name, error=means[column]) for name, column in RIVALS.items()]
            runs = pd.concat([runs, *rivals], ignore_index=True)
        others = {name: f"{SYMBOLS[name]} =" for name in self._varied if name != x}
        runs = runs.assign(**{symbol: runs[name] for name, symbol in others.items()})
        by = ["learner", *others.values()]
        lines = Lines(runs, by)
        keys = {}
        axes = panels(len(measures))
        for ax, measure in zip(axes, measures, strict=True):
            meaning, hollow = self._doubtful(runs, measure)
            games = runs.assign(hollow=hollow).dropna(subset=measure)
            lines.draw(ax, games, x, measure, "hollow")
            if guide := _scale(ax, games.groupby([*by, x])[measure].mean(), measure, x):
                keys["guide"] = guide
            if games.hollow.any():
                keys["hollow"] = key(meaning, linestyle="", marker="o", markerfacecolor="white")
            ax.set_ylabel(LABELS[measure])
        mark_values(ax, runs[x])
        ax.set_xlabel(AXES[x])
        ax.figure.align_ylabels()
        legend_below(ax.figure, lines.keys(*keys.values()))

    def _doubtful(self, runs: pd.DataFrame, measure: str) -> tuple[str, Any]:
        """Say what a hollow mark means in this panel, and which games get one."""
        tolerance = runs.get("alpha", self._given.alpha) + runs.get("epsilon", self._given.epsilon)
        vacuous_from = {"error_bound": 1, "beta_bound": 1 - tolerance}
        if measure in vacuous_from:
            return "vacuous bound", runs[measure] >= vacuous_from[measure]
        has_bounds = "error_bound" in runs  # in one figure, a hollow mark must mean one thing
        return "saturated game", runs.saturated.eq(True) & (not has_bounds)


def _scale(ax: Axes, means: pd.Series, measure: str, x: str) -> Any:
    """Choose a panel's vertical axis. Return the line that shows the talk's power, if the panel has one."""
    if measure == "complaints" and x in GUIDES and means.index.get_level_values(x).nunique() > 1:
        return log_with_guide(ax, means, TALKS_EXPONENTS[x], GUIDES[x])
    if measure in ("complaints", "beta"):
        log_scale(ax, np.where(means < 0.001, 0, means))  # a smaller share lies on the linear part
    if "regret" in measure:
        ax.axhline(0, color=BLACK, linewidth=0.5, zorder=1)
    return None
