"""The course's look: one palette, one way to show a figure, and the plots that several chapters share."""

import io
import os
import textwrap
import warnings
from base64 import b64encode
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from PIL import Image as Bitmap

from . import sweep
from ._utils.arrays import Floats
from ._utils.checks import listing, require_columns
from ._utils.pdf import save_as_pdf
from .tables import write_csv

# Okabe and Ito's palette, which stays distinct under colour blindness.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#8A8A8A"
BLACK = "#222222"
BROWN = "#8C5A2B"
VIOLET = "#6A3D9A"
COLOURS = {
    "Context-FTPL": BLUE,
    "Hedge": ORANGE,
    "Hedge, harder penalty": PURPLE,
    "Rehearsing": BROWN,
    "Remembering": GREEN,
    "unconstrained": RED,
    "best fair policy": BLACK,
    "constant": GREY,
    "cautious policy": VIOLET,
    "logistic regression": SKY,
    "Interview": GREEN,
}
# For Chinese, Japanese and Korean, which Matplotlib's own font lacks.
WIDE_FONTS = [
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "WenQuanYi Zen Hei",
    "Arial Unicode MS",
    "Microsoft YaHei",
    "Malgun Gothic",
]
DPI = 130
COLUMN_WIDTH = 3.25  # inches, on a page of two columns
TEXT_WIDTH = 6.5
CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])


def plain_text() -> Any:
    """Choose the settings under which a user's text stays text, and a PDF holds real fonts.

    Use them only while making such text, since a logarithmic axis needs mathematics for its ticks.

    Examples
    --------
    >>> from fairlib import plots
    >>> plots.plain_text()["text.parse_math"]
    False
    """
    return _fonts() | {"text.parse_math": False}


def _fonts() -> Any:
    installed = {font.name for font in fontManager.ttflist}
    fonts = ["DejaVu Sans", *(name for name in WIDE_FONTS if name in installed)]
    return {"font.family": fonts, "pdf.fonttype": 42}


def use_style() -> None:
    """Set the course's style for all later figures and tables.

    Examples
    --------
    >>> from fairlib import plots
    >>> plots.use_style()
    """
    look = {
        "figure.figsize": (8, 3.8),
        "figure.constrained_layout.use": True,
        "figure.constrained_layout.h_pad": 0.08,
        "figure.constrained_layout.w_pad": 0.08,
        "figure.titleweight": "bold",
        "figure.titlesize": 13,
        "axes.titlesize": 11.5,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "legend.fontsize": 10,
        "lines.linewidth": 2.2,
    }
    sns.set_theme("notebook", "ticks", [BLUE, ORANGE, GREEN, RED, PURPLE, SKY], rc=look)
    plt.rcParams.update(_fonts())
    pd.options.display.float_format = lambda x: f"{x:,.1f}" if abs(x) >= 10 else f"{x:.3f}"
    pd.options.display.max_colwidth = 110
    pd.options.display.html.use_mathjax = False


def show(
    name: str, finding: str, data: Any, *, folder: str | Path | None = None, headline: bool = True
) -> None:
    """Title the current figure with its finding, and display it.

    Parameters
    ----------
    name
        The figure's stable name.
    finding
        What it shows, in a sentence.
    data
        The numbers behind it.
    folder
        A folder to which it is also written, as PDF, PNG and CSV. The variable FAIRLIB_FIGURES can name one
        too. The PDF is for a paper: it has no headline, and is at most 6.5 inches wide.
    headline
        False leaves the finding off the picture itself, for a figure that has a caption.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from fairlib import plots
    >>> _, ax = plt.subplots()
    >>> _ = ax.plot([0, 1, 4])
    >>> plots.show("growth", "It grows", [0, 1, 4], folder="figures")  # doctest: +ELLIPSIS
    {'image/png': ..., 'text/plain': 'It grows'}
    """
    figure = plt.gcf()
    folders = [Path(out) for out in (folder, os.environ.get("FAIRLIB_FIGURES")) if out]
    for out in folders:
        _export(figure, out / f"{name}.pdf", data, TEXT_WIDTH)
    # Matplotlib's own wrapping would read two dollar signs as mathematics.
    lines = textwrap.fill(finding, round(9.5 * figure.get_figwidth()))
    title = figure.suptitle(lines, parse_math=False) if headline else None
    for out in folders:
        _save(figure, out / f"{name}.png", dpi=200 * _magnification(figure))
    width = round(figure.get_figwidth() * 90 * _magnification(figure))
    picture = {"image/png": b64encode(as_png(figure)).decode(), "text/plain": finding}
    # A slide has a title of its own, and shows only the share of the picture that lies below the headline.
    with _setting_text(figure):
        body = round(float(title.get_window_extent().y0 / figure.bbox.height), 3) if title else 1
    metadata = {"figure": name, "body": body, "image/png": {"width": width, "alt": finding}}
    display(picture, raw=True, metadata=metadata)


