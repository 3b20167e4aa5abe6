"""What a learner can share with its copy, so that a stream can afford to copy it in every call."""

from typing import Any, Self


class Unchanging:
    """Something large that never changes."""

    def __deepcopy__(self, memo: object) -> Self:
        return self


class UnchangingItems(list[Any]):
    """A list that may grow, of large things that never change."""

    def __deepcopy__(self, memo: object) -> Self:
        return type(self)(self)
