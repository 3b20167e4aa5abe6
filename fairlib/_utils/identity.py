"""Hashes of a user's own code, and of the values that it refers to. They are the same in every process.

Pickles will not do: they name a notebook's class without its code, or vary from process to process.
"""

import hashlib
import pickle
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np
import pandas as pd

LIBRARY = Path(__file__).parent.parent
STANDARD_LIBRARY = sysconfig.get_path("stdlib")
Snapshot = bytes | list["Snapshot"]


def code_hash(function: object) -> str:
    """Hash a function's own code and defaults, and nothing that it refers to."""
    parts = [getattr(function, f"__{part}__", None) for part in ("code", "defaults", "kwdefaults")]
    return hash_of(snapshot(parts))


def snapshot(thing: Any, within: tuple[int, ...] = ()) -> Snapshot:
    """Record all that `thing` holds or refers to just now. Installed code counts only by its name."""
    if isinstance(thing, bytes):
        return thing
    if thing is None or isinstance(thing, str | int | float | complex | np.generic):
        return repr(thing).encode()
    if id(thing) in within:  # a method may mention its own class
        return b""
    contents = [snapshot(content, (*within, id(thing))) for content in _contents(thing)]
    return [repr(type(thing).__name__).encode(), *contents, b"'end'"]


def unchanged(before: Snapshot, after: Snapshot) -> Snapshot:
    """Keep what two snapshots share.

    A value that code changes as it runs, such as a counter, is no setting.
    """
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        return list(map(unchanged, before, after))
    return before if before == after else b""


def hash_of(taken: Snapshot) -> str:
    """Hash a whole snapshot."""
    return hashlib.sha256(b"".join(_leaves(taken))).hexdigest()


def _leaves(taken: Snapshot) -> Iterator[bytes]:
    if isinstance(taken, bytes):
        yield taken
    else:
        for part in taken:
            yield from _leaves(part)


def _contents(thing: Any) -> list[Any]:
    match thing:
        case pd.DataFrame():
            return [list(thing.items())]
        case pd.Series():
            hashes = pd.util.hash_pandas_object(thing.astype("str"))
            return [repr(thing.dtype), hashes.to_numpy()]
        case np.ndarray():
            values = thing.tolist() if thing.dtype == object else thing.tobytes()
            return [thing.shape, str(thing.dtype), values]
        case dict():
            return list(thing.items())
        case list() | tuple():
            return list(thing)
        case set() | frozenset():
            return sorted(thing, key=repr)
        case ModuleType():
            return [thing.__name__, None if _installed(thing) else _members(thing)]
        case CodeType():
            return [thing.co_code, thing.co_consts, thing.co_names]
        case FunctionType():
            return _function_contents(thing)
        case type() if _installed(sys.modules.get(thing.__module__)):
            return [thing.__module__, thing.__qualname__]
        case type():
            return [thing.__name__, thing.__bases__, _members(thing)]
        case property():
            return [thing.fget]
    if hasattr(thing, "__wrapped__"):  # a static method, or a function behind a cache
        return [thing.__wrapped__]
    return _state(thing)


def _function_contents(function: FunctionType) -> list[Any]:
    closure = [_held_by(cell) for cell in function.__closure__ or ()]
    if _installed(sys.modules.get(function.__module__)):
        return [function.__module__, function.__qualname__, closure]
    used = {name: function.__globals__[name] for name in _globals_read_by(function)}
    return [function.__code__, function.__defaults__, function.__kwdefaults__, closure, used]


def _held_by(cell: CellType) -> list[Any]:
    try:
        return [cell.cell_contents]
    except ValueError:  # a name that has not been set yet
        return []


def _globals_read_by(function: FunctionType) -> list[str]:
    """Ask cloudpickle which global variables it would send to a worker along with this function."""
    # A copy of the function with blanks for its values is sent, since the values may be large.
    blanks = dict.fromkeys(name for name in function.__globals__ if not name.startswith("__"))
    cells = tuple(CellType() for _ in function.__closure__ or ())
    copy = FunctionType(function.__code__, blanks | {"__name__": "__main__"}, closure=cells)
    sent = pickle.loads(cloudpickle.dumps(copy)).__globals__
    return sorted(blanks.keys() & sent)


def _members(owner: type | ModuleType) -> dict[str, Any]:
    return {
        name: member
        for name, member in vars(owner).items()
        if isinstance(member, FunctionType) or not name.startswith(("__", "_abc"))
    }


def _state(thing: Any) -> list[Any]:
    try:
        reduced = thing.__reduce_ex__(4)
    except Exception:  # what cannot be pickled, such as a lock or an open file, holds no setting
        return []
    if isinstance(reduced, str):
        return [reduced]
    return [*reduced[:3], *(list(items or ()) for items in reduced[3:5])]


def _installed(module: ModuleType | None) -> bool:
    if module is None or module.__name__ == "__main__":
        return False
    file = getattr(module, "__file__", None)
    return not file or _is_installed(module.__name__.partition(".")[0], Path(file))


@cache
def _is_installed(package: str, file: Path) -> bool:
    """Say whether a file is Python's, ours, or lies where an installer put its package, wherever that is."""
    if any(file.is_relative_to(folder) for folder in (STANDARD_LIBRARY, LIBRARY)):
        return True
    if {"site-packages", "dist-packages"} & set(file.parts):
        return True
    homes = [path.parent for path in [file, *file.parents] if path.name.partition(".")[0] == package]
    return any(any(home.glob("*.dist-info")) for home in homes) and package in _installed_packages()


_installed_packages = cache(packages_distributions)
