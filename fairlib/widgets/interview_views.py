"""The interview screen's pieces of HTML."""

from .._utils.markup import bar, column_name, text
from ..interview import Interview, Outcome, Question
from ..report import sections
from ..report.sections import Words

MOST_LINES = 12  # more are folded away


def column_order(interview: Interview) -> list[str]:
    """The table's own order or, if its columns will not all fit, those that the model leans on first."""
    columns = list(interview.X.columns)
    return (
        columns
        if len(columns) <= MOST_LINES
        else [c for c in interview.model.leans_on().index if c in columns]
    )


def question(interview: Interview, asked: Question, order: list[str], outcome: str, words: Words) -> str:
    done, total = interview.progress
    part, after = ("Check", "The model is frozen.") if asked.checking else ("Question", "Then a short check.")
    lead = "<b>Suppose</b> that the model gave" if asked.supposed else "The model gives"
    names = list(map(text, interview.parts.people.names(asked.pair)))
    facts = {name: [text(value) for value in values] for name, values in asked.people.items()}
    lines = [_line(column_name(name, words), *facts[name]) for name in order]
    heads = "".join(
        f'<th scope="col">{name}{bar(p)}</th>' for name, p in zip(names, asked.probabilities, strict=True)
    )
    more = (
        f"<details><summary>{len(lines) - MOST_LINES} more columns</summary>"
        f"<table>{''.join(lines[MOST_LINES:])}</table></details>"
    )
    differing = [
        f"{column_name(name, words)}: {' against '.join(facts[name])}"
        for name in order[:MOST_LINES]
        if len(set(facts[name])) > 1
    ]
    spoken = (
        f"{part} {done + 1} of {total}. {lead} {names[0]} {asked.probabilities[0]:.0%} and {names[1]} "
        f"{asked.probabilities[1]:.0%}. They differ in {'; '.join(differing) or 'nothing'}. Is that fair?"
    )
    ask = "Would that be" if asked.supposed else "Is that"
    return f"""<header><h3>{part} {done + 1} of {total}</h3>
<progress aria-label="Progress" value="{done}" max="{total}"></progress><small>{after}</small></header>
<p class="fl-ask">{lead} these two people these chances of {text(outcome)}. <b>{ask} fair?</b></p>
<div class="fl-pair" tabindex="0" role="group" aria-label="The two people">
<table><tr><td><small>≠ marks a difference</small></td>{heads}</tr>{"".join(lines[:MOST_LINES])}</table>
{more if len(lines) > MOST_LINES else ""}</div><p class="fl-speak" hidden>{spoken}</p>"""


def _line(name: str, first: str, second: str) -> str:
    style, mark = (
        ("", "")
        if first == second
        else (' class="fl-differs"', '<span role="img" aria-label="differs:">≠</span> ')
    )
    return f'<tr{style}><th scope="row">{mark}{name}</th><td>{first}</td><td>{second}</td></tr>'


def what_changed(interview: Interview) -> str:
    answers = interview.answers
    said = answers[-1]["answer"].capitalize()
    if answers[-1]["check"] is not None:
        return f"{said}: counted {'for' if said == 'Fair' else 'against'} the model, which stays as it is."
    if said != "Unfair":
        return f"{said}: the model stays as it is."
    if (position := answers[-1].get("repeats", len(answers) - 1)) not in interview.complaints:
        return "Unfair. Mending that would change the model a lot, so you will be asked about it once more."
    before, after, cost = Outcome(interview).effect(position)
    return (
        f"Unfair: the model's own chances for them went from {before[0]:.0%} and {before[1]:.0%} to "
        f"{after[0]:.0%} and {after[1]:.0%}. It cost {sections.cost(interview, max(cost, 0))}."
    )


def ending(outcome: Outcome, words: Words, has_costs: bool) -> str:
    interview = outcome.interview
    early = sum(answer["check"] is None for answer in interview.answers) < interview.n_questions
    parts = [
        "<h3>What your answers did</h3>",
        "<p class='fl-speak' hidden>The interview is over. The result follows.</p>",
        "<p>The questions ended early: no wide gap was left to ask about.</p>" if early else "",
        sections.certificate(interview, "the simulated auditor" if interview.simulated else "you", words),
        sections.comparison(outcome),
        sections.worth(outcome),
        f"<h4>What you seem to care about: a guess</h4>{sections.guess(outcome, words)}",
    ]
    if has_costs:
        parts.append("<h4>Your costliest complaints</h4>")
        parts.append("<p><small>Withdraw one, and the model gets a new check.</small></p>")
    return "".join(parts)
