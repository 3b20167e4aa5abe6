"""An interview's figures in the course's terms, as HTML. The ending and the report show these."""

from typing import Any

import pandas as pd

from .._utils.markup import Words, bar, column_name, in_words, table, text
from ..interview import Interview, Outcome
from ..interview.record import Pair
from . import plain

worth, certificate = plain.cost, plain.sure  # their released names
POLICIES = {
    "before": "Before the answers",
    "after": "<b>After the answers</b>",
    "your scores": "Your own model",
    "shrinkage": "Every score pulled toward the mean, until the complaints are met",
    "cautious policy": "The cautious policy: nearly the same chance for all",
    "logistic regression": "A plain logistic regression",
    "constant": "The same decision for everybody",
}
MEASURES = {
    "mean change": "Mean change of a score",
    "error": "Error, by lottery",
    "at a cut-off": "Error, at a cut-off of 50%",
    "guessed β": "Random pairs treated unfairly (β), a guess",
    "approval rate": "Approval rate",
    "AUC": "Ranking (AUC)",
}


def comparison(outcome: Outcome) -> str:
    ranks = outcome.interview.repairing or outcome.interview.record.scorecard
    figures = outcome.comparison.drop(columns=[] if ranks else ["approval rate", "AUC"])
    figures = figures.filter(list(POLICIES), axis=0)
    if outcome.interview.record.scorecard and "error" in figures:
        figures.insert(0, "at a cut-off", outcome.chances.apply(outcome.mistakes).mean())
    rows = [
        [POLICIES[str(name)], *(_figure(str(measure), value) for measure, value in row.items())]
        for name, row in figures.iterrows()
    ]
    notes = [
        f"Measured on {len(outcome.rows):,} people who were kept aside, and played no part in the learning.",
        "<i>Error</i> is the share of wrong decisions. In a lottery, a chance of 70% is a yes 7 times in 10."
        if "error" in figures
        else "",
        f"The cautious policy keeps everybody within {100 * outcome.interview.settings.tolerance:.0f} points "
        "of everybody else, a gap that always counts as fair.",
    ]
    return (
        f"{table(['', *figures.rename(columns=MEASURES).columns], rows)}<p>"
        f"<small>{' '.join(notes)}</small></p>"
    )


def guess(outcome: Outcome, words: Words) -> str:
    if (guessed := outcome.cares_about().dropna()).empty:
        return "<p>There is no guess: it takes both fair and unfair pairs to see what matters.</p>"
    return (
        f"{shares(guessed.head(5), words, ['Difference', 'Its share in excusing a gap'])}"
        "<p><small>Only a guess, from a few answers. It chose the questions, and did not limit the "
        "model.</small></p>"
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


def facts(person: pd.DataFrame, words: Words) -> str:
    values = in_words(person, words).items()
    return "; ".join(f"{column_name(name, words)}: {text(value.iloc[0])}" for name, value in values)


def cost(interview: Interview, value: float) -> str:
    """One of `Outcome.costs`, with its unit."""
    return f"{100 * value:.2f} points of {interview.parts.family.aim}"


def _figure(measure: str, value: float) -> str:
    return ("–" if pd.isna(value) else f"{value:.3f}") if measure == "AUC" else bar(value, digits=1)
