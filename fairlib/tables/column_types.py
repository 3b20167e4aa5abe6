"""From cells of text to columns of numbers or words: the one rule that `read_table` applies.

A cell is a *number* if it is digits with, at most, a sign, a decimal mark, thousands marks, an exponent,
a currency sign, a per cent sign or a unit. A column holds numbers if all its filled cells do, in one unit. If
most do (by cells or by distinct values) but not all, that is an error. Otherwise it is text, as are codes
such as 12A, long identifiers and months such as 01.2020. In text, spellings that differ only in letter case
or spaces are one value. But two identifiers are never made one, whether by letter case or as numbers.
"""

import re
from collections.abc import Collection
from decimal import Decimal

import numpy as np
import pandas as pd

from .._utils.checks import listing
from .spelling import CURRENCY, GAPS, ID_NAME, fold, holds_dates

CODES = {"NA": "[A-Z]{2}", "-": r"\++"}  # two words for a gap, and the codes beside which each is a value
DRESSING = f"{CURRENCY}|[% '’]"  # may surround or split a number
# In order: "1200.-" is a whole amount, and both "(12)" and "12-" are negative.
SIGNS = {r"^(.+[.,])[-–]+$": r"\1", r"^\((.*)\)$": r"-\1", r"^(.+)-$": r"-\1"}
BADLY_SPLIT = r"\d[ '’](?:\d{1,2}|\d{4,})(?:\D|$)"  # "12 500" is a number, and "12 5" is not
LONG_ID = r"\d{16,}"  # these two are digits that are no quantity
MONTH = r"(?:0[1-9]|1[0-2])\.(?:19|20)\d\d"
PADDED = r"0\d{2,}"
MULTIPLE = rf"{CURRENCY}?[-\d.,]*\d ?(?:[kKM]|mn|bn|Mio\.?){CURRENCY}?|{CURRENCY}[\d.,]+ ?m"  # 50k
NUMBER_LIKE = r"[-+]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?"
# A unit stands apart from its number, but for a few that are commonly joined to it. "12A" is a code.
JOINED = "k|kg|km|cm|mm|m|h|hrs?|yrs?|y|mo|kr|Kč|zł|EUR|USD|GBP|CHF|months?|years?|days?"
UNIT_BEFORE = r"([A-Z]{3} |[A-Z]{1,2}\$|(?:Fr|Rs|kr)\.?)[-\d.,'’ ]+"
UNIT_AFTER = rf"{CURRENCY}?[-\d.,'’ ]*\d(?:[.,]-)?( [^\W\d]+\.?|{JOINED})"
UNIT = f"^(?:{UNIT_BEFORE}|{UNIT_AFTER})$"
PLURAL = "(?<=[a-z]{2})s$"  # "1 year" and "2 years" share a unit
THOUSANDS = r"[1-9]\d{{0,2}}(?:[{0}]\d{{3}})+|[1-9]\d?(?:[{0}]\d\d)+[{0}]\d{{3}}"  # 120,000 or 1,20,000
NUMBER = {
    point: rf"[-+]?(?:\d*|{THOUSANDS.format(mark)})(?:[{point}]\d*)?(?:[eE][-+]?\d+)?"
    for point, mark in {".": ",", ",": "."}.items()
}


def looks_like_number(cell: str) -> bool:
    return bool(re.fullmatch(NUMBER_LIKE, re.sub(DRESSING, "", cell)))


def _without_unit(text: pd.Series) -> tuple[pd.Series, str, pd.Series]:
    """Drop a unit that most of the cells share, as in "36 months" or "EUR 1200". Also says who lacks it."""
    found = text.head(100).str.extract(UNIT).melt()["value"].dropna().astype("str")
    units = found.str.strip().str.replace(PLURAL, "", regex=True).value_counts()
    if units.empty or units.iloc[0] <= min(len(text), 100) / 2:
        return text, "", pd.Series(False, text.index)
    unit = str(units.index[0])
    bare = text.str.replace(f"^{re.escape(unit)}|{re.escape(unit)}s?$", "", regex=True)
    return bare.str.strip(), unit, bare == text


def _common_sign(text: pd.Series) -> tuple[str, pd.Series]:
    """Return the column's currency or per cent sign, and who differs.

    Leaving off a per cent sign changes a value.
    """
    signed = text[text.str.contains(f"{CURRENCY}|%")]
    signs = signed.str.replace(f".*({CURRENCY}|%).*", r"\1", regex=True).reindex(text.index, fill_value="")
    sign = next((sign for sign in signs if sign), "")
    return sign, (signs != sign) & ((signs != "") | ((sign == "%") & text.str.contains("[1-9]")))


