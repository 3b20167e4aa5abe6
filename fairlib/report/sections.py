"""An interview's result in plain words, as HTML. The screen's ending and the report both show these."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from .._utils.markup import bar, column_name, count, table, text
from ..evaluation.certificate import percent_up
from ..interview import Interview, Outcome
from ..interview.record import Pair

Words = Mapping[str, str]
POLICIES = {
    "before": "Before the answers",
    "after": "<b>After the answers</b>",
    "your scores": "Your own model",
    "shrinkage": "Every score pulled toward the mean, until the complaints are met",
    "cautious policy": "The cautious policy, which asks nobody",
    "logistic regression": "A plain logistic regression",
    "constant": "The same decision for everybody",
}
MEASURES = {
    "mean change": "Mean change of a score",
    "error": "Error",
    "guessed β": "Random pairs treated unfairly (β), a guess",
    "approval rate": "Approval rate",
    "AUC": "Ranking (AUC)",
}


def comparison(outcome: Outcome) -> str:
    ranks = outcome.interview.repairing or outcome.interview.record.scorecard
    figures = outcome.comparison.drop(columns=[] if ranks else ["approval rate", "AUC"])
    figures = figures.filter(list(POLICIES), axis=0)
    rows = [
        [POLICIES[str(name)], *(_figure(str(measure), value) for measure, value in row.items())]
        for name, row in figures.iterrows()
    ]
    notes = [
        f"Measured on {len(outcome.rows):,} people who were kept aside, and played no part in the learning.",
        "<i>Error</i> is the share of wrong decisions, if each is drawn by lottery."
        if "error" in figures
        else "",
        f"The cautious policy keeps everybody within {100 * outcome.interview.settings.tolerance:.0f} points "
        "of everybody else, a gap that always counts as fair.",
    ]
    return (
        f"{table(['', *figures.rename(columns=MEASURES).columns], rows)}<p>"
        f"<small>{' '.join(notes)}</small></p>"
    )


def worth(outcome: Outcome) -> str:
    gain, standard_error = outcome.gain()
    if gain <= max(2 * standard_error, 0.001):
        return (
            "<p><b>On this table, the answers gained nothing over the cautious policy</b> that can be told "
            "from luck. That policy needs no questions, and can draw no complaint.</p>"
        )
    better = "changes a score by" if outcome.scores is not None else "errs"
    return (
        f"<p><b>The answers were worth giving:</b> the model {better} {100 * gain:.1f} points less than the "
        f"cautious policy does (give or take {200 * standard_error:.1f}).</p>"
    )


def certificate(interview: Interview, who: str, words: Words) -> str:
    if not (found := interview.model.certificate):
        return "<p><b>There is no certificate</b>, because the check is not finished.</p>"
    asked = (
        f"The check asked about {found.asked}, of which {found.asked - found.objections} got “fair”. "
        "“Can't say” counts against the model."
    )
    reach = pd.Series(getattr(found, "reach", {}), dtype=float)
    pairs = "new people, each paired with a twin" if len(reach) else "pairs of new people like these"
    rest = "<p>Such pairs seldom look alike, so this says nothing of people who do.</p>"
    if len(reach):
        rest = shares(reach, words, ["Column", "The most that it alone can move a chance"], 1)
    return (
        f"<p class='fl-certificate'>With 95% confidence, {who} would object to <b>at most "
        f"{percent_up(found.beta())}</b> of {pairs}.</p><p><small>Of "
        f"{count(found.pairs, 'fresh pair')}, {found.wide or 'none'} had a gap wide enough to ask about. "
        f"{asked if found.asked else ''}</small></p>{rest}"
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
    names = " against ".join(f"{text(name)} at {chance:.0%}" for name, chance in shown)
    differences = [
        f"{column_name(name, words)}: {first} / {second}"
        for name, values in interview.parts.people.shown(Pair.of(answer)).items()
        for first, second in [map(text, values)]
        if first != second
    ]
    more = [f"and {len(differences) - most} more"] if len(differences) > most else []
    return f"{names}<br><small>{'; '.join(differences[:most] + more) or 'alike in every column'}</small>"


def facts(person: pd.DataFrame, words: Words) -> str:
    return "; ".join(f"{column_name(name, words)}: {text(values.iloc[0])}" for name, values in person.items())


def cost(interview: Interview, value: float) -> str:
    return f"{100 * value:.2f} points of {interview.parts.family.aim}"


def _figure(measure: str, value: float) -> str:
    return ("–" if pd.isna(value) else f"{value:.3f}") if measure == "AUC" else bar(value, digits=1)
