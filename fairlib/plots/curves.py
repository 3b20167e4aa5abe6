"""Measures of many games, against the round or against the length of the game."""

from collections.abc import Collection, Sequence
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .._utils.checks import listing, require_columns
from ..sweep import curves_of
from ..sweep.growth import saturated
from .lines import Lines, legend_below, log_with_guide, mark_values, panels
from .output import export
from .style import COLUMN_WIDTH, GREY, log_axes, paper_style


def paper_curves(
    results: pd.DataFrame,
    path: str | Path,
    *,
    by: str | Sequence[str] = "learner",
    measures: Sequence[str] | None = None,
    log: Collection[str] = (),
    width: float = COLUMN_WIDTH,
) -> Figure:
    """Draw a sweep's curves as a PDF, with their data beside it as CSV.

    A line is the mean over the seeds, and its band is two standard errors wide on each side.

    Parameters
    ----------
    results
        What `run_sweep` gave, with `curves=True`.
    by
        The column, or the columns, that tell the lines apart. The first gives a line its colour, and the
        others its dashes and marks.
    measures
        The curves that get a panel. By default all do.
    log
        Those whose axis is logarithmic above 1.
    width
        In inches. The default is one column of two.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> auditor = fl.SimulatedAuditor(fl.RankDistance(data.X, data.relevant))
    >>> model = fl.AuditedClassifier(auditor, hypotheses="stumps", n_rounds=20)
    >>> results = fl.run_sweep(model, data.X, data.y, {"learner": ["hedge"]}, seeds=2, curves=5)
    >>> figure = fl.plots.paper_curves(results, "race.pdf")
    """
    points = curves_of(results)
    by = [by] if isinstance(by, str) else list(by)
    measures = list(measures or [name for name in results.curves.dropna().iloc[0] if name != "round"])
    require_columns(points, [*by, *measures, *log])
    _require_only_seeds_vary(points, by)
    points = points.astype(dict.fromkeys(measures, float))
    lines = Lines(points, by)
    with paper_style():
        axes = panels(len(measures), width)
        for ax, measure in zip(axes, measures, strict=True):
            lines.draw(ax, points, "round", measure)
            ax.set_ylabel(measure, parse_math=False)
            if measure in log:
                ax.set_yscale("symlog", linthresh=1, linscale=0.3)
                ax.yaxis.set_major_formatter("{x:,.0f}")
        ax.set_xlabel("round")
        figure = plt.gcf()
        legend_below(figure, lines.keys())
        bands = points.groupby([*by, "round"], sort=False, dropna=False)[measures].agg(["mean", "sem"])
        data = bands.set_axis(bands.columns.map("_".join), axis=1)
        export(figure, Path(path).expanduser().with_suffix(".pdf"), data, width)
    return figure


def _require_only_seeds_vary(points: pd.DataFrame, by: list[str]) -> None:
    if points.duplicated([*by, "seed", "round"]).any():
        options = points.loc[:, :"seed"].drop(columns="seed").astype(str)
        varied = options.columns[options.nunique() > 1]
        raise ValueError(
            f"More than {listing(by)} and the seed vary in these results. Choose some of the rows, or pass "
            f"by=[{listing(varied)}]."
        )


def growth(ax: Axes, runs: pd.DataFrame, measure: str, *, guide: bool = True) -> dict[str, str]:
    """Plot a measure of whole games against their length, as means with bands of two standard errors.

    A point has a hollow mark if at least 90% of the rounds drew a complaint in any of its games.

    Parameters
    ----------
    runs
        A row for each game, with its `learner`, its `horizon` and the measure.
    guide
        Whether to make the vertical axis logarithmic too, and to add a straight line that rises like √T. A
        measure with a negative mean, as a regret may have, keeps a linear axis and gets no guide.

    Examples
    --------
    >>> import matplotlib.pyplot as plt, pandas as pd
    >>> from fairlib import plots
    >>> runs = pd.DataFrame({"learner": "Hedge", "horizon": [100, 400], "complaints": [30, 60]})
    >>> plots.growth(plt.subplots()[1], runs, "complaints")
    {'Hedge': '#E69F00'}
    """
    lines = Lines(runs, ["learner"])
    lines.draw(ax, runs.assign(saturated=saturated(runs)), "horizon", measure, hollow="saturated")
    means = runs.groupby(["learner", "horizon"])[measure].mean()
    if guide and means.min() >= 0:
        log_with_guide(ax, means, 0.5, "∝ √T")
    mark_values(ax, runs.horizon)
    ax.set_xlabel("length T of the game")
    return lines.colours


def against_horizon(ax: Axes, runs: pd.DataFrame, colour: str) -> None:
    """Plot the complaints of whole games against their length, beside what linear growth would give.

    Parameters
    ----------
    runs
        A table with the columns `T` and `complaints`.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from fairlib import plots
    >>> _, ax = plt.subplots()
    >>> import pandas as pd
    >>> plots.against_horizon(ax, pd.DataFrame({"T": [100, 400], "complaints": [30, 60]}), plots.BLUE)
    """
    means = runs.groupby("T").complaints.mean()
    ax.plot(
        means.index,
        means.iloc[0] * means.index / means.index[0],
        "--",
        color=GREY,
        label="in proportion to T",
    )
    ax.plot(means, "o-", color=colour, label="measured")
    for T, complaints in means.items():
        ax.annotate(f"{complaints:,.0f}", (T, complaints), (0, -17), textcoords="offset points", ha="center")
    log_axes(ax)
    ax.set(xlabel="length T of the game", ylabel="complaints in the whole game", xticks=means.index)
    ax.margins(0.08, 0.25)
    ax.legend()
