"""Hashes of a user's own code, and of the values that it refers to. They are the same in every process.

Pickles will not do: they name a notebook's class without its code, or vary from process to process.
"""

import hashlib
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

LIBRARY = Path(__file__).parent.parent
INSTALLED = (*(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")), str(LIBRARY))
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
    closure = [cell.cell_contents for cell in function.__closure__ or ()]
    if _installed(sys.modules.get(function.__module__)):
        return [function.__module__, function.__qualname__, closure]
    used = {name: function.__globals__.get(name) for name in _names(function.__code__)}
    return [function.__code__, function.__defaults__, function.__kwdefaults__, closure, used]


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


def _names(code: CodeType) -> list[str]:
    inner = [name for const in code.co_consts if isinstance(const, CodeType) for name in _names(const)]
    return [*code.co_names, *inner]


def _installed(module: ModuleType | None) -> bool:
    if module is None or module.__name__ == "__main__":
        return False
    return (getattr(module, "__file__", None) or INSTALLED[0]).startswith(INSTALLED)
