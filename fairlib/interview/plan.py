"""What is settled before the first question, for every kind of interview: the options, and who takes part."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._utils.arrays import Floats, Ints
from .._utils.checks import aligned, named, one_of, whole_number
from .._utils.identity import code_hash
from ..game import Settings
from ..sitting.file import fingerprint, series_name
from ..tables import split_rows
from ..tables.encoding import as_words
from .record import InterviewRecord

# However long the table, a question costs the same, because only so many people take part.
MOST_FITTED, MOST_ASKED, MOST_UNSEEN = 100_000, 4_000, 6_000
MOST_CELLS = 400_000  # candidates × columns
LEAST_PEOPLE = 20
MIN_SHARE = 0.01  # a rule must concern this share of the people
Questions = str | Callable[..., Any]


class Options(NamedTuple):
    """Those that every kind of interview takes. `Interview.teach` explains them."""

    auditor: str
    n_questions: int
    n_checks: int
    alpha: float
    epsilon: float
    seed: int
    ids: Any
    n_common: int
    questions: Questions


def request(table: pd.DataFrame, labels: Floats, options: Options) -> dict[str, Any]:
    """The checked options, the data's fingerprint, and who is held out, asked about and checked on."""
    Settings(options.alpha, options.epsilon)
    for name, least in {"n_questions": 0, "n_checks": 1, "n_common": 0, "seed": 0}.items():
        whole_number(name, getattr(options, name), least)
    own = {}
    if callable(options.questions):
        own = {"questions": f"{named(options.questions)}@{code_hash(options.questions)[:8]}", "format": 2}
    else:
        one_of("questions, if not a function,", options.questions, ["chosen", "random"])

    ids = options.ids
    names = None if ids is None else as_words(pd.Series(np.asarray(aligned("ids", ids, table))))
    training, held_out = split_rows(len(table), options.seed, ids=names)
    rng = np.random.RandomState([options.seed, 0])
    pool, unseen = rng.permutation(training)[:MOST_ASKED], rng.permutation(held_out)
    if names is not None:  # two rows of one person are not two independent draws
        unseen = unseen[~names.iloc[unseen].duplicated().to_numpy()]
    if len(pool) + len(unseen) < LEAST_PEOPLE:
        raise ValueError(f"An interview needs at least {LEAST_PEOPLE} people; got {len(pool) + len(unseen)}.")
    rows = np.r_[pool, unseen[:MOST_UNSEEN]]
    asked = options._asdict() | {
        "kind": "interview",
        "auditor": str(options.auditor),
        "alpha": float(options.alpha),
        "epsilon": float(options.epsilon),
        "data": fingerprint(table, labels),
        "held_out": np.packbits(np.isin(np.arange(len(table)), held_out)).tobytes().hex(),
        "rows": rows.tolist(),
        "n_pool": len(pool),
        "names": None if names is None else names.take(rows).tolist(),
        "repair": None,
        "checks": [],
    }
    del asked["ids"]
    return asked | own


def first_record(asked: dict[str, Any], **particulars: Any) -> InterviewRecord:
    """Calls that ask for the same, with the same `particulars`, continue one series of files."""
    series = series_name(asked["auditor"], asked | particulars)
    return InterviewRecord(**asked, series=series, order=list(asked["data"]["columns"]))


def fitted_rows(training: Ints, seed: int, most: int = MOST_FITTED) -> Ints:
    return np.sort(np.random.RandomState(seed).permutation(training)[:most])
