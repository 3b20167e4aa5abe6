"""The interview screen's pieces of HTML."""

import pandas as pd

from .._utils.arrays import Bools
from .._utils.markup import Words, bar, column_name, count, in_words, plain_name, text
from ..interview import Interview, Outcome, Question
from ..interview.people import MADE_UP
from ..interview.record import Pair
from ..report import plain, sections

MOST_LINES = 12  # more are folded away


def column_order(interview: Interview) -> list[str]:
    """The table's own order or, if its columns will not all fit, those that the model leans on first."""
    columns = list(interview.X.columns)
    return (
        columns
        if len(columns) <= MOST_LINES
        else [c for c in interview.model.leans_on().index if c in columns]
    )


def rules(interview: Interview, outcome: str) -> str:
    teaching, checking = interview.n_questions, interview.n_checks
    allowed = round(100 * interview.settings.tolerance)
    low = max(70 - allowed, 0)
    twins = " Most often one is real, and the other a <b>made-up twin</b> who differs in one detail."
    items = [
        f"A computer model gives each person a chance of {text(outcome)}. You see two people at a time, and "
        f"say whether the gap between their chances is fair.{twins if interview.record.scorecard else ''}",
        f"There are <b>up to {count(teaching + checking, 'question')}</b>. The first {teaching} teach the "
        f"model: “Unfair” is a complaint, and makes it narrow the gap. The last {checking} check how fair "
        "the finished model is.",
        f"A gap of up to <b>{allowed} points</b>, such as {low}% against {low + allowed}%, always counts as "
        "fair. You are asked only about wider ones.",
        "Some questions begin with “Suppose”. They show a smaller gap than the model really gives, to find "
        "where you draw the line.",
        "“Can't say” skips a question. In the check it counts as “Unfair”, so that doubt never flatters the "
        "model.",
    ]
    return f"<h3>Before you start</h3><ul class='fl-speak'>{''.join(f'<li>{i} </li>' for i in items)}</ul>"


def question(interview: Interview, asked: Question, order: list[str], outcome: str, words: Words) -> str:
    done, total = interview.progress
    title = f"{'Check' if asked.checking else 'Question'} {done + 1} of {total}"
    after = "The model no longer changes." if asked.checking else f"Then up to {interview.n_checks} to check."
    lead = "<b>Suppose</b> that the model gave" if asked.supposed else "The model gives"
    ask = f"<b>{'Would that be' if asked.supposed else 'Is that'} fair?</b>"
    names = list(map(text, interview.parts.people.names(asked.pair)))
    people = in_words(asked.people[order], words).map(text)
    people.columns = pd.Index([column_name(name, words) for name in order])
    heads = [f"{name}{bar(p)}" for name, p in zip(names, asked.probabilities, strict=True)]
    differs = (people.iloc[0] != people.iloc[1]).to_numpy()
    differing = [f"{name}: {' against '.join(values)}" for name, values in people.loc[:, differs].items()]
    spoken = (
        f"{title}. {lead} {names[0]} {asked.probabilities[0]:.0%} and {names[1]} "
        f"{asked.probabilities[1]:.0%}. They differ in {'; '.join(differing[:MOST_LINES]) or 'nothing'}."
    )
    if asked.pair.changed:
        real_first = slice(None, None, -1 if asked.pair.base == asked.pair.lower else 1)
        pair = _twins(people[real_first], heads[real_first], differs)
    else:
        pair = _two_people(people, heads)
    return f"""<header><h3>{title}</h3>
<progress aria-label="Progress" value="{done}" max="{total}"></progress><small>{after}</small></header>
<p class="fl-ask">{lead} these two people these chances of {text(outcome)}. {ask}</p>
<div class="fl-pair" tabindex="0" role="group" aria-label="The two people">{pair}</div>
<p class="fl-speak" hidden>{spoken} {ask}</p>"""


def _twins(people: pd.DataFrame, heads: list[str], differs: Bools) -> str:
    def facts(person: "pd.Series[str]") -> list[str]:
        return [f"<div><small>{name}</small> {value}</div>" for name, value in person.items()]

    same = facts(people.iloc[0][~differs])
    cards = "".join(
        f"<section class='{'fl-made-up' * head.startswith(MADE_UP)}'><h4>{head}</h4>"
        f"<div class='fl-differs'>{''.join(facts(person[differs]))}</div></section>"
        for head, (_, person) in zip(heads, people.iterrows(), strict=True)
    )
    tied = " (one of these seldom changes without the other)" if differs.sum() > 1 else ""
    return (
        f"<div class='fl-twins'>{cards}</div><p>They differ in that alone{tied}. In all else they are the "
        f"same:</p><div class='fl-same'>{''.join(same[:MOST_LINES])}</div>"
        + _folded(same[MOST_LINES:], "<div class='fl-same'>", "</div>")
    )


