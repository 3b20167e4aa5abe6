"""A hash of an experiment that is the same in every process, and changes when its data or code does.

Sweeps do not use it, because some changes of code escape it.
"""

import hashlib
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

LIBRARY = Path(__file__).parent.parent
INSTALLED = (*(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")), str(LIBRARY))


def identity(thing: object) -> str:
    """Pickles will not do: they name a notebook's class without its code, or vary from process to process."""
    return _hashed(thing, _library_source())


def code_hash(function: object) -> str:
    """Of a function's own code and defaults, and of nothing that it refers to."""
    return _hashed(
        [getattr(function, f"__{part}__", None) for part in ("code", "defaults", "kwdefaults")], b""
    )


def _hashed(thing: object, start: bytes) -> str:
    hashed = hashlib.sha256(start)
    for part in _parts(thing, []):
        hashed.update(part if isinstance(part, bytes) else repr(part).encode())
    return hashed.hexdigest()


@cache
def _library_source() -> bytes:
    return b"".join(path.read_bytes() for path in sorted(LIBRARY.rglob("*.py")))


def _parts(thing: Any, within: list[object]) -> Iterator[object]:
    if thing is None or isinstance(thing, str | bytes | int | float | complex | np.generic):
        yield thing
    elif not any(thing is outer for outer in within):  # a method may mention its own class
        yield type(thing).__name__
        for content in _contents(thing):
            yield from _parts(content, [*within, thing])
        yield "end"


def _contents(thing: Any) -> list[Any]:
    match thing:
        case pd.DataFrame():
            return [list(thing.items())]
        case pd.Series():
            order = list(thing.cat.categories) if thing.dtype == "category" else None
            return [repr(thing.dtype), order, pd.util.hash_pandas_object(thing).to_numpy()]
        case np.ndarray():
            return [
                thing.shape,
                str(thing.dtype),
                thing.tolist() if thing.dtype == object else thing.tobytes(),
            ]
        case dict():
            return list(thing.items())
        case list() | tuple():
            return list(thing)
        case set() | frozenset():
            return sorted(thing, key=repr)
        case ModuleType():
            return [thing.__name__, None if _installed(thing) else Path(str(thing.__file__)).read_bytes()]
        case CodeType():
            return [thing.co_code, thing.co_consts, thing.co_names]
        case FunctionType():
            closure = [cell.cell_contents for cell in thing.__closure__ or ()]
            if _installed(sys.modules.get(thing.__module__)):
                return [thing.__module__, thing.__qualname__, closure]
            used = {name: thing.__globals__.get(name) for name in _names(thing.__code__)}
            return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, closure, used]
        case type() if _installed(sys.modules.get(thing.__module__)):
            return [thing.__module__, thing.__qualname__]
        case type():
            members = vars(thing).items()
            own = {
                n: m for n, m in members if isinstance(m, FunctionType) or not n.startswith(("__", "_abc"))
            }
            return [thing.__name__, thing.__bases__, own]
        case staticmethod() | classmethod():
            return [thing.__func__]
        case property():
            return [thing.fget]
    try:
        reduced = thing.__reduce_ex__(4)
    except TypeError:  # what cannot be pickled, such as a lock, holds no setting
        return []
    return (
        [reduced] if isinstance(reduced, str) else [*reduced[:3], *(list(rest or ()) for rest in reduced[3:])]
    )


def _names(code: CodeType) -> list[str]:
    inner = [name for const in code.co_consts if isinstance(const, CodeType) for name in _names(const)]
    return [*code.co_names, *inner]


def _installed(module: ModuleType | None) -> bool:
    if module is None or module.__name__ == "__main__":
        return False
    return (getattr(module, "__file__", None) or INSTALLED[0]).startswith(INSTALLED)
