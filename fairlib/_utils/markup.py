"""Pieces of HTML. Everything that comes from a user passes through `text`, and so stays text."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

import pandas as pd

Words = Mapping[str, str]  # plainer names for columns, and for their values


def plain_value(value: Any) -> str:
    if pd.isna(value):
        return "unknown"
    if isinstance(value, float):  # cents for an amount, and four figures for a small number
        return f"{round(value, 2):.12g}" if abs(value) >= 10 else f"{value:.4g}"
    return str(value)


def percent(share: float) -> str:
    """A setting such as a cut-off, with the digits that it needs: 50%, or 2.5%."""
    return f"{100 * share:.4g}%"


def text(value: Any) -> str:
    """Escaped, and cut at each sign that could open mathematics, which MathJax cannot follow across tags."""
    return escape(plain_value(value)).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def plain_name(name: Any, words: Mapping[str, str] | None) -> str:
    return (words or {}).get(name, str(name).replace("_", " "))


def column_name(name: Any, words: Mapping[str, str] | None = None) -> str:
    return text(plain_name(name, words))


def plainer(name: Any, value: Any, words: Mapping[str, str] | None) -> Any:
    """`words` may give a column's value a plainer name, under the key "column=value"."""
    return (words or {}).get(f"{name}={value}", value)


def in_words(people: pd.DataFrame, words: Mapping[str, str] | None) -> pd.DataFrame:
    return pd.DataFrame({name: [plainer(name, v, words) for v in values] for name, values in people.items()})


def bar(share: float, label: str = "", digits: int = 0) -> str:
    return (
        f'<div class="fl-bar"><span>{label}</span><div aria-hidden="true"><i style="width:{share:.1%}"></i>'
        f"</div><b>{share:.{digits}%}</b></div>"
    )


def count(n: int, thing: str) -> str:
    return f"{n:,} {thing}{'' if n == 1 else 's'}"


def table(heads: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """Of cells that are already HTML. The first cell of a row is its heading."""
    heads = list(heads)
    top, body = "".join(f'<th scope="col">{head}</th>' for head in heads), []
    for first, *rest in rows:  # a narrow page can stack a row's cells, each under its `data-head`
        cells = (
            f'<td data-head="{escape(head)}">{cell}</td>' for head, cell in zip(heads[1:], rest, strict=True)
        )
        body.append(f'<tr><th scope="row">{first}</th>{"".join(cells)}</tr>')
    return f'<div class="fl-table"><table><thead><tr>{top}</tr></thead>{"".join(body)}</table></div>'
