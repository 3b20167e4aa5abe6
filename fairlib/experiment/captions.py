"""A figure's caption, which says what its panels show and how the games were set up."""

from pathlib import Path
from types import SimpleNamespace

import pandas as pd

from ..sweep.growth import NEARLY_EVERY
from .parameters import DELTA, SYMBOLS

AXES = {
    "horizon": "length T of the game",
    "epsilon": "slack ε",
    "batch_size": "batch size k",
    "alpha": "allowance α",
    "penalty": "penalty C",
}
SHOWN = {
    "regret": "the regret against the {comparator} in hindsight",
    "lagrangian_regret": "the regret in the Lagrangian loss against the α-fair policies",
    "complaints": "the auditor's complaints",
    "error": "the average policy's error on held-out people",
    "error_bound": f"the bound on that error at δ = {DELTA}",
    "beta": "the share β of held-out pairs whose gap exceeds their distance by more than α + ε",
    "beta_bound": "the bound λ on β, which holds at α + ε + λ if the auditor misses nothing",
}
PICKS = {"largest": "the largest", "mildest": "the mildest", "random": "a random"}


def caption_of(given: SimpleNamespace, runs: pd.DataFrame, measures: list[str], x: str) -> str:
    shown = "; ".join(SHOWN[measure] for measure in measures).format(comparator=runs.comparator.iloc[0])
    length = "T" if x == "horizon" else f"T = {given.horizons[-1]:,}, against the {AXES[x]}"
    order = ", from the top" if len(measures) > 1 else ""
    sentences = [f"In games of length {length}{order}: {shown}."]
    if "regret" in measures and runs.regret_is_approximate.any():
        sentences += ["A regret is approximate, and may be too low, since the class cannot be listed."]
    if runs.saturated.any():
        sentences += [f"A game is saturated if at least {NEARLY_EVERY:.0%} of its rounds drew a complaint."]
    bands = f"Lines are means over {given.n_seeds} seeds, with bands of two standard errors."
    return " ".join([*sentences, _setting(given), bands if given.n_seeds > 1 else "One seed."])


def _setting(given: SimpleNamespace) -> str:
    ranks = given.similar_on and f"ranks in {', '.join(given.similar_on)}"
    parts = {
        "Table": Path(given.data or given.dataset).name,
        "class": given.hypotheses,
        "arrivals": "i.i.d." if given.arrivals == "iid" else given.arrivals,
        "simulated auditor": given.auditor or f"reports {PICKS[given.pick]} violation",
        "distance": given.distance or ranks,
    }
    words = [f"{name}: {value}" for name, value in parts.items() if value]
    fixed = {symbol: getattr(given, name) for name, symbol in SYMBOLS.items() if name != given.vary}
    numbers = [f"{symbol} by default" if n is None else f"{symbol} = {n:g}" for symbol, n in fixed.items()]
    return f"{'; '.join(words)}; {', '.join(numbers)}."
