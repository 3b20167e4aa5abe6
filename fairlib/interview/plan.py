"""What is settled before the first question, for every kind of interview: the options, and who takes part."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._utils.arrays import Floats, Ints, Values
from .._utils.checks import aligned, named, one_of, whole_number
from .._utils.identity import code_hash
from ..game import Settings
from ..hypotheses import ListedClass
from ..sitting.file import fingerprint
from ..tables import split_rows
from ..tables.encoding import as_words
from .record import InterviewRecord

# However long the table, a question costs the same, because only so many people take part.
MOST_FITTED = 100_000
MOST_ASKED = 4_000
MOST_UNSEEN = 6_000
MOST_CELLS = 400_000  # candidates × columns
LEAST_PEOPLE = 20
Questions = str | Callable[..., Any]


class Own(NamedTuple):
    """The user's own code, which no file holds."""

    questions: Questions | None = None
    hypotheses: ListedClass | str | None = None
    fitted: Any = None


class Options(NamedTuple):
    """The options that every kind of interview takes. `Interview.teach` explains them."""

    auditor: str
    n_questions: int
    n_checks: int
    alpha: float
    epsilon: float
    seed: int
    ids: Values | None
    n_common: int
    questions: Questions


def first_record(table: pd.DataFrame, labels: Floats, options: Options) -> InterviewRecord:
    """Check the options, and settle who is held out, asked about and checked on."""
    Settings(options.alpha, options.epsilon)
    for name, least in {"n_questions": 0, "n_checks": 1, "n_common": 0, "seed": 0}.items():
        whole_number(name, getattr(options, name), least)
    names = None
    if options.ids is not None:
        names = as_words(pd.Series(np.asarray(aligned("ids", options.ids, table))))
    training, held_out = split_rows(len(table), options.seed, ids=names)
    rng = np.random.RandomState([options.seed, 0])
    pool = rng.permutation(training)[:MOST_ASKED]
    unseen = rng.permutation(held_out)
    if names is not None:  # two rows of one person are not two independent draws
        unseen = unseen[~names.iloc[unseen].duplicated().to_numpy()]
    if len(pool) + len(unseen) < LEAST_PEOPLE:
        raise ValueError(f"An interview needs at least {LEAST_PEOPLE} people; got {len(pool) + len(unseen)}.")
    rows = np.append(pool, unseen[:MOST_UNSEEN])
    return InterviewRecord(
        auditor=str(options.auditor),
        series="",  # named once the whole request is known
        seed=options.seed,
        data=fingerprint(table, labels),
        order=list(table.columns),
        alpha=float(options.alpha),
        epsilon=float(options.epsilon),
        n_questions=options.n_questions,
        n_checks=options.n_checks,
        n_common=options.n_common,
        questions=_chooser_name(options.questions),
        held_out=np.packbits(np.isin(np.arange(len(table)), held_out)).tobytes().hex(),
        rows=rows.tolist(),
        n_pool=len(pool),
        names=None if names is None else names.take(rows).tolist(),
    )


def _chooser_name(questions: Questions) -> str:
    if callable(questions):
        return f"{named(questions)}@{code_hash(questions)[:8]}"
    one_of("questions, if not a function,", questions, ["chosen", "random"])
    return questions


def fitted_rows(training: Ints, seed: int, most: int = MOST_FITTED) -> Ints:
    return np.sort(np.random.RandomState(seed).permutation(training)[:most])
