"""A model's file. docs/formats.md describes its fields."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._utils.storage import dump_record, parse_record, write_atomically
from ..evaluation import Certificate, CheckCertificate, TwinCertificate
from ..game import Settings
from ..hypotheses import Policy
from ..hypotheses.rules import from_plain, to_plain
from ..tables.encoding import Column
from ..tables.schema import Schema
from .repair import Repair
from .scorecard import Scorecard

KIND, FORMAT = "model", 3


def write_model(fields: dict[str, Any], path: str | Path) -> None:
    """`fields` are a FairModel's."""
    policy, typical, evidence, repair = (fields[name] for name in ("policy", "typical", "evidence", "repair"))
    if isinstance(policy, Scorecard):
        card = {name: value for name, value in vars(policy).items() if name != "columns"}
        record: dict[str, Any] = {"scorecard": card}
    else:  # the separator is a few real people's votes, and only learning needs it
        hypotheses = to_plain(getattr(policy, "hypotheses", None))
        record = {"hypotheses": {**hypotheses, "separator": []}, "weights": policy.weights}
    record |= {
        "schema": asdict(fields["schema"]),
        "typical": None if typical is None else typical.to_dict("list"),
        "repair": repair and repair.plain(),
        "certificate": None if isinstance(evidence, str) else asdict(replace(evidence, policy=None)),
        "in_words": str(evidence),
    } | {name: fields.get(name) for name in ("seed", "classes", "positive", "outcome")}
    write_atomically(Path(path).expanduser(), dump_record(KIND, FORMAT, record))


def read_model(path: str | Path) -> dict[str, Any]:
    record = parse_record(KIND, FORMAT, Path(path).name, Path(path).expanduser().read_bytes())
    schema, certificate, evidence = record["schema"], record["certificate"], record["in_words"]
    if certificate and "settings" in certificate:
        evidence = Certificate(**certificate | {"settings": Settings(**certificate["settings"])})
    elif certificate:
        evidence = (TwinCertificate if "reach" in certificate else CheckCertificate)(**certificate)
    columns, card = [Column(**column) for column in schema["columns"]], record.get("scorecard")
    return {
        "policy": Scorecard(columns, **card)
        if card
        else Policy(from_plain(record["hypotheses"]), np.array(record["weights"])),
        "schema": Schema(**schema | {"columns": columns}),
        "typical": record["typical"] and pd.DataFrame(record["typical"]),
        "seed": record["seed"],
        "evidence": evidence,
        "classes": tuple(record["classes"]),
        "positive": record["positive"],
        "repair": record["repair"] and Repair.from_plain(record["repair"]),
        "outcome": record.get("outcome"),
    }