def _shape(words: pd.Series) -> pd.Series:
    for pattern, mark in {"[a-z]+": "a", "[A-Z]+": "A", "[0-9]+": "0", "^[+-]$": "±"}.items():
        words = words.str.replace(pattern, mark, regex=True)
    return words


def _undressed(text: pd.Series) -> pd.Series:
    bare = text.str.replace("−", "-").str.replace(DRESSING, "", regex=True)
    for spelling, meaning in SIGNS.items():
        bare = bare.str.replace(spelling, meaning, regex=True)
    return bare


def _unmistakable(number: float | Decimal) -> str:
    """Write a stored number with no decimal mark, such as 1234e-3, so that it fits a file with either."""
    sign, digits, exponent = Decimal(str(number)).as_tuple()
    return f"{'-' * sign}{''.join(map(str, digits))}e{exponent}"


class Cells:
    """One column, as its distinct cells: most columns repeat a few values many times."""

    def __init__(self, name: str, cells: pd.Series, is_text: bool, missing: Collection[str] = ()) -> None:
        self.name = name
        self.rows = cells.index
        self.is_text = is_text
        cells = cells if cells.dtype == object else cells.astype("str").where(cells.notna())
        self.codes, distinct = cells.mask(cells.isna(), "").factorize()
        self.counts = np.bincount(self.codes)
        words = pd.Series(distinct).astype("str").str.normalize("NFC")
        self.text = words.str.replace("[\\s\u00a0\u202f]+", " ", regex=True).str.strip()
        self.filled = self._filled(missing)
        self.written = self.text[self.filled]

        unitless, self.unit, lacks_unit = _without_unit(self.written)
        self.bare = _undressed(unitless)
        if distinct.dtype == object:  # a workbook may store some cells of a column as numbers
            stored = {i: _unmistakable(n) for i, n in enumerate(distinct) if isinstance(n, float | Decimal)}
            self.bare.update(pd.Series(stored, dtype="str"))
        self.sign, other_sign = _common_sign(self.written)
        self.numeric = (
            not is_text and not self._would_merge_ids() and self._holds_numbers(lacks_unit | other_sign)
        )

    @property
    def kind(self) -> str:
        """How the column was read, in words. A second table's column must be read in the same way."""
        if self.numeric:
            return f"numbers in {self.unit or self.sign}" if self.unit or self.sign else "numbers"
        if not holds_dates(self.written):
            return "text"
        form = _shape(self.written.head(100).str.lower().str.replace(r"\d{4}", "Y", regex=True)).mode()[0]
        return f"dates such as {form.replace('0', '01').replace('a', 'Jan').replace('A', '2001')}"

    def dropped(self) -> str | None:
        """Say what the cells of a column of numbers held besides, if anything."""
        if self.text.head(1000).str.fullmatch(PADDED).any():
            return f"Column {self.name!r} lost its leading zeros. For ids or codes, pass text={self.name!r}."
        return f"The unit {self.unit!r} was dropped from column {self.name!r}." if self.unit else None

    def require_plain_amounts(self) -> None:
        """Refuse amounts such as 50k, or in several units, which would pass for other values."""
        written = self.written.head(100)
        multiples = written.str.fullmatch(MULTIPLE)
        amounts = multiples | written.str.extract(UNIT).notna().any(axis=1)
        if self.is_text or not amounts.any() or not (amounts | written.map(looks_like_number)).all():
            return
        if multiples.any() or not self.numeric:
            raise ValueError(
                f"Column {self.name!r} holds amounts that are shortened, or in no one unit: "
                f"{listing(written, 4)}. Write them in full and in one unit, such as 50000 for 50k, or pass "
                f"text={self.name!r}."
            )

    def _filled(self, missing: Collection[str]) -> pd.Series:
        """Say which cells are no gaps.

        A word for a gap is a value if it looks like the column's other codes, as NA does beside EU.
        """
        folded = self.text.str.casefold()
        named = folded.isin(["", *map(fold, missing)])
        gaps = named | folded.isin([] if self.is_text else GAPS)
        codes = self.text[~gaps].head(1000)
        for word, code in CODES.items():
            if codes.str.fullmatch(code).sum() > len(codes) / 2:
                gaps &= named | (self.text != word)
        return ~gaps

    def _holds_ids(self) -> bool:
        """Say whether the column is named like an id, or holds codes that seldom repeat."""
        n_distinct = self.written.str.casefold().nunique()
        seldom_repeat = n_distinct >= self.counts[self.filled].sum() / 2
        coded = n_distinct > 20 or self.written.str.contains(r"\d").all()
        return bool(ID_NAME.fullmatch(self.name) or (seldom_repeat and coded))

    def _would_merge_ids(self) -> bool:
        """Say whether two ids would be the same number, as 0123 and 123 would, or 12E3 and 12000."""
        written = self.written.drop_duplicates()
        if written.empty or not written.str.fullmatch(r"\d+(?:[eE]\d+)?").all():
            return False
        too_long = written.str.fullmatch(LONG_ID).any()
        return bool(written.astype(float).duplicated().any() and (too_long or self._holds_ids()))

    def _holds_numbers(self, other_unit: pd.Series) -> bool:
        written = self.written
        if written.empty:
            return True
        numbers = self.bare.str.fullmatch(NUMBER_LIKE) & ~written.str.contains(BADLY_SPLIT)
        numbers &= ~(self.misfits(".") & self.misfits(","))
        share = max(numbers.mean(), np.average(numbers, weights=self.counts[self.filled]))
        if share <= 0.5 or written.str.fullmatch(LONG_ID).mean() > 0.5 or written.str.fullmatch(MONTH).all():
            return False
        for kind, odd in {"numbers": ~numbers, "in one unit or currency": other_unit}.items():
            if odd.any():
                raise ValueError(
                    f"Column {self.name!r} is mostly {kind}, but {self.describe(odd)}. {self._advice(odd)}"
                )
        return True

    def _advice(self, odd: pd.Series) -> str:
        first = odd.index[odd][0]
        word = self.text[first]
        as_text = f"pass text={self.name!r} to read the column as text"
        advice = f"Correct such cells, or {as_text}."
        if not re.search(r"\d", word):
            advice = f"Correct such cells, pass missing={word!r} to read it as a gap, or {as_text}."
        if first == 0 and self.counts[0] == 1:
            return f"If that row holds names too, pass header={self.rows[0]}. {advice}"
        return advice

    def describe(self, which: pd.Series) -> str:
        first = which.index[which][0]
        return f"row {self.rows[(self.codes == first).argmax()]} holds {self.text[first]!r}"

    def misfits(self, decimal: str) -> pd.Series:
        return ~self.bare.str.fullmatch(NUMBER[decimal])

    def values(self, decimal: str) -> pd.Series:
        if self.numeric:
            plain = self.bare.str.replace({".": ",", ",": "."}[decimal], "").str.replace(",", ".")
            distinct = pd.to_numeric(plain)
            if distinct.dtype.kind not in "iu":
                distinct = plain.astype(float)  # exact, which to_numeric is not
            distinct = distinct / 100 if self.sign == "%" else kept_exact(distinct)
        elif self.is_text or self._holds_ids():
            distinct = self.written
        else:
            commonest_first = self.text.take(np.argsort(-self.counts, kind="stable")).loc[self.filled]
            distinct = commonest_first.groupby(commonest_first.str.casefold()).transform("first")
        column = distinct.reindex(self.text.index).take(self.codes).reset_index(drop=True)
        as_written = self.is_text or self._would_merge_ids()
        return column.astype("category") if as_written else column  # or a model would read "007" as 7


