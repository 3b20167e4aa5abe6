"""One self-contained page about an interview, to hand to a colleague."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from .._utils.markup import Words, bar, count, percent, plain_name, table, text
from .._utils.storage import write_atomically
from ..interview import Interview, Outcome
from ..tables.outcomes import YES_OUTCOME
from ..version import VERSION
from . import plain, review, sections
from .findings import Findings

N_MOVED = 3
LIMITS = [
    "It speaks of one auditor's judgement. The model has taken on that auditor's values, blind spots "
    "included.",
    "It is about pairs drawn at random. A rare kind of person can still be treated unfairly.",
    "It assumes that new people are like those in the table, and are drawn independently of each other.",
    "It is about chances. A cut-off can still part two people whose chances are near.",
    "It is for this one interview. Holding several and keeping the best makes it look surer than it is.",
    "It says nothing about groups. Their rates must be judged separately.",
]


def write_report(
    interview: Interview,
    path: str | Path,
    *,
    groups: Any = None,
    outcome: str = "a yes",
    words: Words | None = None,
    name_people: bool = False,
) -> None:
    """Write what an `interview` asked, changed and certifies as one HTML file, which needs no other.

    `groups` holds one or more columns, with a row for each of X, or names some of X's own. Their rates are
    reported. `outcome` and `words` are as for `panel`. The page names nobody, and shows nobody's row. With
    `name_people=True` it shows both, for those who were asked about and those whose chances moved most.
    """
    if not isinstance(interview, Interview):
        raise TypeError(f"A report is about an interview, and this is a {type(interview).__name__}.")
    outcome = interview.record.classes.outcome if outcome == YES_OUTCOME else outcome
    write_page(
        Findings(Outcome(interview), groups), Path(path).expanduser(), outcome, words or {}, name_people
    )


def write_page(found: Findings, path: Path, outcome: str, words: Words, name_people: bool = False) -> None:
    interview, result = found.interview, found.outcome
    who = "the auditor" if interview.auditor == "me" else text(interview.auditor)
    who = "the simulated auditor" if interview.simulated else who
    leaning = found.columns["mean move"].head(8)
    units = {
        name: f"{plain_name(name, words)} ({'1 is 100%' if unit == '%' else unit})"
        for name, unit in found.model.schema.units.items()
    }
    with_units = {**words, **units}  # for the parts that show values
    parts = {
        "Summary": _summary(found, who, outcome, words),
        "Twins: what one detail alone can do": review.twins(found, words),
        "Accuracy, beside other models": review.accuracy(found, words),
        "Groups": review.groups(found, words),
        "The scorecard": _points(found, with_units) if interview.record.scorecard else "",
        "What the check does not promise": f"<ul>{''.join(f'<li>{limit}</li>' for limit in LIMITS)}</ul>",
        "How far chances moved": _moved(result, list(leaning.index), with_units, name_people),
        "What the model leans on": sections.shares(
            leaning, words, ["Detail", "How far a chance moves, on average, if it alone changes"], 1
        ),
        "What the auditor seems to care about": sections.guess(result, words),
        "Every question and answer": _answers(found, with_units, name_people),
    }
    style = "".join(
        files("fairlib.report").joinpath(name).read_text("utf-8") for name in ("figures.css", "page.css")
    )
    body = "".join(f"<h2>{heading}</h2>{part}" for heading, part in parts.items() if part)
    page = f"""<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width"><title>Fairness report</title><style>{style}</style>
<main><h1>Fairness report: the chance of {text(outcome)}</h1>{body}
<p><small>Made by fairlib {VERSION}, with seed {interview.seed}. A complaint narrows its pair's gap by
{100 * interview.settings.epsilon:g} points (the setting epsilon), but never to less than
{100 * interview.settings.alpha:g} (alpha).</small></p></main></html>"""
    write_atomically(path, page.encode())


def _summary(found: Findings, who: str, outcome: str, words: Words) -> str:
    interview, result = found.interview, found.outcome
    source = "an original model's scores" if interview.record.from_scores else "past outcomes"
    made = "is a table of points, learned from" if interview.record.scorecard else "was learned from"
    made = f"{'repairs' if interview.repairing else made} {source}"
    meaning = "" if outcome == YES_OUTCOME else ", which this report calls a “yes”"
    auditor = "a simulated auditor, which is a formula and not a person," if interview.simulated else who
    unfinished = (
        "<p class='fl-warning'><b>The interview is not finished</b>, so all this may still change.</p>"
    )
    return f"""{"" if interview.finished else unfinished}
