"""Convert and check a notebook's parameters. papermill passes 1e4 as a float, and "a,b" as one string."""

import math
from collections.abc import Callable
from typing import Any

from IPython.core.getipython import get_ipython

from .._utils.checks import number_in, one_of, whole_number

Kind = Callable[[str, Any], Any]


def check_parameters(namespace: dict[str, Any], **kinds: Kind) -> None:
    """Replace each named variable by its converted value, and print the values in force."""
    values = {name: kind(name, namespace[name]) for name, kind in kinds.items()}
    namespace.update(values)
    print("Parameters:", ", ".join(f"{name}={value!r}" for name, value in values.items()))


def has_reader() -> bool:
    """Whether somebody is at the keyboard. papermill tells the kernel that no input can be given."""
    kernel = getattr(get_ipython(), "kernel", None)
    return bool(kernel and kernel.get_parent()["content"].get("allow_stdin"))


def whole(least: int) -> Kind:
    """A whole number, `least` or more."""

    def convert(name: str, value: Any) -> int:
        value = _as_number(value)
        value = int(value) if isinstance(value, float) and value.is_integer() else value
        whole_number(name, value, least)
        return int(value)

    return convert


def number(low: float, high: float = math.inf, *, closed: bool = False) -> Kind:
    """A number between two ends."""

    def convert(name: str, value: Any) -> float:
        number_in(name, _as_number(value), low, high, closed=closed)
        return float(value)

    return convert


def choice(*options: str) -> Kind:
    """One of `options`, in any letter case."""

    def convert(name: str, value: Any) -> str:
        value = str(value).strip().lower()
        one_of(name, value, options)
        return str(value)

    return convert


def flag(name: str, value: Any) -> bool:
    """True or false, in any letter case. papermill passes "false" as text, which Python takes for true."""
    return bool(choice("true", "false")(name, value) == "true")


def optional(kind: Kind) -> Kind:
    """None, or a value of this `kind`."""
    return lambda name, value: None if value in (None, "", "None") else kind(name, value)


def text(name: str, value: Any) -> str:
    """One piece of text."""
    if value is None or isinstance(value, list | dict):
        raise ValueError(f"{name} must be one piece of text; got {value!r}.")
    return str(value)


def names(name: str, value: Any) -> list[str]:
    """A list of column names, or names separated by commas."""
    if value in (None, "None"):
        return []
    parts = value if isinstance(value, list | tuple) else text(name, value).split(",")
    return [str(part).strip() for part in parts if str(part).strip()]


def directions(name: str, value: Any) -> dict[str, int]:
    """Columns with 1 or -1: a dict, or text such as "income:1,debt:-1"."""
    parts = [f"{column}:{sign}" for column, sign in value.items()] if isinstance(value, dict) else value
    found = {
        column.strip(): _as_number(sign)
        for column, _, sign in (p.rpartition(":") for p in names(name, parts))
    }
    if "" in found or not set(found.values()) <= {1, -1}:
        raise ValueError(f"{name} must give each column 1 or -1, as in income:1,debt:-1; got {value!r}.")
    return {column: int(sign) for column, sign in found.items()}


def row(name: str, value: Any) -> int:
    """A row of a file, counted from 1, or False for none."""
    return False if str(value).lower() == "false" else int(whole(1)(name, value))


def _as_number(value: Any) -> Any:
    try:
        return float(value) if isinstance(value, str) else value
    except ValueError:
        return value
