"""An interview's result for a reader outside the field, as HTML: what changed, what it cost, how sure we are.

`who` is the auditor, as the subject of a sentence, and already HTML.
"""

from math import ceil

import numpy as np
import pandas as pd

from .._utils.markup import Words, bar, column_name, count, percent, table
from ..evaluation.free_baselines import CAUTIOUS
from ..interview import Interview, Outcome
from ..interview.outcome import OWN
from ..interview.record import shown_gap

MOST_COLUMNS = 8
FEW_PAIRS = 100  # a check on fewer says little, whatever the answers
MEMORISED = (
    "The original model's accuracy is left out. It is far better on these people than models that never saw "
    "them, so it was probably fitted to them, or reads something that this table lacks."
)


def changed(outcome: Outcome, who: str, words: Words) -> str:
    interview = outcome.interview
    said = [answer["answer"] for answer in interview.answers if answer["check"] is None]
    withdrawn = sum(answer["withdrawn"] for answer in interview.answers)
    story = (
        f"Of {count(len(said), 'question')}, {who} answered {said.count('unfair') or 'none'} with “unfair”"
    )
    story += f", and later withdrew {withdrawn} of those." if withdrawn else "."
    doubted = [
        i for i, answer in enumerate(interview.answers) if answer.get("doubted") and not answer["withdrawn"]
    ]
    if unconfirmed := len(set(doubted) - set(interview.complaints)):
        story += f" A costly complaint counts only if it is repeated, and {unconfirmed} went unconfirmed."
    if interview.finished and len(said) < interview.n_questions:
        story += " Then no wide gap was left to ask about."
    headline, picture = _columns(outcome, words) if interview.record.scorecard else _gaps(outcome, who)
    besides = _besides_the_answers(outcome, words)
    if not interview.complaints:
        headline = (
            "The answers themselves changed nothing." if besides else "Nothing: the model is as it was."
        )
    return f"<p><b>{headline}</b> {story}</p>{besides}{picture}"


def _besides_the_answers(outcome: Outcome, words: Words) -> str:
    """A scorecard differs from the user's own model even before the first answer."""
    sentences = []
    if ignored := (outcome.interview.record.scorecard or {}).get("ignore"):
        sentences.append(f"The model was told to ignore {some(ignored, words)}.")
    if outcome.start == OWN:
        passed = outcome.chances[[OWN, "after"]] >= outcome.cutoff
        sentences.append(
            "It is a table of points, which copies the original model only roughly. In all, "
            f"<b>{(passed[OWN] != passed.after).sum():,} of {len(passed):,} decisions differ</b> from the "
            "original model's."
        )
    return f"<p>{' '.join(sentences)}</p>" if sentences else ""


def reach_in_points(reach: "pd.Series[float]") -> "pd.Series[int]":
    """It is a bound, so it is rounded up."""
    return (100 * reach - 1e-6).map(ceil)


def _columns(outcome: Outcome, words: Words) -> tuple[str, str]:
    before = reach_in_points(outcome.reach(()))
    now = reach_in_points(outcome.reach())[before.index]
    fell, slight = now < before - 1, now <= round(100 * outcome.interview.settings.tolerance)
    kinds = {
        "nothing": (now == 0) & (before > 0),
        "almost nothing": fell & slight & (now > 0),
        "less": fell & ~slight,
        "more": now > before + 1,
    }
    news = [
        f"{some(list(before.index[which]), words)} now count{'s' * int(which.sum() == 1)} for {how_much}."
        for how_much, which in kinds.items()
        if which.any()
    ]
    shown = (before - now).abs().sort_values(ascending=False, kind="stable").index[:MOST_COLUMNS]
    headline = " ".join(line[0].upper() + line[1:] for line in news) or "Very little."
    reason = "<p><small>When some details count for less, the model leans harder on others.</small></p>"
    picture = _before_and_now(
        "If two people differ in one detail only, how far apart can their chances be?",
        {column_name(name, words): (before[name], now[name]) for name in shown},
    )
    return headline, picture + (reason if kinds["more"].any() else "")


def some(columns: list[str], words: Words) -> str:
    names = [column_name(name, words) for name in columns]
    *first, last = names if len(names) <= 6 else [*names[:4], f"{len(names) - 4} other details"]
    return f"{', '.join(first)} and {last}" if first else last


def _gaps(outcome: Outcome, who: str) -> tuple[str, str]:
    interview, chances = outcome.interview, np.sort(outcome.chances[["before", "after"]], axis=0)
    n = len(chances)
    before, now = np.round(100 * (2 * np.arange(n) - n + 1) @ chances / (n * (n - 1) / 2)).astype(int)
    rows = {"any two people": (before, now)}
    if limits := interview.record.limits:
        pairs = interview.parts.people.pairs(limit.pair for limit in limits.values())
        left = np.ptp(interview.parts.family.chances(interview.weights, pairs), axis=1).mean()
        seen = np.mean([shown_gap(interview.answers[position]) for position in limits])
        rows = {f"the pairs that {who} called unfair": (round(100 * seen), round(100 * left))} | rows
    headline = "The model now treats people more alike." if now < before else "Only a few people's chances."
    return headline, _before_and_now("How far apart are two people's chances, on average?", rows)


