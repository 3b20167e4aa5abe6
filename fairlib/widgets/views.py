"""The panel's pieces of HTML. Everything that comes from a user's table passes through `text`."""

from html import escape
from typing import Any

import pandas as pd

from ..certificate import certify
from ..sitting import Sitting

CARD_LINES = 10  # the comparison shows every column
LEGEND = (
    "<p>Choose two cards to see them side by side here.</p><p><small>The <i>unconstrained</i> model is the "
    "most accurate rule, fair or not. The <i>constant</i> treats everybody the same. A complaint is "
    "<i>unmet</i> if a model has not narrowed that pair's gap.</small></p>"
)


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


def card(person: dict[Any, Any], probability: float) -> str:
    lines = [
        f"<div><span>{column_name(name)}</span><b>{text(value)}</b></div>"
        for name, value in list(person.items())[:CARD_LINES]
    ]
    more = f"<small>{len(person) - CARD_LINES} more when compared</small>" * (len(person) > CARD_LINES)
    return f'{bar(probability)}<div class="fl-facts">{"".join(lines)}{more}</div>'


def heading(sitting: Sitting, outcome: str) -> str:
    if sitting.finished:
        return f"<h3>All {sitting.n_batches} batches are judged</h3>"
    return (
        f"<h3>Batch {sitting.game.round + 1} of {sitting.n_batches}</h3><p>Each bar is that person's "
        f"chance of {text(outcome)}. Are two people alike, yet treated very differently? Choose them.</p>"
    )


def comparison(rows: list[int], people: list[dict[Any, Any]], probabilities: list[float]) -> str:
    lines = []
    for name in people[0]:
        first, second = (text(person[name]) for person in people)
        mark, style = ("", "") if first == second else ("≠", ' class="fl-differs"')
        lines.append(
            f"<tr{style}><th>{column_name(name)}</th><td>{first}</td><td>{mark}</td><td>{second}</td></tr>"
        )
    points = abs(round(100 * probabilities[0]) - round(100 * probabilities[1]))  # as the bars round them
    return (
        f"<h4>A gap of {points} points. Do the differences "
        f"justify it?</h4><table><tr><th></th><td><b>{person_name(rows[0])}</b>{bar(probabilities[0])}</td>"
        f"<td></td><td><b>{person_name(rows[1])}</b>{bar(probabilities[1])}</td></tr>{''.join(lines)}</table>"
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
            f"confidence at most <b>{certificate.beta():.1%}</b> of pairs are treated unfairly.</p>"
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