def as_png(figure: Figure) -> bytes:
    """Render a figure, and close it. A palette makes the file a third of the size, since notebooks store it.

    Returns
    -------
    bytes
        The PNG file's bytes.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from fairlib import plots
    >>> _, ax = plt.subplots()
    >>> plots.as_png(ax.figure)[1:4]
    b'PNG'
    """
    full = io.BytesIO()
    small = io.BytesIO()
    _save(figure, full, format="png", dpi=DPI * _magnification(figure), pil_kwargs={"compress_level": 0})
    plt.close(figure)
    Bitmap.open(full).convert("RGB").quantize(96, Bitmap.Quantize.MAXCOVERAGE).save(small, "png")
    return small.getvalue()


def _magnification(figure: Figure) -> float:
    """A figure that is drawn for one column of a paper has type that is too small for a screen."""
    return 1.5 if figure.get_figwidth() <= COLUMN_WIDTH else 1


@contextmanager
def _setting_text(figure: Figure) -> Iterator[None]:
    # The ticks of a linear axis may be a table's own words, and those of a logarithmic one are mathematics.
    for axis in (axis for ax in figure.axes for axis in (ax.xaxis, ax.yaxis) if axis.get_scale() == "linear"):
        plt.setp(axis.get_ticklabels(), parse_math=False)
    with warnings.catch_warnings(), plt.rc_context(_fonts()):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the box in the figure says as much
        yield


def _save(figure: Figure, target: Any, **options: Any) -> None:
    with _setting_text(figure):
        figure.savefig(target, **options)


def _export(figure: Figure, pdf: Path, data: Any, widest: float) -> None:
    """Write a figure as a PDF, shrunk as a whole if it is too wide, and its data beside it."""
    pdf.parent.mkdir(parents=True, exist_ok=True)
    with _setting_text(figure):
        save_as_pdf(figure, pdf, scale=min(widest / figure.get_figwidth(), 1))
    table = pd.DataFrame(data)
    plain_index = table.index.dtype.kind == "i" and not any(table.index.names)
    write_csv(table.reset_index(drop=plain_index), pdf.with_suffix(".csv"))


def paper_style() -> AbstractContextManager[Any]:
    """Choose type and lines for a figure that is printed at its own size, such as one column wide.

    Returns
    -------
    context manager
        Draw the figure inside its `with` block.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from fairlib import plots
    >>> with plots.paper_style():
    ...     figure, ax = plt.subplots(figsize=(plots.COLUMN_WIDTH, 2))
    """
    return plt.rc_context(sns.plotting_context("paper", 0.85) | _fonts())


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
        The column, or the columns, that tell the lines apart.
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
    points = sweep.curves_of(results)
    by = [by] if isinstance(by, str) else list(by)
    measures = measures or [name for name in results.curves.dropna().iloc[0] if name != "round"]
    require_columns(points, [*by, *measures, *log])
    bands = _bands(points, by, list(measures))
    with paper_style():
        size = width, 0.5 + 0.45 * width * len(measures)
        figure, axes = plt.subplots(
            len(measures), figsize=size, sharex=True, squeeze=False, layout="constrained"
        )
        for ax, measure in zip(axes.flat, measures, strict=True):
            _draw_bands(ax, _lines(bands[measure], by))
            ax.set_ylabel(measure, parse_math=False)
            if measure in log:
                ax.set_yscale("symlog", linthresh=1, linscale=0.3)
                ax.yaxis.set_major_formatter("{x:,.0f}")
        ax.set_xlabel("round")
        with plt.rc_context(plain_text()):
            figure.legend(
                *ax.get_legend_handles_labels(),
                loc="outside lower center",
                ncols=1 if len(by) > 1 else 2,
                frameon=False,
            )
        data = bands.set_axis(bands.columns.map("_".join), axis=1)
        _export(figure, Path(path).expanduser().with_suffix(".pdf"), data, width)
    return figure


