"""What a reviewer asks of a model, as HTML for a reader outside the field: twins, accuracy and groups."""

import pandas as pd

from .._utils.markup import Words, bar, column_name, count, percent, table, text
from ..interview.outcome import OWN
from ..tables.anonymous import LEAST_SHARING
from . import plain, sections
from .findings import BLIND, Findings

MOST_GROUPS, MOST_TWINS, MOST_FORBIDDEN = 20, 30, 8
STAGES = {OWN: "Original model", "before": "Before the answers", "after": "Now"}
TWINS = {"mean gap": "Average gap", "largest gap": "Largest gap", "flips": "Decisions that change"}


def verdict_on_twins(found: Findings, words: Words) -> str:
    if (twins := found.twins) is None:
        return (
            f"<p class='fl-warning'><b>Twins could not be measured</b>, because {found.why_no_twins}. So "
            "this report cannot say whether one detail alone, such as sex or age, changes a decision. A "
            "repair can make that worse, even where the original model never read that detail.</p>"
        )
    forbidden = [name for name in found.forbidden if name in twins.index]
    groups = [name for name in forbidden if name in found.groups]
    was = "In this model before the answers" if found.own_model is None else "Under the original model"
    flips = [
        f"<li>Changing only <b>{column_name(name, words)}</b> changes {100 * twins['flips after'][name]:.1f} "
        f"decisions in 100. {was}, it changed {100 * twins['flips before'][name]:.1f}.</li>"
        for name in dict.fromkeys(
            [*groups, *forbidden[:MOST_FORBIDDEN], *twins["flips after"].nlargest(2).index]
        )
    ]
    if unread := [name for name in found.groups.columns if name not in found.interview.X]:
        flips.append(
            f"<li>The model does not read <b>{plain.some(unread, words)}</b>, so that alone changes "
            "nothing. Other details may stand in for it: see the groups below.</li>"
        )
    warning = ""
    if worse := list(twins.index[twins.worse]):
        warning = (
            f"<p class='fl-warning'><b>Twins got worse in {plain.some(worse, words)}.</b> Such a difference "
            "alone now moves chances further, or changes more decisions, than it did. That may be right for "
            "a detail that should matter. The table of twins has the figures.</p>"
        )
    return f"<ul>{''.join(flips)}</ul>{warning}"


def twins(found: Findings, words: Words) -> str:
    if found.twins is None:
        return (
            "<p>They could not be measured. To measure them, repair the fitted model itself and not its "
            "scores, or make a scorecard from the scores.</p>"
        )
    twins, before = found.twins, "the original model"
    if found.own_model is None:
        before = "the new model before any answer"
        if OWN in found.chances:
            before += ". The original model's twins could not be measured, because only its scores were given"
    shown = twins[twins.worse | twins.index.isin([*found.forbidden, *twins.index[:MOST_TWINS]])]
    rows = [
        [
            column_name(name, words) + (" <b class='fl-worse'>worse</b>" if row.worse else ""),
            *(f"{100 * row[f'{m} before']:.1f} → <b>{100 * row[f'{m} after']:.1f}</b>" for m in TWINS),
        ]
        for name, row in shown.iterrows()
    ]
    return (
        "<p>A <i>twin</i> is a real person with one detail changed to somebody else's. For each detail we "
        "made up to 2,000 twins, and compared their chances with the real people's. Gaps are in points: 50% "
        "and 70% are 20 points apart. "
        f"Decisions are counted in 100, {_rule(found)}. A detail that "
        "should matter will have gaps, and one that should not will ideally have none.</p>"
        f"<p>Each cell reads before → <b>now</b>. Before is {before}.</p>"
        f"{table(['The one detail', *TWINS.values()], rows)}{_not_shown(len(twins) - len(shown), 'detail')}"
    )


def _rule(found: Findings) -> str:
    if found.model.cutoff is not None:
        return f"with a yes from {percent(found.model.cutoff)}"
    own = "" if found.own_model is None else ", and the original model decides by its own rule"
    return f"and this model draws them by lottery, with one ticket for both twins{own}"


def accuracy(found: Findings, words: Words) -> str:
    names = sections.POLICIES | {
        BLIND: f"A plain logistic regression without {plain.some(found.forbidden or [''], words)}",
    }
    if found.interview.repairing:
        names["before"] = names[OWN]
    labelled = len(found.outcome.mistakes(found.chances.after))
    sentences = [plain.tested_on(found.outcome, len(found.chances))]
    if labelled < len(found.chances):
        sentences.append(f"Of these, {labelled:,} have a known outcome.")
    if found.interview.labels is None:
        sentences.append("Too few of their outcomes are known, so accuracy could not be measured.")
    elif found.outcome.labels is None:
        sentences.append("A repair keeps part of those scores, so no accuracy is given for it either.")
    return f"<p>{' '.join(sentences)}</p>{sections.policies(found.accuracy, names, found.outcome)}"


def whole_table(found: Findings) -> str:
    means, everybody = found.everybody.mean(), len(found.everybody) == len(found.interview.X)
    return (
        f"Over {'all' if everybody else 'a sample of'} {len(found.everybody):,} rows, the average chance of "
        f"a yes was {means.iloc[0]:.1%}{' under the original model' if OWN in means else ''}, and is now "
        f"{means['after']:.1%}."
    )


def groups(found: Findings, words: Words) -> str:
    chances = found.chances[[found.outcome.start, "after"]]
    parts, left_out = [found.rates(chances, ["Everybody"] * len(chances))], 0
    for name, members in found.groups.iloc[chances.index].items():
        rates = found.rates(chances, members)
        shown = rates[rates["count"] >= LEAST_SHARING][:MOST_GROUPS]  # a smaller group might name somebody
        parts.append(shown.rename(text).add_prefix(f"{column_name(name, words)}: ", axis=0))
        left_out += len(rates) - len(shown)
    rows = [
        [
            str(name),
            f"{row['count']:,.0f}",
            *(_rate(row, stage, found.model.cutoff) for stage in chances.columns),
        ]
        for name, row in pd.concat(parts).iterrows()
    ]
    heads = [
        STAGES[OWN if stage == "before" and found.interview.repairing else stage] for stage in chances.columns
    ]
    share = "By lottery, that is also the share who get one."
    if found.model.cutoff is not None:
        share = f"Under it stands the share who get a yes, at the cut-off of {percent(found.model.cutoff)}."
    return (
        "<p>Treating twins alike does not make groups fare alike. These are the people who were kept out of "
        f"the interview. The bar is a group's average chance of a yes. {share} A small group's figures are "
        "largely luck.</p>"
        f"{table(['Group', 'People', *heads], rows)}{_not_shown(left_out, 'smaller group')}"
    )


def _rate(row: "pd.Series[float]", stage: str, cutoff: float | None) -> str:
    passed = f"<small>{row[f'{stage} at a cut-off']:.1%} at the cut-off</small>"
    return bar(row[stage], digits=1) + ("" if cutoff is None else passed)


def _not_shown(n: int, thing: str) -> str:
    return f"<p><small>Not shown: {count(n, thing)}.</small></p>" if n else ""
