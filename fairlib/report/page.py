"""One self-contained page about an interview, to hand to a colleague."""

from pathlib import Path

import pandas as pd

from .._utils.arrays import Table, Values
from .._utils.storage import write_atomically
from .._utils.wording import Words, plain_facts, plain_name
from ..interview import Interview, Outcome
from ..interview.record import Pair
from ..models.comparison import AFTER
from ..pages import asset, render
from ..tables.anonymous import LEAST_SHARING
from ..tables.outcomes import YES_OUTCOME
from ..version import VERSION
from .findings import Findings
from .pairs import nameless_pair, shown_pair
from .summary import Summary

N_MOVED = 3  # in each direction
MOST_GROUPS = 20


def write_report(
    interview: Interview,
    path: str | Path,
    *,
    groups: Table | Values | str | None = None,
    outcome: str = "a yes",
    words: Words | None = None,
    name_people: bool = False,
) -> None:
    """Write what an interview asked, changed and certifies, as one HTML file that needs no other.

    Parameters
    ----------
    groups
        Columns with a row for each of X, or the names of some of its own. Their rates are reported.
    outcome
        What completes "that person's chance of …".
    words
        Plainer names for columns, and for values under keys such as "housing=free".
    name_people
        True shows the names and rows of those who were asked about, and of those whose chances moved most.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> X = data.X[["months", "amount", "age"]]
    >>> interview = fl.Interview.scorecard(X, data.y, folder=None, n_questions=3)
    >>> _ = interview.simulate(fl.SimulatedAuditor(fl.RankDistance(X, ["months"])))
    >>> fl.write_report(interview, "report.html", groups=data.groups, outcome="a loan")
    """
    if not isinstance(interview, Interview):
        raise TypeError(f"A report is about an interview, and this is a {type(interview).__name__}.")
    outcome = interview.record.classes.outcome if outcome == YES_OUTCOME else outcome
    findings = Findings(Outcome(interview), groups)
    write_atomically(Path(path).expanduser(), report_page(findings, outcome, words or {}, name_people))


def report_page(
    found: Findings, outcome: str, words: Words, name_people: bool = False, *, name_auditor: bool = True
) -> bytes:
    """Return the content of the page's file."""
    interview = found.interview
    with_units = dict(words)  # for the parts that show values
    for name, unit in found.model.schema.units.items():
        with_units[name] = f"{plain_name(name, words)} ({'1 is 100%' if unit == '%' else unit})"
    show = shown_pair if name_people else nameless_pair
    moves = found.chances[AFTER] - found.chances[found.outcome.start]
    moves = moves[moves.abs() >= 0.005]
    groups, n_smaller_groups = _group_rates(found, words)
    return render(
        "report/page.html",
        **Summary(found.outcome, found.groups).context,
        found=found,
        chance_of=outcome,
        words=words,
        with_units=with_units,
        name_people=name_people,
        auditor=interview.auditor if name_auditor and interview.auditor != "me" else "the auditor",
        pairs=[
            show(interview.people, Pair.of(said), said["probabilities"], with_units)
            for said in interview.answers
        ],
        groups=groups,
        n_smaller_groups=n_smaller_groups,
        moves=moves,
        moved_most=_moved_most(found, moves, words) if name_people else {},
        style=asset("fairlib.report", "figures.css") + asset("fairlib.report", "page.css"),
        version=VERSION,
    ).encode()


def _group_rates(found: Findings, words: Words) -> tuple[pd.DataFrame, int]:
    """Return the rates of everybody and of the larger groups, and the number of groups that are left out."""
    chances = found.chances[[found.outcome.start, AFTER]]
    tables = [found.rates(chances, ["Everybody"] * len(chances))]
    left_out = 0
    for name, members in found.groups.iloc[chances.index].items():
        rates = found.rates(chances, members)
        shown = rates[rates["count"] >= LEAST_SHARING][:MOST_GROUPS]  # a smaller group might name somebody
        tables.append(shown.add_prefix(f"{plain_name(name, words)}: ", axis=0))
        left_out += len(rates) - len(shown)
    return pd.concat(tables), left_out


def _moved_most(found: Findings, moves: pd.Series, words: Words) -> dict[int, dict[str, str]]:
    """Find the rows whose chances fell and rose most, and their values in the columns that count most."""
    X = found.interview.X
    moves = moves[moves.index.isin(found.interview.people.rows)].drop_duplicates()
    rows = [*moves[moves < 0].nsmallest(N_MOVED).index, *moves[moves > 0].nlargest(N_MOVED).index]
    columns = [name for name in found.columns.index if name in X][:5]
    return dict(zip(rows, plain_facts(X.iloc[rows][columns], words), strict=True))
