"""What each of chapter 17's parameters may be. docs/batch.md explains them."""

from typing import Any

from ..course import choice, flag, horizons_of, learners_of, names, number, optional, row, text, whole
from ..course.parameters import Kind, numbers_of

DELTA = 0.05  # the chance that a bound may fail
SYMBOLS = {"alpha": "α", "epsilon": "ε", "batch_size": "k", "penalty": "C"}  # of what can be varied
READING = ["sep", "decimal", "encoding", "header", "sheet"]


def own_or(*options: str) -> Kind:
    """Make a converter for one of a few words, or for `module:name`, which stays text."""

    def convert(name: str, value: Any) -> Any:
        value = text(name, value).strip()
        if ":" in value:
            return value
        if not options:
            raise ValueError(f"{name} must be written module:name, as in mine:{name}; got {value!r}.")
        return choice(*options)(f"{name}, if not module:name,", value)

    return convert


PARAMETERS: dict[str, Kind] = {
    "dataset": choice("compas", "german", "adult"),
    **dict.fromkeys(["data", "label", "positive"], optional(text)),
    **dict.fromkeys(["similar_on", "drop"], names),
    "distance": optional(own_or()),
    "auditor": optional(own_or()),
    "pick": choice("largest", "mildest", "random"),
    "learners": learners_of,
    "hypotheses": own_or("stumps", "scores", "tree", "logistic"),
    "arrivals": own_or("iid", "adversary"),
    "horizons": horizons_of,
    "alpha": number(0, 1, closed=True),
    "epsilon": number(0, 1),
    "batch_size": whole(2),
    "penalty": optional(number(0, closed=True)),
    "vary": optional(choice(*SYMBOLS)),
    "values": numbers_of,
    "seed": whole(0),
    "n_seeds": whole(1),
    "n_jobs": whole(1),
    "scheduler": optional(text),
    "out_dir": text,
    "trust": flag,
    **dict.fromkeys(READING, optional(text)),
    "header": optional(row),
}
