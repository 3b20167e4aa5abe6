"""A model's file. docs/formats.md describes its fields."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._utils.migrations import Stored, saved_model
from .._utils.storage import dump_record, parse_record, write_atomically
from ..evaluation.certificate import AnyCertificate, Certificate, CheckCertificate, TwinCertificate
from ..game import Settings
from ..hypotheses import Policy
from ..hypotheses.rules import from_plain
from ..tables.encoding import Column
from ..tables.schema import Schema
from .repair import Repair, RepairedPolicy
from .scorecard import Scorecard

KIND = "model"
FORMAT = 3


def write_model(model: Any, policy: Stored, path: str | Path) -> None:
    """Write a `FairModel`, whose kind has turned its `policy` into plain data."""
    certificate = model.certificate
    record = policy | {
        "schema": asdict(model.schema),
        "typical": None if model.typical is None else model.typical.to_dict("list"),
        "repair": model.repair and model.repair.plain(),
        "certificate": certificate and asdict(replace(certificate, policy=None)),
        "in_words": str(model.evidence),
        "seed": model.seed,
        "classes": model.classes,
        "positive": model.positive,
        "outcome": model.outcome,
    }
    write_atomically(Path(path).expanduser(), dump_record(KIND, FORMAT, record))


def read_model(path: str | Path) -> tuple[Any, ...]:
    """Read a model's file, and return the fields of a `FairModel` in their order."""
    path = Path(path).expanduser()
    record = saved_model(parse_record(KIND, FORMAT, path.name, path.read_bytes()))
    columns = [Column(**column) for column in record["schema"]["columns"]]
    schema = Schema(**record["schema"] | {"columns": columns})
    repair = record["repair"] and Repair.from_plain(record["repair"])
    return (
        _policy(record, schema, repair),
        schema,
        record["typical"] and pd.DataFrame(record["typical"]),
        record["seed"],
        _certificate(record["certificate"]) if record["certificate"] else record["in_words"],
        tuple(record["classes"]),
        record["positive"],
        repair,
        record["outcome"],
    )


def _policy(record: Stored, schema: Schema, repair: Repair | None) -> Policy | Scorecard:
    if record["scorecard"]:
        return Scorecard(schema.columns, **record["scorecard"])
    hypotheses = from_plain(record["hypotheses"])
    weights = np.array(record["weights"])
    return RepairedPolicy(hypotheses, weights, repair, schema) if repair else Policy(hypotheses, weights)


def _certificate(stored: Stored) -> AnyCertificate:
    if "settings" in stored:
        stored["settings"] = Settings(**stored["settings"])
        return Certificate(**stored)
    return TwinCertificate(**stored) if "reach" in stored else CheckCertificate(**stored)
