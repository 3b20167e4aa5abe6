"""One self-contained page about an interview, to hand to a colleague."""

from importlib.resources import files
from pathlib import Path
from typing import Any

import pandas as pd

from .._utils.checks import aligned
from .._utils.markup import Words, bar, count, table, text
from .._utils.storage import write_atomically
from ..interview import Interview, Outcome
from ..tables.encoding import as_words
from ..version import VERSION
from . import plain, sections

MOST_GROUPS, N_MOVED = 20, 3
LOTTERY = (
    "Every figure here treats a score as the chance in a lottery. Somebody with a score of 70% who deserved "
    "a yes counts as 0.3 of an error. So “error” is higher than it would be with a threshold, even for the "
    "model as it was. A threshold, though, gives opposite decisions to two people on either side of it, and "
    "would undo the fairness."
)
LIMITS = [
    "It speaks of one auditor's judgement. The model has taken on her values, blind spots included.",
    "It is about pairs drawn at random. A rare kind of person can still be wronged.",
    "It takes a gap within the tolerance, α + ε, to be fair without asking.",
    "It assumes that new people are drawn as the table's rows were, each independently of the others.",
    "It holds for the chances, and so only if decisions are drawn from them.",
    "It is for this interview. Holding several and keeping the best makes the confidence too high.",
    "It says nothing about groups. Their rates must be judged separately.",
]


def write_report(
    interview: Interview,
    path: str | Path,
    *,
    groups: Any = None,
    outcome: str = "a yes",
    words: Words | None = None,
) -> None:
    """Write what an `interview` asked, changed and certifies as one HTML file, which needs no other.

    `groups` holds one or more columns, with a row for each of X, whose approval rates are reported. `outcome`
    and `words` are as for `panel`. The page shows the people who were asked about, with their values.
    """
    if not isinstance(interview, Interview):
        raise TypeError(f"A report is about an interview, and this is a {type(interview).__name__}.")
    write_page(Outcome(interview), Path(path).expanduser(), groups, outcome, words or {})


def write_page(result: Outcome, path: Path, groups: Any, outcome: str, words: Words) -> None:
    interview = result.interview
    who = "a simulated auditor" if interview.simulated else text(interview.auditor)
    taught = "your own model's scores" if interview.record.from_scores else "past outcomes"
    job = (
        "repaired a model's scores"
        if interview.repairing
        else f"taught a model, which also learned from {taught}"
    )
    leaning = interview.model.leans_on()
    parts = {
        "The result": plain.changed(result, who, words) + plain.cost(result),
        "Beside other models": sections.comparison(result) + f"<p>{LOTTERY}</p>",
        "The certificate": plain.sure(interview, who)
        + f"<ul>{''.join(f'<li>{limit}</li>' for limit in LIMITS)}</ul>",
        "Approval rates": _rates(result, groups),
        "Who lost and gained most": _moved(result, leaning, words),
        "What the model leans on": sections.shares(
            leaning.head(8), words, ["Column", "Mean move of a chance, if it alone changes"], 1
        ),
        "What the auditor seems to care about: a guess": sections.guess(result, words),
        "What was asked and answered": _answers(result, words),
    }
    if interview.record.scorecard:
        parts["The scorecard"] = interview.model.picture(words)
    style = "".join(
        files("fairlib.report").joinpath(name).read_text("utf-8") for name in ("page.css", "figures.css")
    )
    body = "".join(f"<h2>{heading}</h2>{part}" for heading, part in parts.items())
    page = f"""<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width"><title>Fairness report</title><style>{style}</style>
<main><h1>Fairness report: the chance of {text(outcome)}</h1>
<p>The auditor was {who}. She was shown {count(len(interview.answers), "pair")} of people with their chances,
and said of each whether that was fair. Her {count(len(interview.complaints), "complaint")} {job}.
The table has {len(interview.X):,} rows.</p>
{body}
<p><small>Made by fairlib {VERSION}, with α = {interview.settings.alpha:g},
ε = {interview.settings.epsilon:g} and seed {interview.seed}.</small></p></main></html>"""
    write_atomically(path, page.encode())


def _rates(result: Outcome, groups: Any) -> str:
    chances = result.chances[["before", "after"]].reset_index(drop=True)
    parts, X, left_out = {"Everybody": chances}, result.interview.X, ""
    for name, values in pd.DataFrame(groups).items():
        values = aligned("groups", values, X if hasattr(groups, "iloc") else X.index)
        members, name = (
            as_words(values.iloc[result.rows]).to_numpy(),
            name if isinstance(name, str) else "group",
        )
        largest_first = pd.Series(members).value_counts().index
        for group in largest_first[:MOST_GROUPS]:
            parts[f"{text(name)}: {text(group)}"] = chances[members == group]
        if smaller := len(largest_first[MOST_GROUPS:]):
            left_out += (
                f"<p><small>Not shown for {text(name)}: {count(smaller, 'smaller group')}.</small></p>"
            )
    rows = [
        [name, f"{len(part):,}", *(bar(rate, digits=1) for rate in part.mean())]
        for name, part in parts.items()
    ]
    return table(["Held-out people", "How many", "Before", "After"], rows) + left_out


def _moved(result: Outcome, leaning: "pd.Series[float]", words: Words) -> str:
    chances, interview = result.chances, result.interview
    moves = (chances.after - chances.before).loc[lambda move: move.abs() >= 0.005]
    if moves.empty:
        return "<p>Nobody's chance moved by as much as a point.</p>"
    named = moves[moves.index.isin(interview.parts.people.rows)]
    columns = [name for name in leaning.index if name in interview.X][:5]
    rows = [
        [
            f"{text(interview.name(row))}<br>"
            f"<small>{sections.facts(interview.X.iloc[[row]][columns], words)}</small>",
            bar(chances.before[row]),
            bar(chances.after[row]),
        ]
        for row in [*named[named < 0].nsmallest(N_MOVED).index, *named[named > 0].nlargest(N_MOVED).index]
    ]
    return (
        f"<p>Of {len(chances):,} held-out people, "
        f"{(moves < 0).sum():,} now have a lower chance, and {(moves > 0).sum():,} a higher one. These fell "
        f"and rose most.</p>{table(['', 'Before', 'After'], rows)}"
    )


def _answers(result: Outcome, words: Words) -> str:
    interview, rows = result.interview, []
    for i, answer in enumerate(interview.answers):
        part = "Question" if answer["check"] is None else "Check"
        note = "withdrawn" if answer["withdrawn"] else "not confirmed" if answer.get("doubted") else ""
        if i in interview.complaints:
            note = f"without it: {100 * result.mistakes_without(i):.0f} {plain.mistake(interview)}s in 100"
        said = f"<b>{answer['answer']}</b> {answer.get('remark', '')}<br><small>{note}</small>"
        rows.append([f"{i + 1}. {part}", sections.pair(interview, answer, words, 12), said])
    return (
        "<p>A question may suppose chances that are nearer together than the model's own, and a check never "
        "does. Under a complaint stands what withdrawing it alone would leave.</p>"
        + table(["", "The pair, and how they differ", "Answer"], rows)
    )
