"""Convert and check a notebook's parameters. papermill passes 1e4 as a float, and "a,b" as one string."""

import math
import pkgutil
from collections.abc import Callable
from typing import Any

from IPython.core.getipython import get_ipython

from .._utils.checks import number_in, one_of, whole_number

Kind = Callable[[str, Any], Any]


def check_parameters(namespace: dict[str, Any], **kinds: Kind) -> None:
    """Convert and check a notebook's parameters, and print the values that are in force.

    Parameters
    ----------
    namespace
        The notebook's `globals()`, in which each value is replaced.
    kinds
        For each parameter, the function that converts it.

    Examples
    --------
    >>> from fairlib import course
    >>> course.check_parameters({"n_rounds": "1e4"}, n_rounds=course.whole(1))
    Parameters: n_rounds=10000
    """
    values = {name: kind(name, namespace[name]) for name, kind in kinds.items()}
    namespace.update(values)
    print("Parameters:", ", ".join(f"{name}={value!r}" for name, value in values.items()))


def has_reader() -> bool:
    """Say whether somebody is at the keyboard. papermill tells the kernel that no input can be given.

    Returns
    -------
    bool
        False in a batch run.

    Examples
    --------
    >>> from fairlib import course
    >>> course.has_reader()
    False
    """
    kernel = getattr(get_ipython(), "kernel", None)
    return bool(kernel and kernel.get_parent()["content"].get("allow_stdin"))


def whole(least: int) -> Kind:
    """Make a converter for a whole number.

    Examples
    --------
    >>> from fairlib import course
    >>> course.whole(1)("n_rounds", "1e4")
    10000
    """

    def convert(name: str, value: Any) -> int:
        value = _as_number(value)
        value = int(value) if isinstance(value, float) and value.is_integer() else value
        whole_number(name, value, least)
        return int(value)

    return convert


def number(low: float, high: float = math.inf, *, closed: bool = False) -> Kind:
    """Make a converter for a number between two ends.

    Parameters
    ----------
    low, high
        The ends, which are not allowed themselves.
    closed
        True allows the lower end.

    Examples
    --------
    >>> from fairlib import course
    >>> course.number(0, 1)("alpha", "0.1")
    0.1
    """

    def convert(name: str, value: Any) -> float:
        number_in(name, _as_number(value), low, high, closed=closed)
        return float(value)

    return convert


def choice(*options: str) -> Kind:
    """Make a converter for one of a few words, in any letter case.

    Examples
    --------
    >>> from fairlib import course
    >>> course.choice("hedge", "ftpl")("learner", "FTPL")
    'ftpl'
    """

    def convert(name: str, value: Any) -> str:
        value = str(value).strip().lower()
        one_of(name, value, options)
        return str(value)

    return convert


def flag(name: str, value: Any) -> bool:
    """Convert true or false, in any letter case.

    papermill passes "false" as text, which Python takes for true.
    """
    return bool(choice("true", "false")(name, value) == "true")


def optional(kind: Kind) -> Kind:
    """Make a converter that also allows None.

    Examples
    --------
    >>> from fairlib import course
    >>> course.optional(course.text)("data", "") is None
    True
    """
    return lambda name, value: None if value in (None, "", "None") else kind(name, value)


def text(name: str, value: Any) -> str:
    """Convert a parameter that is one piece of text.

    Examples
    --------
    >>> from fairlib import course
    >>> course.text("label", 1)
    '1'
    """
    if value is None or isinstance(value, list | dict):
        raise ValueError(f"{name} must be one piece of text; got {value!r}.")
    if isinstance(value, float):
        raise ValueError(
            f"{name} must be text, and arrived as the number {value!r}, which may not be what you typed. "
            "With papermill, pass it with -r in place of -p. In YAML or Python, put it in quotation marks."
        )
    return str(value)


