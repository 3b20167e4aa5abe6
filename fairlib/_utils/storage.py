"""Files that are written whole or not at all, and read with an error that names what is wrong."""

import hashlib
import json
import os
import secrets
import shutil
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

PAUSES = [0.01, 0.05, 0.2, 1.0] if os.name == "nt" else []  # seconds to wait for a reader to close a file


def write_atomically(path: Path, content: bytes) -> None:
    """Write a file whole or not at all. A file that is replaced keeps its mode."""
    draft = path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}.part")
    with ExitStack() as cleanup:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("xb") as file:
                cleanup.callback(draft.unlink, missing_ok=True)
                if path.exists():
                    shutil.copymode(path, draft)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            _replace(draft, path)
        except OSError as error:  # which names the draft, of which the user has never heard
            raise OSError(error.errno, error.strerror or str(error), str(path)) from None


def _replace(source: Path, destination: Path) -> None:
    """Move a file over another, patiently.

    Windows cannot replace a file while somebody reads it, as the projector does for a moment.
    """
    for pause in PAUSES:
        with suppress(PermissionError):
            source.replace(destination)
            return
        time.sleep(pause)
    source.replace(destination)


def dump_record(kind: str, version: int, content: dict[str, Any]) -> bytes:
    """Write versioned JSON with a checksum, so that damage cannot pass for data."""
    record = {"kind": kind, "format": version, **content}
    return json.dumps(record | {"checksum": digest(record)}, allow_nan=False, default=_plain).encode() + b"\n"


def parse_record(kind: str, version: int, name: str, content: bytes) -> dict[str, Any]:
    try:
        record = json.loads(content)
    except ValueError as error:
        raise ValueError(f"{name} is truncated, or is not JSON ({error}). It was left as it is.") from None
    if (
        not isinstance(record, dict)
        or record.get("kind") != kind
        or not isinstance(record.get("format"), int)
    ):
        raise ValueError(f"{name} is not a saved {kind}.")
    if record["format"] > version:
        raise ValueError(
            f"{name} has the newer format {record['format']}; this fairlib reads up to {version}. Upgrade it."
        )
    if record.pop("checksum", None) != digest(record):
        raise ValueError(f"{name} was damaged or edited after it was saved: its checksum does not match.")
    return record


def digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True, default=_plain).encode()).hexdigest()


def _plain(value: Any) -> Any:
    """Turn NumPy's numbers and arrays, which `json` does not know, into Python's."""
    return value.tolist()
