"""What a job found, and the folder to which that is written."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._utils.arrays import Floats
from ..auditors import SimulatedAuditor
from ..evaluation import acceptance_audit, group_report, measure_beta
from ..evaluation.comparison import compare, free_rivals
from ..interview import Interview, Outcome
from ..report.page import write_page
from ..tables import find_columns, results_folder, write_csv
from ..tables.roles import complete
from ..version import VERSION
from .audit import Job
from .figures import draw_complaints, draw_overview


class JobResults:
    """A `job`'s model on the held-out rows, beside the baselines."""

    def __init__(self, job: Job) -> None:
        self.job, self.study, self.account = job, job.study, job.account()
        self.model, self.test = self.account.model, self.account.test
        self.X = job.study.X.join(job.study.rest)[self.model.schema.names]
        self._scores = None if job.study.scores is None else np.asarray(job.study.scores, float)[self.test]
        from_scores = isinstance(job.run, Interview) and job.run.record.from_scores
        self._repaired = self._scores if from_scores else None
        self.outcome = Outcome(job.run, self.test, self._repaired) if isinstance(job.run, Interview) else None

    @cached_property
    def chances(self) -> dict[str, Floats]:
        if self.outcome:
            chances = {str(name): each.to_numpy() for name, each in self.outcome.chances.items()}
            del chances["before"]
            fair = chances.pop("after")
        else:
            fair, tolerance = self.model.chances(self.X.iloc[self.test]), self.account.settings.tolerance
            chances = free_rivals(self.model, self.X, self.job.y, self.account.train, self.test, tolerance)
        own = {} if self._scores is None else {"your scores": self._scores}
        return {"fair policy": fair} | chances | own

    @cached_property
    def policies(self) -> pd.DataFrame:
        """A row a policy, with whichever of error, change of the scores and β can be measured."""
        chances, labels = pd.DataFrame(self.chances), None if self.job.y is None else self.job.y[self.test]
        table = compare(chances, labels, self._repaired).filter(["error", "mean change"])
        table = table.rename(columns={"mean change": "mean_change"})
        return table.join(chances.apply(self._betas).T) if self.job.distance else table

    def predictions(self, table: pd.DataFrame) -> pd.DataFrame:
        """Each row's id (or its number, from 1), its probability, and a decision drawn from that."""
        roles, names = self.study.roles, self.model.schema.names
        people = table[find_columns(table, names, "The model")].set_axis(names, axis=1)
        ids, draws_by, own = pd.Series(table.index + 1, table.index), None, None
        if roles["id"]:
            numbers, ids = ids.map("row {}".format), table[find_columns(table, [roles["id"]], "id")[0]]
            draws_by = ids.astype(object).fillna(numbers)  # a row without an id still needs a draw of its own
        if self.model.repair:
            own = complete(table[find_columns(table, [roles["prediction"]], "prediction")[0]])
        decisions = (self.model.predict(people, draws_by, own) == self.model.positive).astype(int)
        return pd.DataFrame(
            {"id": ids, "probability": self.model.chances(people, own), "decision": decisions}
        )

    def write(
        self, out_dir: str | Path, table: pd.DataFrame, to_score: pd.DataFrame | None = None
    ) -> list[str]:
        """Write every file or none, and return their names.

        `table` is the whole one that the study came from.
        """
        study, account = self.study, self.account
        with results_folder(out_dir, self._summary()) as draft:
            self.model.save(draft / "model.json")
            write_csv(account.history[["error", "complaint", "gap"]].reset_index(), draft / "rounds.csv")
            held_out = table.index.isin(self.X.index[self.test])
            write_csv(self.predictions(table).assign(held_out=held_out), draft / "predictions.csv")
            if to_score is not None:
                write_csv(self.predictions(to_score), draft / "scored.csv")
            if study.groups.shape[1]:
                write_csv(self.group_rates().reset_index(allow_duplicates=True), draft / "groups.csv")
            if self.outcome:
                write_page(self.outcome, draft / "report.html", study.groups, study.outcome, {})
            draw_overview(self.policies, len(self.test), draft)
            draw_complaints(account.history.complaint, account.source, draft)
            return [*sorted(path.name for path in draft.iterdir()), "summary.json"]

    def group_rates(self) -> pd.DataFrame:
        """Before and after. Without labels there are only selection rates."""
        groups, y = self.study.groups.iloc[self.test], self.job.y
        truth = np.ones(len(groups)) if y is None else y[self.test]
        compared = {
            "before": "unconstrained" if self.study.scores is None else "your scores",
            "after": "fair policy",
        }
        reports = {
            when: group_report(truth, self.chances[name], groups, kind="probabilities")
            for when, name in compared.items()
        }
        rates = pd.concat(reports, names=["when"])
        return rates[["count", "selection_rate"]] if y is None else rates

    def _betas(self, chances: "pd.Series[float]") -> "pd.Series[float]":
        assert self.job.distance
        given, distance, alike = chances.to_numpy(), self.job.distance, self.study.similar.iloc[self.test]
        certificate = acceptance_audit(given, alike, SimulatedAuditor(distance), **self._options)
        measured = measure_beta(given, alike, distance, certificate.tolerance)
        return pd.Series({"beta": measured.value, "certified_beta": certificate.beta()})

    @property
    def _options(self) -> dict[str, Any]:
        game = {name: getattr(self.account.settings, name) for name in ("alpha", "epsilon", "batch_size")}
        return game | {"seed": self.model.seed}

    def _summary(self) -> dict[str, Any]:
        account, errors = self.account, self.policies.get("error", pd.Series())
        how = {"n_rounds": len(account.history), "learner": account.learner, "method": account.method}
        return {
            "version": VERSION,
            "rows": len(self.X),
            "unlabelled_rows": self.study.unlabelled,
            "auditor": account.source,
            "complaints": int(account.history.complaint.sum()),
            "error": errors.get("fair policy"),
            "constant_error": errors.get("constant"),
            "policies": self.policies.to_dict("index"),
            "certificate": str(self.model.evidence),
            "settings": self._options | how | self.study.roles | {"features": list(self.X)},
        }


Results = JobResults  # its name in version 0.2
