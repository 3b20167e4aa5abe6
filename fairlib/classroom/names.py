"""Who is who in a class. A name belongs to whoever took it first, and its code opens it elsewhere."""

import json
import secrets
from pathlib import Path
from typing import Any

from .._utils.sharing import saving_lock
from .._utils.storage import digest, write_atomically
from ..tables.spelling import fold

LONGEST_NAME = 40
LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that looks like another


class NameTaken(ValueError):
    pass


class Names:
    """Kept in the folder's `.names`. Every file there is named by a hash, so no name becomes a path."""

    def __init__(self, folder: Path, browser: str) -> None:
        self._folder = folder / ".names"
        self._folder.mkdir(parents=True, exist_ok=True)
        self._folder.chmod(0o700)  # a code opens a student's answers
        self._visit = self._folder / f"browser-{digest(browser)[:32]}.json"

    def visitor(self) -> dict[str, Any]:
        """Return the "name" and "code", and what was "open", if this browser has been here before."""
        return _read(self._visit)

    def enter(self, name: str, code: str = "") -> None:
        name = " ".join(name.split())
        if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
            raise ValueError(f"Please give a name of 1 to {LONGEST_NAME} letters.")
        path = self._folder / f"name-{digest(fold(name))[:32]}.json"
        with saving_lock(self._folder):
            if not (owner := _read(path)):
                owner = {"name": name, "code": "".join(secrets.choice(LETTERS) for _ in range(8))}
                write_atomically(path, json.dumps(owner).encode())
            elif not secrets.compare_digest(
                "".join(filter(str.isalnum, code)).upper().encode(), owner["code"].encode()
            ):
                said = "That is not the code for this name." if code else "Somebody already uses this name."
                raise NameTaken(f"{said} If it is yours, type your code. Otherwise choose another name.")
        self.remember(**owner)

    def remember(self, **facts: Any) -> None:
        write_atomically(self._visit, json.dumps(self.visitor() | facts).encode())

    def leave(self) -> None:
        self._visit.unlink(missing_ok=True)


def _read(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.exists() else {}
