"""Which calls continue the same interview: those that arrive at the same name for their series of files.

The name is a hash of what was asked for. Any change to what is hashed would start every begun interview
again, in silence. So the keys are spelled out here, apart from the record, and a test pins the results.
"""

import numpy as np

from ..sitting.file import series_name
from .record import InterviewRecord

OPTIONS = ["kind", "auditor", "seed", "alpha", "epsilon", "n_questions", "n_checks", "n_common", "questions"]
PEOPLE = ["data", "held_out", "rows", "n_pool", "names"]
OF_A_REPAIR = ["column", "kept", "classes", "positive", "decided"]
OF_A_SCORECARD = ["ignore", "monotone", "orders", "classes", "positive", "decided", "scores"]


def series_of(record: InterviewRecord) -> str:
    """Name the series to which a record belongs. Its answers, and all that was fitted, play no part."""
    key: dict[str, object] = {name: getattr(record, name) for name in OPTIONS + PEOPLE}
    key |= {"repair": None, "checks": []}
    if record.scorecard or "@" in record.questions:
        key["format"] = 2
    if record.scorecard:
        key["scorecard"] = {name: value for name, value in record.scorecard.items() if name in OF_A_SCORECARD}
    if record.repair:
        source = {name: value for name, value in record.repair.items() if name in OF_A_REPAIR}
        key["repair"] = [source, np.round(record.repair["scores"], 9)]
    series = series_name(record.auditor, key)
    return series_name(record.auditor, [series, record.rules]) if record.rules else series