def _bands(points: pd.DataFrame, by: list[str], measures: list[str]) -> pd.DataFrame:
    """Work out means and standard errors over the seeds, and over nothing else."""
    if points.duplicated([*by, "seed", "round"]).any():
        options = points.loc[:, :"seed"].drop(columns="seed").astype(str)
        varied = options.columns[options.nunique() > 1]
        raise ValueError(
            f"More than {listing(by)} and the seed vary in these results. Choose some of the rows, or pass "
            f"by=[{listing(varied)}]."
        )
    numbers = points.astype(dict.fromkeys(measures, float))
    return numbers.groupby([*by, "round"], sort=False, dropna=False)[measures].agg(["mean", "sem"])


def _lines(bands: Any, by: list[str]) -> dict[str, Any]:
    """Split one measure's bands into lines, by name."""
    lines = bands.reset_index().groupby(by, sort=False, dropna=False)
    return {_line_name(by, values): line.set_index("round") for values, line in lines}


def _draw_bands(ax: Axes, lines: Mapping[str, Any], **look: Any) -> dict[str, str]:
    """Draw each line in its usual colour or else a spare one, with dashes that tell it apart in print."""
    taken = set(map(COLOURS.get, lines))
    spare = cycle(c for c in [RED, PURPLE, BLACK, SKY, BROWN, BLUE, ORANGE, GREEN] if c not in taken)
    colours = {name: COLOURS.get(name) or next(spare) for name in lines}
    for name, dashes in zip(lines, cycle(["-", "--", "-.", ":"])):
        mean = lines[name]["mean"]
        spread = 2 * lines[name]["sem"]
        ax.plot(mean, label=name, color=colours[name], linestyle=dashes, **look)
        ax.fill_between(mean.index, mean - spread, mean + spread, color=colours[name], alpha=0.2, linewidth=0)
    return colours


def _line_name(by: list[str], values: Any) -> str:
    """Name a line by its values. A number needs its column's name, and a word does not.

    An option that is not taken is left out.
    """
    given = [(name, value) for name, value in zip(by, values, strict=True) if pd.notna(value)]
    return (
        ", ".join(value if isinstance(value, str) else f"{name} {value:g}" for name, value in given)
        or "default"
    )


def log_axes(ax: Axes, x: bool = True, y: bool = True) -> None:
    """Make axes logarithmic, and label them with plain numbers.

    Parameters
    ----------
    x
        Whether the horizontal axis is.
    y
        Whether the vertical axis is.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from fairlib import plots
    >>> _, ax = plt.subplots()
    >>> plots.log_axes(ax, y=False)
    """
    for axis, scale, wanted in [(ax.xaxis, ax.set_xscale, x), (ax.yaxis, ax.set_yscale, y)]:
        if wanted:
            scale("log")
            axis.set_major_formatter(lambda value, _: f"{value:,.0f}" if value >= 1 else f"{value:g}")
            axis.set_minor_formatter(lambda *_: "")


def levels(ax: Axes, values: Mapping[str, float], *, vertical: bool = False) -> None:
    """Draw dashed reference lines, such as the constant policy's error, each with its name.

    Parameters
    ----------
    values
        Each line's name and level.
    vertical
        Whether the lines are upright.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from fairlib import plots
    >>> _, ax = plt.subplots()
    >>> plots.levels(ax, {"constant": 0.45})
    """
    for name, value in values.items():
        colour = COLOURS.get(name, GREY)
        (ax.axvline if vertical else ax.axhline)(value, color=colour, linestyle="--", linewidth=1.3, zorder=1)
        words: dict[str, Any] = {
            "textcoords": "offset points",
            "color": colour,
            "fontsize": 10,
            "parse_math": False,
        }
        if vertical:
            ax.annotate(name, (value, 1), (0, 3), ("data", "axes fraction"), ha="center", **words)
        else:
            ax.annotate(name, (1, value), (4, 0), ("axes fraction", "data"), va="center", **words)