def names(name: str, value: Any) -> list[str]:
    """Convert a parameter that is a list of column names, or names with commas between.

    Examples
    --------
    >>> from fairlib import course
    >>> course.names("groups", "sex, race")
    ['sex', 'race']
    """
    if value in (None, "None"):
        return []
    parts = value if isinstance(value, list | tuple) else text(name, value).split(",")
    return [word for part in parts if (word := text(name, part).strip())]


def horizons_of(name: str, value: Any) -> list[int]:
    """Convert a parameter that is a list of lengths of games, or lengths with commas between.

    Returns
    -------
    list
        The lengths, each once, from the shortest.

    Examples
    --------
    >>> from fairlib import course
    >>> course.horizons_of("horizons", "1e3, 200")
    [200, 1000]
    """
    lengths = _spelt_out(value or "")
    return sorted({whole(1)(f"each of the {name}", part) for part in _some(name, lengths)})


def numbers_of(name: str, value: Any) -> list[float]:
    """Convert a list of numbers, or numbers with commas between, and sort them. Whole ones become ints."""
    parts = names(name, _spelt_out(value))
    found = {number(0, closed=True)(f"each of the {name}", part) for part in parts}
    return sorted(int(each) if each.is_integer() else each for each in found)


def learners_of(name: str, value: Any) -> dict[str, Any]:
    """Convert a parameter that names learners, with commas between. Your own is named as `module:Class`.

    Returns
    -------
    dict
        For each name, what `AuditedClassifier` takes as its `learner`.

    Examples
    --------
    >>> from fairlib import course
    >>> course.learners_of("learners", "FTPL, fairlib.learners:Hedge")
    {'ftpl': 'ftpl', 'fairlib.learners:Hedge': <class 'fairlib.learners.hedge.Hedge'>}
    """
    from ..learners import LEARNERS  # here, so that the command line starts without the library

    found = {}
    for part in _some(name, list(value) if isinstance(value, dict) else value):  # a dict, if converted before
        if ":" in part:
            found[part] = imported(name, part)
        else:
            found[part.lower()] = choice(*LEARNERS)(f"each of the {name}, if not module:Class,", part)
    return found


def imported(name: str, path: str) -> Any:
    """Import what a parameter names as `module:name`."""
    try:
        return pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise ValueError(
            f"{name} names {path!r}, which cannot be imported: {error}. Its module must be installed, or lie "
            "in the folder from which you run."
        ) from error


def _spelt_out(numbers: Any) -> str | list[str]:
    """Turn a number, or each in a list, into text, since `names` refuses a float."""
    return list(map(str, numbers)) if isinstance(numbers, list | tuple) else str(numbers)


def _some(name: str, value: Any) -> list[str]:
    if not (parts := names(name, value)):
        raise ValueError(f"{name} must hold at least one value; got {value!r}.")
    return parts


def directions(name: str, value: Any) -> dict[str, int]:
    """Convert a dict, or text such as "income:1,debt:-1", into columns with 1 or -1."""
    parts = [f"{column}:{sign}" for column, sign in value.items()] if isinstance(value, dict) else value
    found = {}
    for part in names(name, parts):
        column, _, sign = part.rpartition(":")
        found[column.strip()] = _as_number(sign)
    if "" in found or not set(found.values()) <= {1, -1}:
        raise ValueError(f"{name} must give each column 1 or -1, as in income:1,debt:-1; got {value!r}.")
    return {column: int(sign) for column, sign in found.items()}


def row(name: str, value: Any) -> int:
    """Convert a parameter that is a row of a file, counted from 1.

    Returns
    -------
    int
        The row's number, or False for none.

    Examples
    --------
    >>> from fairlib import course
    >>> course.row("header", "3")
    3
    """
    return False if str(value).lower() == "false" else int(whole(1)(name, value))


def _as_number(value: Any) -> Any:
    try:
        return float(value) if isinstance(value, str) else value
    except ValueError:
        return value
