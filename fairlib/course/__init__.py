"""The course's own machinery: notebook parameters, exercise checks, editions and batch runs."""

from .exercises import expect, self_check
from .parameters import (
    check_parameters,
    choice,
    directions,
    flag,
    has_reader,
    horizons_of,
    learners_of,
    names,
    number,
    optional,
    row,
    text,
    whole,
)

__all__ = [
    "check_parameters",
    "choice",
    "directions",
    "expect",
    "flag",
    "has_reader",
    "horizons_of",
    "learners_of",
    "names",
    "number",
    "optional",
    "row",
    "self_check",
    "text",
    "whole",
]
