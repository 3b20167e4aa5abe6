"""Who is who in a class. A name belongs to whoever took it first, and its code opens it elsewhere."""

import json
import re
import secrets
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

from .._utils.sharing import saving_lock
from .._utils.storage import digest, write_atomically
from ..tables.spelling import fold

LONGEST_NAME = 40
LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that looks like another
# Joiners, variation selectors and fillers. Persian, Sinhala and others are spelled with them.
INVISIBLE = re.compile(
    r"[\u200c\u200d\u034f\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef"
    r"\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0]"
)
ONE_TAB_AT_A_TIME = Lock()  # a browser's tabs share its record, and are served by several threads


class NameTaken(ValueError):
    pass


class Names:
    """Kept in the folder's `.names`. Every file there is named by a hash, so no name becomes a path."""

    def __init__(self, folder: Path, browser: str) -> None:
        self._folder = folder / ".names"
        self._folder.mkdir(parents=True, exist_ok=True)
        self._folder.chmod(0o700)  # a code opens a student's answers
        self._visit = self._file("browser", browser)

    def visitor(self) -> dict[str, Any]:
        """Return the "name" and "code", and what was "open", if this browser has been here before."""
        return _person_in(self._visit)

    def enter(self, name: str, code: str = "") -> dict[str, Any]:
        """Make this name the browser's, and return its owner's "name" and "code"."""
        name = _checked(name)
        path = self._file("name", fold(name))  # where earlier versions kept a name with invisible marks
        if not path.exists():
            path = self._file("name", as_seen(name))
        codes = ["".join(filter(str.isalnum, code)).upper(), self.visitor().get("code", "")]
        with saving_lock(self._folder):
            if not path.exists():
                owner = {"name": name, "code": "".join(secrets.choice(LETTERS) for _ in range(8))}
                _write(path, owner)
            elif not (owner := _person_in(path)):
                raise ValueError("The code for this name cannot be read. Please choose another name.")
            elif not any(secrets.compare_digest(each.encode(), owner["code"].encode()) for each in codes):
                said = "That is not the code for this name." if code else "Somebody already uses this name."
                raise NameTaken(f"{said} If it is yours, type your code. Otherwise choose another name.")
        with ONE_TAB_AT_A_TIME:
            _write(self._visit, owner)
        return owner

    def remember(self, name: str, **facts: Any) -> None:
        """Note what `name` has open, unless another tab has since made the browser forget that name."""
        with ONE_TAB_AT_A_TIME:
            visitor = self.visitor()
            if visitor.get("name") == name:
                _write(self._visit, visitor | facts)

    def leave(self, name: str) -> None:
        """Forget `name`, but not somebody who has since come in another tab."""
        with ONE_TAB_AT_A_TIME:
            if self.visitor().get("name") == name:
                self._visit.unlink()

    def _file(self, kind: str, key: str) -> Path:
        return self._folder / f"{kind}-{digest(key)[:32]}.json"


def as_seen(name: str) -> str:
    """Return the form in which students' names are compared, which leaves out what nobody can see."""
    return fold(INVISIBLE.sub("", name))


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not as_seen(name) or len(name) > LONGEST_NAME:
        raise ValueError(f"Please give a name of 1 to {LONGEST_NAME} letters.")
    if not as_seen(name).isprintable():
        raise ValueError("This name has a hidden character. Please type it again, without pasting it.")
    return name


def _person_in(path: Path) -> dict[str, Any]:
    """Read a record. One that is missing or damaged, or that lacks a name or a code, is nobody's."""
    with suppress(FileNotFoundError, ValueError):
        match record := json.loads(path.read_bytes()):
            case {"name": str(), "code": str()}:
                return dict(record)
    return {}


def _write(path: Path, record: dict[str, Any]) -> None:
    write_atomically(path, json.dumps(record).encode())
