"""The files with which a screen ends: the report to keep, and the record to hand in."""

from base64 import b64encode
from typing import NamedTuple

from .._utils.storage import dump_record
from .._utils.wording import Words
from ..interview import Interview, Outcome
from ..report.findings import Findings
from ..report.page import report_page
from ..report.summary import Summary
from ..sitting import Sitting

REPORT = "Download the report to keep"
RECORD = "Download the record to hand in"


class Download(NamedTuple):
    name: str
    media_type: str
    content: bytes

    @property
    def address(self) -> str:
        """A link that holds the whole file, so that no server has to offer it."""
        return f"data:{self.media_type};base64,{b64encode(self.content).decode()}"


def report_of(outcome: Outcome, chance_of: str, words: Words) -> Download:
    """Make the report, with the groups of the columns that were silenced. It names not even the auditor."""
    summary = Summary(outcome)
    limited = set(summary.groups_still_read) - set(outcome.interview.groups)  # a rival may read those too
    findings = Findings(outcome, {name: each for name, each in summary.groups.items() if name not in limited})
    page = report_page(findings, chance_of, words, name_auditor=False)
    return Download("fairness-report.html", "text/html", page)


def record_of(run: Interview | Sitting) -> Download:
    """Make the file that is saved after every answer, or that would be if there were a folder."""
    record = run.record
    name = run.path.name if run.path else f"{record.series}.json"
    return Download(name, "application/json", dump_record(record.kind, record.format, vars(record)))