<p>This model gives each person a chance of {text(outcome)}{meaning}. It {made}.
To make it treat similar people similarly, {auditor} was shown
{count(len(interview.answers), "pair")} of people with their chances, and said of each whether that was fair.
{_stages(interview)}
{review.whole_table(found)}</p>
<h3>Does one detail alone change a decision?</h3>
<p>To find out, we compare people with made-up <i>twins</i>, who differ from them in one detail.</p>
{review.verdict_on_twins(found, words)}
<h3>What did the answers change?</h3>{plain.changed(result, who, words)}
<h3>What did that cost?</h3>{plain.cost(result)}
<h3>How sure can we be?</h3>{plain.sure(interview, who)}"""


def _stages(interview: Interview) -> str:
    n_taught = len(interview.record.answers_to(None))
    n_checked = len(interview.answers) - n_taught
    checked = f"{n_checked} checked it" if n_checked else "none checked it"
    return f"Of those answers, {n_taught} taught the model, and {checked}."


def _points(found: Findings, words: Words) -> str:
    return (
        f"<p>Start from {found.model.points().points[0]:+.2f}, and add a person's points for each detail. "
        "For a number between two listed ones, go in proportion. A total of 0 is a chance of 50%, +1 is 73%, "
        f"and −1 is 27%. The decision is a yes from a chance of {percent(found.outcome.cutoff)}. These "
        f"points are on a scale of their own, and are not those of a gap.</p>"
        f"{found.model.picture(words)}"
    )


def _moved(result: Outcome, leaning: list[str], words: Words, name_people: bool) -> str:
    chances, interview = result.chances, result.interview
    moves = (chances.after - chances[result.start]).loc[lambda move: move.abs() >= 0.005]
    if moves.empty:
        return "<p>Nobody's chance moved by as much as a point.</p>"
    than = "under the original model" if result.scores is not None else "before the answers"
    summary = (
        f"<p>Of {len(chances):,} people who were kept out of the interview, {(moves < 0).sum():,} have a "
        f"lower chance than {than}, and {(moves > 0).sum():,} a higher one. The largest move is "
        f"{100 * moves.abs().max():.0f} points.</p>"
    )
    if not name_people:
        return summary
    named = moves[moves.index.isin(interview.parts.people.rows)].drop_duplicates()
    columns = [name for name in leaning if name in interview.X][:5]
    rows = [
        [
            f"{text(interview.name(row))}<br>"
            f"<small>{sections.facts(interview.X.iloc[[row]][columns], words)}</small>",
            bar(chances[result.start][row]),
            bar(chances.after[row]),
        ]
        for row in [*named[named < 0].nsmallest(N_MOVED).index, *named[named > 0].nlargest(N_MOVED).index]
    ]
    return summary + table(["Who fell and rose most", "Before", "Now"], rows)


def _answers(found: Findings, words: Words, name_people: bool) -> str:
    interview, rows = found.interview, []
    for i, answer in enumerate(interview.answers):
        part = "Question" if answer["check"] is None else "Check"
        note = "withdrawn" if answer["withdrawn"] else "not confirmed" if answer.get("doubted") else ""
        if i in interview.complaints:
            note = f"without it: {100 * found.answers.without[i]:.0f} {plain.mistake(found.outcome)}s in 100"
        said = f"<b>{answer['answer']}</b> {answer.get('remark', '')}<br><small>{note}</small>"
        pair = (
            sections.pair(interview, answer, words, 12)
            if name_people
            else sections.nameless_pair(interview, answer, words)
        )
        rows.append([f"{i + 1}. {part}", pair, said])
    return (
        "<p>A question may suppose chances that are nearer together than the model's own, and a check never "
        "does. Under a complaint stands what withdrawing it alone would leave."
        + ("</p>" if name_people else " A number that few people share is shown rounded.</p>")
        + table(["Number", "The pair, and how they differ", "Answer"], rows)
    )
