"""A scorecard's points before and after the answers, as HTML that needs nothing else."""

from collections.abc import Mapping
from dataclasses import replace
from math import ceil

from .._utils.markup import column_name, plainer, text
from .scorecard import Scorecard

STYLE = """<style>
.fl-points { columns: 21em; font-size: 0.9em; }
.fl-points figure { break-inside: avoid; margin: 0 0 1em; display: grid; grid-template-columns: 40% 1fr 4em; }
.fl-points figcaption { grid-column: 1 / -1; }
.fl-points span { text-align: right; padding-right: 0.5em; overflow-wrap: anywhere; }
.fl-points figure div { position: relative; background: linear-gradient(#888, #888) 50% / 1px no-repeat; }
.fl-points i { position: absolute; top: 10%; height: 80%; background: #8886; }
.fl-points i + i { top: 30%; height: 40%; background: #0072b2; }
</style>"""


class Picture(str):
    def _repr_html_(self) -> str:
        return str(self)


def picture(card: Scorecard, words: Mapping[str, str] | None) -> Picture:
    table, after = card.table()[1:], card.reach()
    scale, figures = 2 * table[["before", "points"]].abs().to_numpy().max() or 1, []

    def bar(points: float) -> str:
        return f'<i style="left:{0.5 + min(points, 0) / scale:.1%};width:{abs(points) / scale:.1%}"></i>'

    for name, before in replace(card, points=card.before).reach().items():
        lines = [
            f"<span>{text(plainer(name, value, words))}</span><div>{bar(was)}{bar(now)}</div>"
            f"<span>{round(now, 2) + 0:+.2f}</span>"
            for _, value, now, was in table[table.column == name].itertuples(index=False)
        ]
        moves = f"up to {ceil(100 * before)} in 100 before, and {ceil(100 * after[str(name)])} now"
        caption = f"<figcaption><b>{column_name(name, words)}</b>: {moves}</figcaption>"
        figures.append(f"<figure>{caption}{''.join(lines)}</figure>")
    return Picture(
        f"{STYLE}<p>The points for each value: grey before the answers, and blue now. Points to the right "
        "raise a person's chance. Beside each name stands how far that column alone can move a chance.</p>"
        f"<div class='fl-points'>{''.join(figures)}</div>"
    )