def growth(ax: Axes, runs: pd.DataFrame, measure: str, *, guide: bool = True) -> dict[str, str]:
    """Plot a measure of whole games against their length, as means with bands of two standard errors.

    The vertical axis is linear, since a regret may be negative.

    Parameters
    ----------
    runs
        A row for each game, with its `learner`, its `horizon` and the measure.
    guide
        Whether to add a curve that rises like √T. It starts as far from 0 as any learner does.

    Examples
    --------
    >>> import matplotlib.pyplot as plt, pandas as pd
    >>> from fairlib import plots
    >>> runs = pd.DataFrame({"learner": "Hedge", "horizon": [100, 400], "complaints": [30, 60]})
    >>> plots.growth(plt.subplots()[1], runs, "complaints")
    {'Hedge': '#E69F00'}
    """
    bands = runs.groupby(["learner", "horizon"])[measure].agg(["mean", "sem"])
    colours = _draw_bands(ax, {name: bands.loc[name] for name in runs.learner.unique()}, marker=".")
    horizons = np.unique(runs.horizon)
    if guide:
        start = bands["mean"].xs(horizons[0], level="horizon").abs().max()
        lengths = np.geomspace(horizons[0], horizons[-1])
        ax.plot(lengths, start * np.sqrt(lengths / lengths[0]), color=GREY, lw=1, label="∝ √T", zorder=1)
    log_axes(ax, y=False)
    ax.minorticks_off()
    ax.set(xlabel="length T of the game", xticks=horizons[:: len(horizons) // 6 + 1])
    return colours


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


def gap_against_distance(ax: Axes, pairs: pd.DataFrame, alpha: float) -> None:
    """Plot pairs of people as dots, over the band in which gap ≤ distance + α.

    Parameters
    ----------
    pairs
        A table with the columns `gap` and `distance`.
    alpha
        α, the gap that a fair policy may add to a pair's distance.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from fairlib import plots
    >>> _, ax = plt.subplots()
    >>> import pandas as pd
    >>> plots.gap_against_distance(ax, pd.DataFrame({"gap": [0.1, 0.8], "distance": [0.3, 0.2]}), alpha=0.1)
    """
    right = max(float(pairs.distance.max()), 1 - alpha) * 1.02
    ax.fill_between([0, right], [alpha, right + alpha], -0.03, color=SKY, alpha=0.18, linewidth=0)
    ax.plot([0, right], [alpha, right + alpha], color=BLUE, linewidth=1)
    violates = pairs.gap > pairs.distance + alpha + 1e-12
    ax.scatter(pairs.distance, pairs.gap, s=9, c=np.where(violates, RED, GREY), linewidths=0)
    ax.set(xlim=(-0.02, right), ylim=(-0.03, 1.04), xlabel="distance", ylabel="gap in probability")


def simplex(ax: Axes, names: list[str]) -> None:
    """Draw the triangle of all mixtures of three hypotheses. Place weights in it with `on_simplex`.

    Parameters
    ----------
    names
        The three hypotheses' names.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from fairlib import plots
    >>> _, ax = plt.subplots()
    >>> plots.simplex(ax, ["never", "always", "has savings"])
    """
    ax.fill(*CORNERS.T, facecolor="none", edgecolor=BLACK, linewidth=1.2, zorder=3)
    for name, (x, y), shift in zip(names, CORNERS, [-0.07, -0.07, 0.03], strict=True):
        ax.text(x, y + shift, name, ha="center", fontsize=11, parse_math=False)
    ax.set(aspect="equal", xlim=(-0.15, 1.15), ylim=(-0.1, 0.95))
    ax.set_axis_off()


def on_simplex(weights: Any) -> Floats:
    """Find where mixtures lie in that triangle.

    Parameters
    ----------
    weights
        Three weights, or a row of three for each of many mixtures.

    Returns
    -------
    array
        Their x and their y.

    Examples
    --------
    >>> from fairlib import plots
    >>> plots.on_simplex([0.5, 0.5, 0])
    array([0.5, 0. ])
    """
    points: Floats = (np.asarray(weights) @ CORNERS).T
    return points


def shade_simplex(ax: Axes, directions: Any, limits: Any, colour: str = SKY, alpha: float = 0.35) -> None:
    """Shade the mixtures w that meet some linear constraints, directions·w ≤ limits.

    Parameters
    ----------
    directions
        A row of three numbers for each constraint.
    limits
        A number for each.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from fairlib import plots
    >>> _, ax = plt.subplots()
    >>> plots.shade_simplex(ax, [[0, 0, 1]], [0.3])
    """
    polygon = list(np.eye(3))
    for direction, limit in zip(directions, limits, strict=True):
        clipped = []
        for here, there in zip(polygon, polygon[1:] + polygon[:1], strict=True):
            over = direction @ here - limit
            next_over = direction @ there - limit
            clipped += [here] if over <= 0 else []
            clipped += [here + over / (over - next_over) * (there - here)] if over * next_over < 0 else []
        polygon = clipped
    ax.fill(*on_simplex(polygon), color=colour, alpha=alpha, linewidth=0)
