"""Folders that several accounts write to."""

import os
import stat
from pathlib import Path

from filelock import FileLock


def saving_lock(folder: Path) -> FileLock:
    """Return the lock that is held by whoever changes a file in `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    name = f".saving-{os.geteuid()}" if _keeps_accounts_apart(folder) else ".saving"
    return FileLock(folder / name, timeout=10, mode=0o666)


def replaceable(folder: Path, pattern: str) -> list[Path]:
    """List the files that match `pattern`, and that the folder lets this account replace."""
    paths = list(folder.glob(pattern))
    if paths and _keeps_accounts_apart(folder):
        return [path for path in paths if path.stat().st_uid == os.geteuid()]
    return paths


def _keeps_accounts_apart(folder: Path) -> bool:
    """Say whether a folder is sticky (mode 1777), so that nobody can replace another's file."""
    return bool(folder.stat().st_mode & stat.S_ISVTX)
