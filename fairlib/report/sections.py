"""An interview's figures in the course's terms, as HTML. The ending and the report show these."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from .._utils.markup import Words, bar, column_name, in_words, percent, table, text
from ..interview import Interview, Outcome
from ..interview.people import MADE_UP
from ..interview.record import Pair
from ..tables.anonymous import blurred
from . import plain

worth, certificate = plain.cost, plain.sure  # their released names
POLICIES = {
    "your scores": "The original model",
    "before": "Before the answers",
    "after": "<b>After the answers</b>",
    "shrinkage": "Every score pulled toward the mean, until the complaints are met",
    "cautious policy": "The cautious policy: nearly the same chance for all",
    "logistic regression": "A plain logistic regression",
    "constant": "The same decision for everybody",
}
# Each measure's heading, and what it means.
MEASURES = {
    "right at a cut-off": (
        "Right, at a cut-off",
        "the share of right decisions, if a chance of {cutoff} or more is a yes. A cut-off can part two "
        "people whose chances are nearly equal",
    ),
    "AUC": (
        "Ranking (AUC)",
        "how often somebody whose true outcome was a yes has a higher chance than somebody whose was not. "
        "Guessing gives 0.5, and a perfect ranking 1",
    ),
    "error": (
        "Error, by lottery",
        "the share of wrong decisions, if a chance of 70% is a yes 7 times in 10. A lottery errs more often "
        "than a cut-off, but near chances then mean near treatment",
    ),
    "mean change": ("Change of a score", "how far a chance is from the original model's, on average"),
    "approval rate": ("Average chance", "the share of people who get a yes by lottery"),
    "guessed β": ("β, a guess", "the share of random pairs that are treated unfairly"),
}


def comparison(outcome: Outcome) -> str:
    figures = outcome.accuracy(outcome.chances).join(outcome.comparison["guessed β"])
    return policies(figures, POLICIES, outcome)


def policies(figures: pd.DataFrame, names: Mapping[str, str], outcome: Outcome) -> str:
    """A row for each policy in `names`, and a note on each measure that is there."""
    figures = figures.filter(list(names), axis=0).filter(list(MEASURES))
    rows = [
        [names[str(name)], *(_figure(str(measure), value) for measure, value in row.items())]
        for name, row in figures.iterrows()
    ]
    cutoff, tolerance = percent(outcome.cutoff), outcome.interview.settings.tolerance
    rule = "at the cut-off" if outcome.interview.record.scorecard else "by lottery"
    notes = [f"<b>This model decides {rule}.</b>"]
    notes += [
        f"<b>{MEASURES[name][0]}</b> is {MEASURES[name][1].format(cutoff=cutoff)}."
        for name in figures.columns
    ]
    notes.append(
        f"<b>The cautious policy</b> keeps everybody within {100 * tolerance:.0f} points of everybody else, "
        "a gap that always counts as fair."
    )
    heads = ["Model", *(MEASURES[name][0] for name in figures.columns)]
    return f"{table(heads, rows)}<p><small>{'<br>'.join(notes)}</small></p>"


def guess(outcome: Outcome, words: Words) -> str:
    guessed = outcome.cares_about()
    if (guessed := guessed[guessed > 0]).empty:
        return "<p>There is no guess: the answers do not point clearly to any one detail.</p>"
    return (
        f"{shares(guessed.head(5), words, ['Detail', 'Its share in making two people unlike'])}"
        "<p><small>Only a guess, from a few answers, and only the details to which they point clearly. It "
        "chose the questions, and did not limit the model.</small></p>"
    )


def shares(values: "pd.Series[float]", words: Words, heads: list[str], digits: int = 0) -> str:
    return table(
        heads, [[column_name(name, words), bar(value, digits=digits)] for name, value in values.items()]
    )


def pair(interview: Interview, answer: Any, words: Words, most: int = 4) -> str:
    """Two people, the chances that they were shown with, and how they differ, in a sentence."""
    shown = zip(interview.parts.people.names(Pair.of(answer)), answer["probabilities"], strict=True)
    names = " / ".join(f"{text(name)} at {chance:.0%}" for name, chance in shown)
    differences = [
        f"{column_name(name, words)}: {first} / {second}"
        for name, values in in_words(interview.parts.people.shown(Pair.of(answer)), words).items()
        for first, second in [map(text, values)]
        if first != second
    ]
    more = [f"and {len(differences) - most} more"] if len(differences) > most else []
    return f"{names}<br><small>{'; '.join(differences[:most] + more) or 'alike in every column'}</small>"


def nameless_pair(interview: Interview, answer: Any, words: Words) -> str:
    """The same, with nothing by which a reader could tell who the people are."""
    asked, people = Pair.of(answer), interview.parts.people
    kinds = [MADE_UP if name == MADE_UP else "A real person" for name in people.names(asked)]
    chances = " / ".join(f"{kind} at {p:.0%}" for kind, p in zip(kinds, answer["probabilities"], strict=True))
    both = people.shown(asked)
    if not asked.changed:
        differing = list(both.columns[both.nunique(dropna=False) > 1])
        differences = f"They differ in {plain.some(differing, words) if differing else 'nothing'}."
    else:
        changed = in_words(blurred(both[list(asked.changed)], people.table), words).map(text)
        differences = "; ".join(
            f"{column_name(name, words)}: {' / '.join(changed[name])}" for name in changed
        )
    return f"{chances}<br><small>{differences}</small>"


def facts(person: pd.DataFrame, words: Words) -> str:
    values = in_words(person, words).items()
    return "; ".join(f"{column_name(name, words)}: {text(value.iloc[0])}" for name, value in values)


def cost(interview: Interview, value: float) -> str:
    """One of `Outcome.costs`, with its unit."""
    return f"{100 * value:.2f} points of {interview.parts.family.aim}"


def _figure(measure: str, value: float) -> str:
    return "–" if pd.isna(value) else f"{value:.3f}" if measure == "AUC" else f"{value:.1%}"
