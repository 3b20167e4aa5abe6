"""What a job found, and the folder to which that is written."""

import json
import warnings
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._utils.arrays import Floats
from .._utils.classifiers import decided
from .._utils.storage import write_atomically
from .._utils.trust import trusting
from ..auditors import SimulatedAuditor
from ..evaluation import acceptance_audit, group_report, measure_beta
from ..interview import Interview, Outcome
from ..models.comparison import AFTER, BEFORE, OWN, Comparison
from ..report.findings import Findings
from ..report.page import report_page
from ..tables import results_folder, write_csv
from ..tables.roles import complete
from ..version import VERSION
from .audit import Job
from .figures import draw_complaints, draw_overview

FAIR = "fair policy"


class JobResults:
    """A job's model on the held-out rows, beside its rivals.

    Parameters
    ----------
    job
        A job that has had at least one answer.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> study = fl.tables.assign_roles(data.table, "repaid", similar_on=["savings", "months"])
    >>> job = fl.job.Job(study, method="batches", n_rounds=50)
    >>> fl.job.JobResults(job).policies.index[:2].tolist()
    ['fair policy', 'constant']
    """

    def __init__(self, job: Job) -> None:
        self.job = job
        self.study = job.study
        self.account = job.account()
        self.model = replace(self.account.model, outcome=job.study.outcome)
        self.test = self.account.test
        self.X = job.study.beside(job.study.rest)[self.model.schema.names]
        scores = None if job.study.scores is None else np.asarray(job.study.scores, float)
        held_out_scores = None if scores is None else scores[self.test]
        self._imitates = isinstance(job.run, Interview) and job.run.record.from_scores
        self.outcome = self.findings = None
        if isinstance(job.run, Interview):
            self.outcome = Outcome(job.run, self.test, held_out_scores if self._imitates else None)
            self.findings = Findings(self.outcome, self.study.groups, scores if self._imitates else None)
        if self.outcome and self._imitates:
            self._comparison: Comparison = self.outcome
        else:  # the model never saw the user's scores, but is still compared with them
            tolerance = self.account.settings.tolerance
            self._comparison = Comparison(
                self.model, self.X, job.y, self.account.train, self.test, tolerance, held_out_scores
            )

    @cached_property
    def chances(self) -> dict[str, Floats]:
        """The held-out people's chances under the "fair policy", its rivals, and the user's scores."""
        table = (self.findings or self._comparison).chances.rename(columns={AFTER: FAIR})
        chances = {str(name): each.to_numpy() for name, each in table.items() if name != BEFORE}
        if self._comparison.scores is not None:
            chances[OWN] = self._comparison.scores
        return chances

    @cached_property
    def policies(self) -> pd.DataFrame:
        """A row for each policy, with whichever of error, change of the scores and β can be measured.

        Every error is by the model's own rule: at a scorecard's cut-off, and otherwise by lottery.
        """
        chances = pd.DataFrame(self.chances)
        table = pd.DataFrame(index=chances.columns)
        if self._comparison.labels is not None:
            table["error"] = self._comparison.errors(chances)
        if self._imitates:
            table["mean_change"] = self._comparison.measures(chances)["mean change"]
        return table.join(chances.apply(self._betas).T) if self.job.distance else table

    def predictions(self, table: pd.DataFrame) -> pd.DataFrame:
        """Score a table.

        Parameters
        ----------
        table
            Rows with the study's columns.

        Returns
        -------
        DataFrame
            Each row's `id` (or its number, from 1), its `probability`, and the model's `decision`.
        """
        study = self.study
        named = bool(study.roles["id"])
        own = complete(study.column(table, "prediction")) if self.model.repair else None
        chances = self.model.chances(table, own)
        # A row that lacks its id still needs a draw of its own.
        draws_by = study.ids_in(table) if named else None
        decisions = self.model.predict(table, draws_by, own) == self.model.positive
        ids = study.column(table, "id") if named else study.ids_in(table)
        found = pd.DataFrame({"id": ids, "probability": chances, "decision": decisions.astype(int)})
        if self.account.method == "scorecard":
            found["decision_at_cutoff"] = found.decision
        return found

    def write(
        self,
        out_dir: str | Path,
        table: pd.DataFrame,
        to_score: pd.DataFrame | None = None,
        outcome: str | None = None,
        trust: bool = False,
    ) -> list[str]:
        """Write every file of results, or none.

        An unfinished audit never replaces a finished one's files, and goes to a folder beside them.

        Parameters
        ----------
        table
            The whole table that the study came from.
        to_score
            A second table to score.
        outcome
            What completes "that person's chance of …".
        trust
            True accepts input that would be refused as suspect, such as numbers on another scale.

        Returns
        -------
        list
            The files' names.
        """
        study = self.study
        account = self.account
        inside = ""
        if not self.job.finished and _holds_finished(Path(out_dir).expanduser()):
            inside = "unfinished/"
            warnings.warn(
                f"The audit is not finished, so the results in {out_dir} stay, and these go into {inside}.",
                stacklevel=2,
            )
        held_out = table.index.isin(self.X.index[self.test])
        with trusting():  # the table that the model was made from
            predictions = self.predictions(table)
        with trusting(trust):
            scored = None if to_score is None else self.predictions(to_score)
        outcome = outcome or study.outcome
        tables = {
            "rounds": account.history[["error", "complaint", "gap"]].reset_index(),
            "predictions": predictions.assign(held_out=held_out),
            "scored": scored,
            "groups": self.group_rates().reset_index(allow_duplicates=True)
            if study.groups.shape[1]
            else None,
        }
        with results_folder(Path(out_dir, inside), self._summary()) as draft:
            replace(self.model, outcome=outcome).save(draft / "model.json")
            if self.findings:
                tables |= self._behind_the_report(self.findings)
                write_atomically(draft / "report.html", report_page(self.findings, outcome, {}))
            for name, content in tables.items():
                if content is not None:
                    write_csv(content, draft / f"{name}.csv")
            draw_overview(self.policies, len(self.test), self.model.cutoff, draft)
            draw_complaints(account.history.complaint, account.source, draft)
            return [
                inside + name for name in [*sorted(path.name for path in draft.iterdir()), "summary.json"]
            ]

    def group_rates(self) -> pd.DataFrame:
        """Work out how each group fares before and after, by the model's own rule of decision.

        Before is the user's own scores, if there are any. Everybody counts, but errors only where there is a
        label.

        Returns
        -------
        DataFrame
            A `group_report` for each of the two.
        """
        labels = self._comparison.labels
        unaided = self.outcome.chances[BEFORE].to_numpy() if self.outcome else self.chances["unconstrained"]
        before = self._rates(self.chances.get(OWN, unaided), None if self._comparison.memorised else labels)
        after = self._rates(self.chances[FAIR], labels)
        return pd.concat({BEFORE: before, AFTER: after}, names=["when"])

    def _rates(self, chances: Floats, labels: Floats | None) -> pd.DataFrame:
        groups = self.study.groups.iloc[self.test]
        decisions = decided(chances, self.model.cutoff)
        rates = group_report(np.ones(len(decisions)), decisions, groups, kind="probabilities")
        rates = rates[["count", "selection_rate"]]
        if labels is None:
            return rates
        known = ~np.isnan(labels)
        errors = group_report(labels[known], decisions[known], groups[known], kind="probabilities")
        return pd.concat([rates, errors.drop(columns=rates.columns).reindex(rates.index)], axis=1)

    def _behind_the_report(self, found: Findings) -> dict[str, pd.DataFrame | None]:
        people = pd.DataFrame({"id": np.asarray(self.study.ids), "label": self.job.y})
        people["held_out"] = people.index.isin(self.test)
        rivals = found.chances.drop(columns=found.everybody.columns)
        return {
            "chances": people.join([found.everybody, rivals, found.groups.add_prefix("group: ")]),
            "accuracy": found.accuracy.rename_axis("policy").reset_index(),
            "twins": None if found.twins is None else found.twins.reset_index(),
            "columns": found.columns.reset_index(),
            "answers": found.answers,
            "points": self.model.points() if self.account.method == "scorecard" else None,
        }

    def _betas(self, chances: pd.Series) -> pd.Series:
        assert self.job.distance
        given = chances.to_numpy()
        distance = self.job.distance
        alike = self.study.similar.iloc[self.test]
        certificate = acceptance_audit(given, alike, SimulatedAuditor(distance), **self._options)
        measured = measure_beta(given, alike, distance, certificate.tolerance)
        return pd.Series({"beta": measured.value, "certified_beta": certificate.beta()})

    @property
    def _options(self) -> dict[str, Any]:
        game = {name: getattr(self.account.settings, name) for name in ("alpha", "epsilon", "batch_size")}
        return game | {"seed": self.model.seed}

    def _summary(self) -> dict[str, Any]:
        account = self.account
        errors = self.policies.get("error", pd.Series())
        how: dict[str, object] = {
            "n_rounds": len(account.history),
            "learner": account.learner,
            "method": account.method,
        }
        if self.outcome and (card := self.outcome.interview.record.scorecard):
            how |= {"ignore": card["ignore"], "monotone": card["monotone"]}
        return {
            "version": VERSION,
            "rows": len(self.X),
            "unlabelled_rows": self.study.unlabelled,
            "auditor": account.source,
            "finished": self.job.finished,
            "complaints": int(account.history.complaint.sum()),
            "cutoff": self.model.cutoff,
            "error": errors.get(FAIR),
            "constant_error": errors.get("constant"),
            "policies": self.policies.replace(np.nan, None).to_dict("index"),
            "certificate": str(self.model.evidence),
            "settings": {**self._options, **how, **self.study.roles, "features": list(self.X)},
        }


def _holds_finished(folder: Path) -> bool:
    """Say whether a folder holds a finished audit's results. A summary that is silent means yes."""
    with suppress(OSError, ValueError, AttributeError):
        return bool(json.loads((folder / "summary.json").read_bytes()).get("finished", True))
    return False