def _before_and_now(caption: str, rows: dict[str, tuple[int, int]]) -> str:
    lines = "".join(
        f'<tr><th scope="row">{name}</th><td aria-hidden="true"><i style="width:{before}%"></i>'
        f'<i style="width:{now}%"></i></td><td>{before}</td><td><b>{now}</b></td></tr>'
        for name, (before, now) in rows.items()
    )
    return (
        f'<table class="fl-change"><caption>{caption} In points: 50% and 70% are 20 points '
        'apart.</caption><tr><td></td><td aria-hidden="true"></td><th scope="col">before</th>'
        f'<th scope="col">now</th></tr>{lines}</table>'
    )


def mistake(outcome: Outcome) -> str:
    return "changed decision" if outcome.labels is None else "wrong decision"


def more_or_fewer(change: int, thing: str) -> str:
    if not change:
        return f"no change in the number of {thing}s"
    return f"{count(abs(change), ('more ' if change > 0 else 'fewer ') + thing)} in 100"


def cost(outcome: Outcome) -> str:
    """Every figure is a whole number of people in 100, so that the words agree with the bars."""
    thing, start = mistake(outcome), "before" if outcome.memorised else outcome.start
    each = [outcome.mistakes(outcome.chances[policy]) for policy in (start, "after", CAUTIOUS)]
    before, now, safe = (round(100 * mistakes.mean()) for mistakes in each)
    luck = ceil(200 * np.std(each[1] - each[0]) / len(each[0]) ** 0.5)
    doubt = "" if now == before else f" That could be off by {luck} either way."
    if 0 < abs(now - before) <= luck:
        doubt = " A change that small may be luck."
    rival = f"would make {safe}." if now < safe else f"would make {safe}, so the model is no more accurate."
    comparison = f"the model made {before} in 100 before, and makes {now} now."
    if start == OWN:
        comparison = f"the original model made {before} in 100, and this one makes {now}."
    first = "The original model" if start == OWN else "Before the answers"
    rows = {first: before, "Now": now, "Nearly the same chance for all": safe}
    wrong = "is a yes where the records say no, or the reverse"
    if outcome.labels is None:
        wrong = "differs from the original model's"
    rule = "A chance of 70% counted as a yes 7 times in 10."
    if outcome.interview.record.scorecard:
        rule = (
            f"A chance of {percent(outcome.cutoff)} or more counted as a yes, so people just above and just "
            "below that get different decisions."
        )
    return (
        f"<p><b>{more_or_fewer(now - before, thing).capitalize()}:</b> {comparison}{doubt} Giving everybody "
        f"nearly the same chance {rival}</p>"
        + table(["", f"{thing.capitalize()}s"], [[name, bar(n / 100)] for name, n in rows.items()])
        + f"<p><small>A {thing} {wrong}. {tested_on(outcome, len(each[0]))} {rule}</small></p>"
    )


def tested_on(outcome: Outcome, n_people: int) -> str:
    """Nobody can tell us which people the user's own model has seen."""
    if outcome.scores is None:
        return f"We tested the model on {n_people:,} people who were new to it."
    unknown = MEMORISED if outcome.memorised else "We cannot know whether the original model had seen them."
    return f"We tested on {n_people:,} people whom the interview did not learn from. {unknown}"


def sure(interview: Interview, who: str) -> str:
    if not (found := interview.model.certificate):
        return "<p><b>We cannot say yet</b>, because the check is not finished.</p>"
    why = "a check needs pairs that have not been shown before, and earlier checks took"
    if not found.pairs:
        cause = f"{why} them all" if found.number else "the table is too small"
        return f"<p><b>We cannot say.</b> This model is unchecked: {cause}.</p>"
    pairs, caveat = "pairs of twins, who differ in one detail", ""
    if not interview.record.scorecard:
        pairs = "pairs of people, picked at random"
        caveat = " Random people are seldom alike, so people who are alike may still be treated unfairly."
    wide = f"{found.wide:,} had a wider gap" if found.wide else "None had a wider gap"
    evidence = (
        f"We checked the finished model on {count(found.pairs, 'such pair')}. A gap of up to "
        f"{100 * found.tolerance:.0f} points counts as fair without asking. {wide}."
    )
    if found.asked:
        fair = found.asked - found.objections
        evidence += f" In the check, {who} saw {found.asked} of those, and called {fair or 'none'} fair."
    evidence += " The figure leaves room for unfair pairs that the check missed."
    if found.number:
        evidence += " It leaves more because the model was changed after an earlier check."
    cause = f"{why} the rest" if found.number else "the table is small"
    few = f" Only {count(found.pairs, 'pair')} could be checked, which makes that figure high: {cause}."
    return (
        f"<p class='fl-certificate'>Out of 100 new {pairs}, {who} would call <b>at most "
        f"{ceil(100 * found.beta() - 1e-9)}</b> unfair. We are 95% sure of that."
        f"{few if found.pairs < FEW_PAIRS else ''}</p><p><small>{evidence}{caveat}</small></p>"
    )
