"""The panel's pieces of HTML. Everything that comes from a user's table passes through `text`."""

from html import escape
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..certificate import certify
from ..sitting import Sitting

CARD_LINES = 10  # the comparison shows every column
LEGEND = (
    "<p>Choose two cards to see them side by side here.</p><p><small>The <i>unconstrained</i> model is the "
    "most accurate rule, fair or not. The <i>constant</i> treats everybody the same. A complaint is "
    "<i>unmet</i> if a model has not narrowed that pair's gap.</small></p>"
)


class Person(NamedTuple):
    position: int  # in the batch
    row: int
    probability: float
    facts: dict[Any, Any]


def people_of(sitting: Sitting) -> list[Person]:
    """The current batch, the likeliest first. Somebody who was drawn twice appears once."""
    batch, shown = sitting.game.show()
    rows, positions = np.unique(batch.rows, return_index=True)
    people = map(Person, positions, rows, shown[positions], sitting.X.iloc[rows].to_dict("records"))
    return sorted(people, key=lambda person: -person.probability)


def text(value: Any) -> str:
    """Escaped, and cut at each sign that could open mathematics, which MathJax cannot follow across tags."""
    if pd.isna(value):
        return "unknown"
    words = f"{value:.10g}" if isinstance(value, float) else str(value)
    return escape(words).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def column_name(name: Any) -> str:
    return text(str(name).replace("_", " "))


def person_name(row: int) -> str:
    return f"Person {row + 1}"


def bar(share: float, label: str = "", digits: int = 0) -> str:
    return (
        f'<div class="fl-bar"><span>{label}</span><div><i style="width:{share:.1%}"></i></div>'
        f"<b>{share:.{digits}%}</b></div>"
    )


def cards(people: list[Person], chosen: list[int]) -> str:
    return f'<div class="fl-grid">{"".join(_card(p, i in chosen) for i, p in enumerate(people))}</div>'


def _card(person: Person, chosen: bool) -> str:
    facts = list(person.facts.items())
    lines = [
        f"<div><span>{column_name(name)}</span><b>{text(value)}</b></div>"
        for name, value in facts[:CARD_LINES]
    ]
    more = f"<small>{len(facts) - CARD_LINES} more when compared</small>" * (len(facts) > CARD_LINES)
    style, tick = ("fl-card fl-chosen", "✓ ") if chosen else ("fl-card", "")
    return (
        f'<div class="{style}"><header>{tick}{person_name(person.row)}</header>'
        f'<div class="fl-facts">{bar(person.probability)}{"".join(lines)}{more}</div></div>'
    )


def heading(sitting: Sitting, outcome: str) -> str:
    if sitting.finished:
        return f"<h3>All {sitting.n_batches} batches are judged</h3>"
    return (
        f"<h3>Batch {sitting.game.round + 1} of {sitting.n_batches}</h3><p>Each bar is that person's "
        f"chance of {text(outcome)}. Are two people alike, yet treated very differently? Choose them.</p>"
    )


def comparison(*pair: Person) -> str:
    lines = []
    for name in pair[0].facts:
        first, second = (text(person.facts[name]) for person in pair)
        mark, style = ("", "") if first == second else ("≠", ' class="fl-differs"')
        lines.append(
            f"<tr{style}><th>{column_name(name)}</th><td>{first}</td><td>{mark}</td><td>{second}</td></tr>"
        )
    points = np.ptp([round(100 * person.probability) for person in pair])  # as the bars round them
    heads = "<td></td>".join(f"<td><b>{person_name(p.row)}</b>{bar(p.probability)}</td>" for p in pair)
    return (
        f"<h4>A gap of {points} points. Do the differences justify it?</h4>"
        f"<table><tr><th></th>{heads}</tr>{''.join(lines)}</table>"
    )


def last_complaint(sitting: Sitting) -> str:
    if not (mending := sitting.mending):
        return ""
    moves = [
        f"<tr><th>{person_name(row)}</th><td>{bar(before, 'before')}</td><td>{bar(after, 'after')}</td></tr>"
        for row, before, after in zip(mending.rows, mending.before, mending.after, strict=True)
    ]
    shifts = pd.concat([mending.shifts.nlargest(2), mending.shifts.nsmallest(2)])
    return f"<h4>What your complaint did</h4><table>{''.join(moves)}</table>{_rules(shifts, '+.1%')}"


def tally(sitting: Sitting) -> str:
    count = f"<h4>Complaints so far: {len(sitting.game.complaints)}</h4>"
    saved = (
        f"<small>Saved as {text(path.name)}</small>" if (path := sitting.path) and sitting.verdicts else ""
    )
    if not sitting.learner:
        return f"{count}<p>The model is frozen: verdicts check it, and teach nothing.</p>{saved}"
    errors, flagged = sitting.errors(), sitting.unmet()
    names = {"now": "your policy", "unconstrained": "unconstrained", "constant": "constant"}
    lines = [
        f"<tr><th>{label}</th><td>{bar(errors[key], digits=1)}</td><td>{flagged[key]}</td></tr>"
        for key, label in names.items()
    ]
    return (
        f"{count}<table><tr><th></th><th>error on held-out people</th><th>complaints unmet</th></tr>"
        f"{''.join(lines)}</table>{saved}"
    )


def summary(sitting: Sitting) -> str:
    if not sitting.learner:
        certificate = certify(sitting)
        return (
            f"<h4>The result</h4><p>If you reported a violation whenever there was one, then with 95% "
            f"confidence at most <b>{certificate.beta():.1%}</b> of the pairs in this table are treated "
            "unfairly.</p>"
        )
    errors, people = sitting.errors(), sitting.game.features[sitting.held_out]
    moved = abs(sitting.policy.on(people) - sitting.first_policy.on(people))
    return (
        f"<h4>What your verdicts changed</h4><p>Among {len(people):,} held-out people, whom neither you nor "
        f"the learner saw, a person's chance moved by <b>{100 * moved.mean():.0f} points</b> on average. "
        f"The error went from {errors['at the start']:.1%} to <b>{errors['now']:.1%}</b>; treating "
        f"everybody the same gives {errors['constant']:.1%}.</p><p>In a notebook, the result is "
        f"<code>sitting.policy</code>. Its heaviest rules:</p>{_rules(sitting.policy.heaviest(4), '.1%')}"
    )


def _rules(weights: "pd.Series[float]", style: str) -> str:
    lines = [
        f"<tr><td><b>{weight:{style}}</b></td><td>{column_name(rule)}</td></tr>"
        for rule, weight in weights.items()
    ]
    return (
        f'<table class="fl-rules"><tr><th>weight</th><th>rule that says yes</th></tr>{"".join(lines)}</table>'
    )