def _two_people(people: pd.DataFrame, heads: list[str]) -> str:
    lines = [_line(str(name), *values) for name, values in people.items()]
    top = "".join(f'<th scope="col">{head}</th>' for head in heads)
    return (
        f"<table><tr><td><small>≠ marks a difference</small></td>{top}</tr>{''.join(lines[:MOST_LINES])}"
        f"</table>{_folded(lines[MOST_LINES:], '<table>', '</table>')}"
    )


def _folded(lines: list[str], start: str, end: str) -> str:
    summary = f"<summary>{count(len(lines), 'more column')}</summary>"
    return f"<details>{summary}{start}{''.join(lines)}{end}</details>" if lines else ""


def _line(name: str, first: str, second: str) -> str:
    style, mark = (
        ("", "")
        if first == second
        else (' class="fl-differs"', '<span role="img" aria-label="differs:">≠</span> ')
    )
    return f'<tr{style}><th scope="row">{mark}{name}</th><td>{first}</td><td>{second}</td></tr>'


def what_changed(interview: Interview, earlier: "pd.Series[float] | None", words: Words) -> str:
    """Plain text about the last answer. `earlier` is what a scorecard's columns could do before it."""
    answers = interview.answers
    last = answers[-1]
    said = f"Previous answer: {last['answer']}."
    if last["check"] is not None:
        return f"{said} It counts {'for' if last['answer'] == 'fair' else 'against'} the model."
    if last["answer"] != "unfair":
        return f"{said} The model stays as it is."
    if (position := last.get("repeats", len(answers) - 1)) not in interview.complaints:
        return f"{said} Fixing that would change the model a lot, so we will ask again before we do."
    if earlier is not None:
        before, now = map(plain.reach_in_points, (earlier, interview.model.reach()))
        if (cut := before - now).max() > 0:
            name = str(cut.idxmax())
            left = f"is worth {now[name]} at most" if now[name] else "counts for nothing"
            return (
                f"{said} A difference in {plain_name(name, words)} could put two people {before[name]} "
                f"points apart. Now it {left}."
            )
    high, low = (round(100 * chance) for chance in last["probabilities"])
    allowed = min(round(100 * interview.complaints[position][2]), high - low)
    return f"{said} You saw those two {high - low} points apart. The model now keeps them within {allowed}."


def previous_twins(interview: Interview, words: Words) -> str:
    last = interview.answers[-1]
    people = in_words(interview.parts.people.shown(Pair.of(last))[last["changed"]], words).map(text)
    first, second = (
        f"{', '.join(facts)} got {chance:.0%}"
        for facts, chance in zip(people.to_numpy(), last["probabilities"], strict=True)
    )
    names = ", ".join(column_name(name, words) for name in people)
    pair = f"{names}: {first}, and {second}"
    return f"<span class='fl-speak'>If you wish, say more about that previous pair ({pair}).</span>"


def ending(outcome: Outcome, chance_of: str, words: Words) -> str:
    interview = outcome.interview
    who = "the simulated auditor" if interview.simulated else "you"
    points = interview.model.picture(words) if interview.record.scorecard else ""
    return f"""<h3>Finished</h3><p class='fl-speak' hidden>The result follows.</p>
<p>The model gives each person a chance of {text(chance_of)}.</p><div class="fl-columns">
<section><h4>1. What did your answers change?</h4>{plain.changed(outcome, who, words)}</section>
<section><h4>2. What did that cost?</h4>{plain.cost(outcome)}</section></div>
<h4>3. How sure can we be that it is fair now?</h4>{plain.sure(interview, who)}
<details><summary>Technical detail, for readers of the course</summary>{sections.comparison(outcome)}
<h4>What you seem to care about: a guess</h4>{sections.guess(outcome, words)}
{points and f"<h4>The scorecard</h4>{points}"}</details>"""


def before_changing(interview: Interview) -> str:
    """What a new check will have to make do with."""
    total = len(interview.parts.candidates.to_check())
    left = total - max((check["end"] for check in interview.record.checks), default=0)
    check = f"It has up to {interview.n_checks} questions, about pairs that you have not seen."
    if not left:
        check = f"<b>All {total} pairs for checking are used up, so the new model would stay unchecked.</b>"
    elif left < min(total, plain.FEW_PAIRS):
        check += f" <b>Only {left} of {total} such pairs are left, so it will be able to promise less.</b>"
    return (
        "<p class='fl-speak'>You can withdraw one of your costliest complaints, or start again. Either "
        f"changes the model, which then needs a new check. {check}</p>"
    )


def complaints(outcome: Outcome, most: int, words: Words) -> dict[int, str]:
    """Those that bind the model hardest, by position in the answers."""
    interview, now = outcome.interview, round(100 * outcome.mistakes(outcome.chances.after).mean())
    lines = {}
    for position in outcome.costs().loc[lambda cost: cost > 0].index[:most]:
        without = round(100 * outcome.mistakes_without(position))
        thing = plain.mistake(outcome)
        effect = f"{count(without, thing)} in 100, and not {now}" if without != now else f"as many {thing}s"
        pair = sections.pair(interview, interview.answers[position], words)
        lines[position] = f"{pair}<br><small>Without this complaint, the model would make {effect}.</small>"
    return lines
