"""From a study to an interview or a game, or to one that was saved."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from .._utils.arrays import Floats
from .._utils.checks import listing
from .._utils.trust import trusting
from ..auditors import RankDistance, SimulatedAuditor
from ..estimators import AuditedClassifier
from ..game import Auditor, Batch, Population, Verdict
from ..interview import Interview, load_record
from ..sitting import Sitting
from ..sitting.file import SittingFile, saved_kind
from ..tables import find_columns, split_rows
from ..tables.roles import Study

FOLDER = Path("sittings")
JobRun = Interview | Sitting | AuditedClassifier


def rows_for(method: str, study: Study) -> Study:
    """Choose the rows that a method takes, if the study has the column that it needs.

    What learns from the scores needs no labels, and so takes every row.
    """
    if study.scores is not None and method in ("scorecard", "repair"):
        return study.with_unlabelled()
    if method == "repair" or (method != "scorecard" and study.y is None):
        role = "prediction" if method == "repair" else "label"
        raise ValueError(f"method={method!r} needs a column named by {role}.")
    return study


@trusting()  # `assign_roles` has checked the table
def on_batches(
    study: Study, n_rounds: int, n_batches: int, auditor: str, seed: int = 0, **options: Any
) -> JobRun:
    """Begin or continue a person's sitting, or let a simulated auditor play a game to its end."""
    labels = np.asarray(study.labels)
    if not study.simulated:
        options |= {"n_batches": n_batches, "ids": study.ids, "auditor": auditor}
        return Sitting.teach(study.X, labels, seed=seed, **options)
    train, _ = split_rows(len(study.X), seed, ids=study.ids)
    model = AuditedClassifier(_by_row(study, train), n_rounds=n_rounds, random_state=seed, **options)
    return model.fit(study.X.iloc[train], labels[train])


@trusting()
def on_pairs(
    method: str,
    study: Study,
    ignore: Sequence[str],
    monotone: Mapping[str, int],
    cutoff: float | None,
    **options: Any,
) -> Interview:
    """Begin an interview, or continue a saved one. A simulated auditor plays it to its end."""
    options |= {"X": study.X, "y": study.labels, "ids": study.ids}
    options["folder"] = None if study.simulated else FOLDER
    if method != "interview" and study.scores is not None:
        positive = study.outcomes.positive if study.outcomes.decided else None
        options |= {"X": study.beside(study.predicted), "scores": study.predicted.name, "positive": positive}
    if method != "scorecard":
        run = (Interview.repair if method == "repair" else Interview.teach)(**options)
        return run.simulate(_by_row(study, slice(None))) if study.simulated else run
    named = find_columns(study.beside(study.rest), ignore, "ignore")
    signs = {find_columns(study.X, [name], "monotone")[0]: sign for name, sign in monotone.items()}
    run = Interview.scorecard(
        ignore=[name for name in named if name in study.X], monotone=signs, cutoff=cutoff, **options
    )
    return run.simulate(_of_twins(study)) if study.simulated else run


def distance(study: Study) -> RankDistance:
    return RankDistance(study.similar, list(study.similar))


def _by_row(study: Study, rows: Any) -> Auditor:
    """Make an auditor who compares people on the study's own columns, which need not be the model's."""
    auditor = SimulatedAuditor(distance(study))
    population = Population(study.similar.iloc[rows])

    def judge(batch: Batch, probabilities: Floats) -> Verdict:
        return auditor(replace(batch, population=population), probabilities)

    return judge


def _of_twins(study: Study) -> Auditor:
    """Make that auditor for people who may be made up.

    In a column that is no feature, a twin is like its person.
    """
    auditor = SimulatedAuditor(distance(study))

    def judge(batch: Batch, probabilities: Floats) -> Verdict:
        both = study.similar.loc[batch.people.index].copy()
        for name in both.columns.intersection(study.X.columns):
            both[name] = batch.people[name].array
        return auditor(replace(batch, population=Population(both), rows=np.arange(2)), probabilities)

    return judge


def replayed(path: Path, study: Study) -> tuple[Study, JobRun]:
    """Open a saved record, and return it with the study of the rows that it was made on."""
    path = FOLDER / path if (FOLDER / path).is_file() else path
    if study.scores is not None and SittingFile(path).read(saved_kind(path))["data"]["rows"] != len(study.X):
        study = study.with_unlabelled()
    run = load_record(path, study.beside(study.rest), study.labels)
    if isinstance(run, Interview) and (saved := run.family.scores) is not None:
        if study.scores is None:
            raise ValueError(f"{path.name} was made from a model's scores. Name their column as prediction.")
        if changed := np.sum(np.abs(study.scores.to_numpy()[run.record.rows] - saved) > 1e-6):
            raise ValueError(
                f"{path.name} was made from other scores: column {study.roles['prediction']!r} differs in "
                f"{changed:,} of its {len(saved):,} rows. Use the earlier scores, or audit again."
            )
    if barred := [name for name in run.X if name in study.rest and name not in study.set_aside]:
        raise ValueError(
            f"{path.name} learned from {listing(barred)}, so that cannot be dropped or kept only for "
            "reporting. Leave it a feature, name it in ask_about too, or audit again without it."
        )
    return study, run
