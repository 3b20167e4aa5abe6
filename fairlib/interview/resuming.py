"""Finding the interview that a chooser of one's own began under another version of Python.

Its series of files is named after a hash of the chooser's compiled code, which each Python compiles
differently. So the chooser is recognised by what it does: it must ask the recorded questions again.
"""

import glob
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from .._utils.sharing import replaceable
from ..sitting.file import SittingFile, Unreadable, latest
from .parts import Parts
from .people import People
from .plan import Own
from .record import InterviewRecord, Pair
from .series import series_of
from .teaching import Teaching


def in_its_series(asked: InterviewRecord, folder: Path, people: People, own: Own) -> InterviewRecord:
    """Move the `asked` record into the series that this chooser has begun in `folder`, under any hash."""
    if latest(folder, asked.series):
        return asked
    for saved in _by_the_same_auditor(asked, folder):
        if _request(saved) == _request(asked) and _asks_the_same(Parts(saved, people, own), saved):
            return replace(asked, series=saved.series, questions=saved.questions)
    return asked


def _by_the_same_auditor(asked: InterviewRecord, folder: Path) -> Iterator[InterviewRecord]:
    auditor = glob.escape(asked.series.rpartition("-")[0])
    for path in sorted(replaceable(folder, f"{auditor}-*.json"), reverse=True):
        with suppress(Unreadable):
            yield InterviewRecord(**SittingFile(path).read("interview"))


def _request(record: InterviewRecord) -> str:
    """Hash all that the call asked for, with the chooser's name in place of its code."""
    return series_of(replace(record, questions=record.questions.rpartition("@")[0]))


def _asks_the_same(parts: Parts, saved: InterviewRecord) -> bool:
    for position, entry in enumerate(saved.verdicts):
        if "answer" in entry and entry["check"] is None:
            question = Teaching(parts, replace(saved, verdicts=saved.verdicts[:position])).question
            if question.pair != Pair.of(entry) or not np.allclose(
                question.probabilities, entry["probabilities"]
            ):
                return False
    return True
