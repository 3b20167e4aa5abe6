"""The panel's pieces of HTML. Everything that comes from a user's table passes through `text`."""

from collections.abc import Mapping
from functools import partial
from html import escape
from typing import Any, NamedTuple

import numpy as np

from .._utils.markup import bar, column_name, in_words, plain_value, text
from ..evaluation.certificate import certify, percent_up
from ..report.plain import more_or_fewer
from ..report.sections import shares
from ..sitting.batches import Sitting

CARD_LINES = 10  # the comparison shows every column
LEGEND = (
    "<p>Choose two cards to see them side by side here.</p><p><small><i>Error</i> is the share of wrong "
    "decisions, if each is drawn by lottery. A complaint is <i>unmet</i> if a model gives that pair a wider "
    "gap than the complaint allows. The rule that did best on past cases need not do best on new people."
    "</small></p>"
)


class Person(NamedTuple):
    position: int  # in the batch
    row: int
    probability: float
    facts: dict[Any, Any]
    ids: Any = None  # of the whole table

    @property
    def name(self) -> str:
        return person_name(self.row, self.ids)


def person_name(row: int, ids: Any = None) -> str:
    return f"Person {row + 1 if ids is None else plain_value(ids[row])}"


def people_of(sitting: Sitting, ids: Any = None, words: Mapping[str, str] | None = None) -> list[Person]:
    """The current batch, the likeliest first. Somebody who was drawn twice appears once."""
    batch, shown = sitting.game.show()
    rows, positions = np.unique(batch.rows, return_index=True)
    facts = in_words(sitting.X.iloc[rows], words).rename(columns=words or {}).to_dict("records")
    people = map(partial(Person, ids=ids), positions, rows, shown[positions], facts)
    return sorted(people, key=lambda person: -person.probability)


def cards(people: list[Person], chosen: list[int]) -> str:
    each = [_card(person, i in chosen) for i, person in enumerate(people)]
    return f'<div class="fl-grid" aria-hidden="true">{"".join(each)}</div>'


def _card(person: Person, chosen: bool) -> str:
    facts = list(person.facts.items())
    lines = [
        f"<div><span>{column_name(name)}</span><b>{text(value)}</b></div>"
        for name, value in facts[:CARD_LINES]
    ]
    more = f"<small>{len(facts) - CARD_LINES} more when compared</small>" if facts[CARD_LINES:] else ""
    style, tick = ("fl-card fl-chosen", "✓ ") if chosen else ("fl-card", "")
    said = ", ".join(f"{name} {plain_value(value)}" for name, value in facts[:CARD_LINES])
    label = escape(f"{person.name}, chance {person.probability:.0%}. {said}").replace("$", "&#36;")
    return (
        f'<div class="{style}" data-label="{label}"><header>{tick}{text(person.name)}</header>'
        f'<div class="fl-facts">{bar(person.probability)}{"".join(lines)}{more}</div></div>'
    )


def heading(sitting: Sitting, outcome: str) -> str:
    if sitting.finished:
        return '<h3 class="fl-speak">Every batch is judged</h3>'
    return (
        f'<h3 class="fl-speak">Batch {sitting.game.round + 1} of {sitting.n_batches}</h3><p>'
        f"Each bar is that person's chance of {text(outcome)}. Are two people alike, yet treated very "
        f"differently? Choose them. A gap of up to {100 * sitting.game.settings.alpha:g} points is always "
        "allowed.</p>"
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
    heads = "<td></td>".join(f"<td><b>{text(p.name)}</b>{bar(p.probability)}</td>" for p in pair)
    return (
        f"<h4 class='fl-speak'>A gap of {points} points. Do the differences justify it?</h4>"
        f"<table><tr><th></th>{heads}</tr>{''.join(lines)}</table>"
    )


def last_complaint(sitting: Sitting, ids: Any = None) -> str:
    if not (mending := sitting.mending):
        return ""
    moves = [
        f"<tr><th>{text(person_name(row, ids))}</th>"
        f"<td>{bar(before, 'before')}</td><td>{bar(after, 'after')}</td></tr>"
        for row, before, after in zip(mending.rows, mending.before, mending.after, strict=True)
    ]
    return f"<h4>What your complaint did</h4><table>{''.join(moves)}</table>"


def tally(sitting: Sitting) -> str:
    count = f"<h4>Complaints so far: {len(sitting.game.complaints)}</h4>"
    saved = (
        f"<small class='fl-file'>Saved as {text(path.name)}</small>"
        if (path := sitting.path) and sitting.verdicts
        else ""
    )
    if not sitting.learner:
        return f"{count}<p>The model is frozen: verdicts check it, and teach nothing.</p>{saved}"
    errors, flagged = sitting.errors(), sitting.unmet()
    names = {
        "now": "your model",
        "unconstrained": "the rule that did best on past cases",
        "constant": "the same for everybody",
    }
    lines = [
        f"<tr><th>{label}</th><td>{bar(errors[key], digits=1)}</td><td>{flagged[key]}</td></tr>"
        for key, label in names.items()
    ]
    return (
        f"{count}<table><tr><th></th><th>error on new people</th><th>complaints unmet</th></tr>"
        f"{''.join(lines)}</table>{saved}"
    )


def summary(sitting: Sitting, words: Mapping[str, str] | None = None) -> str:
    if not sitting.learner:
        return (
            "<h4>The result</h4><p>If you reported a violation whenever there was one, then with 95% "
            f"confidence at most <b>{percent_up(certify(sitting).beta())}</b> of the pairs in this table are "
            "treated unfairly.</p>"
        )
    errors, people = sitting.errors(), sitting.game.features[sitting.held_out]
    moved = abs(sitting.policy.on(people) - sitting.first_policy.on(people))
    before, now, safe = (round(100 * errors[name]) for name in ("at the start", "now", "cautious policy"))
    return (
        f"<h4>What your verdicts changed</h4><p>Among {len(people):,} people whom neither you nor the model "
        f"saw, a person's chance moved by <b>{100 * moved.mean():.0f} points</b> on average.</p>"
        f"<h4>What that cost</h4><p><b>{more_or_fewer(now - before, 'wrong decision').capitalize()}</b>: "
        f"{before} before, and {now} now. Giving everybody nearly the same chance would make {safe}.</p>"
        "<h4>How sure we can be</h4><p>The finished model has not been checked, so "
        "it may still treat other pairs unfairly.</p><details><summary>What the model leans on</summary>"
        + shares(sitting.model.leans_on().head(4), words or {}, ["Column", "Mean move of a chance"])
        + "</details>"
    )