def kept_exact(numbers: pd.Series) -> pd.Series:
    """Give very large whole numbers a dtype that allows gaps. As floats, two of them could become one."""
    if pd.api.types.infer_dtype(numbers) == "integer" and numbers.dropna().abs().max() > 2**53:
        return numbers.dropna().infer_objects().convert_dtypes().reindex(numbers.index)
    return numbers


def decimal_mark(columns: list[Cells], decimal: str | None, points_are_decimal: bool) -> str:
    """Find a file's one decimal mark. Refuse numbers that fit none, or that could be read in two ways."""
    numeric = [column for column in columns if column.numeric]
    marks = [decimal] if decimal else list(NUMBER)
    misfit = {mark: next((c for c in numeric if c.misfits(mark).any()), None) for mark in marks}
    possible = [mark for mark, column in misfit.items() if column is None]
    if not possible:
        found = [f"in column {c.name!r}, {c.describe(c.misfits(m))}" for m, c in misfit.items() if c]
        raise ValueError(
            f"The numbers do not all fit decimal={listing(marks).replace(', ', ' or ')}: {'; '.join(found)}. "
            "Use one decimal mark throughout, or name such a column in text=."
        )
    for column in numeric if len(possible) == 2 else []:
        if (unclear := column.bare.str.contains("," if points_are_decimal else "[.,]")).any():
            raise ValueError(
                f"In column {column.name!r}, {column.describe(unclear)}, which could be a decimal or "
                "thousands. Pass decimal='.' or decimal=',' to name the decimal mark."
            )
    return possible[0]
