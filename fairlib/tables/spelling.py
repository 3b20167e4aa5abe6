"""How people spell the names of columns, gaps, ids and dates."""

import re
import unicodedata
from collections.abc import Sequence

import pandas as pd

from .._utils.checks import listing

GAPS = ["", "na", "n/a", "#n/a", "nan", "null", "?", "-", "–", "—", "."]
CURRENCY = "[$€£¥₹]"
ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?(id|uuid)|index|unnamed: \d+)|.*[a-z](Id|ID)|(?i:(customer|client|user|member)id)"
)
MONTH_NAME = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE_FORMS = [
    r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}",
    rf"\d\d?[- ]{MONTH_NAME}[-, ]+\d{{2,4}}",
    rf"{MONTH_NAME} \d\d?,? \d{{4}}",
]
DATE = rf"(?:{'|'.join(DATE_FORMS)})(?:[ T]\d.*)?"


def fold(text: object) -> str:
    """Return the form in which names and labels are compared."""
    return " ".join(unicodedata.normalize("NFC", str(text)).split()).casefold()


def holds_dates(words: pd.Series) -> bool:
    return bool(len(words) and words.head(100).str.fullmatch(DATE).mean() > 0.5)


def same_kind(was: str, now: str) -> bool:
    """Say whether columns read in these two ways can be compared. A currency sign is often left off."""
    return was == now or any(
        re.fullmatch(f"numbers in {CURRENCY}", a) and b == "numbers" for a, b in [(was, now), (now, was)]
    )


def find_columns(table: pd.DataFrame, names: Sequence[str], role: str) -> list[str]:
    """Find columns by their names, whatever the letter case and the spaces.

    Parameters
    ----------
    names
        The names, as a person might type them.
    role
        What they are for, to say in an error.

    Returns
    -------
    list
        The table's own spelling of each.
    """
    spelling = {fold(name): name for name in table.columns}
    spelling |= {fold(name): name for name in names if name in table}  # where two differ only in case
    if unknown := [name for name in names if fold(name) not in spelling]:
        raise ValueError(f"{role} names {listing(unknown)}, but the columns are {listing(table.columns)}.")
    return list(dict.fromkeys(spelling[fold(name)] for name in names))
