"""The places of a room. A browser takes one, however many tabs it opens or connections it drops."""

from typing import Generic, TypeVar

MOST_TABS = 3  # of one browser, since each has a screen in the server's memory
T = TypeVar("T")


class Places(Generic[T]):
    def __init__(self, size: int) -> None:
        self.size = size
        self.holders: dict[T, str] = {}  # by tab, the oldest first

    def admit(self, holder: str) -> bool:
        """Say whether a browser has a place, or can have one."""
        present = set(self.holders.values())
        return holder in present or len(present) < self.size

    def take(self, holder: str, tab: T) -> list[T]:
        """Seat a tab, and return the browser's older tabs that must make way for it."""
        self.holders[tab] = holder
        own = [each for each, whose in self.holders.items() if whose == holder]
        return own[:-MOST_TABS]

    def give_back(self, tab: T) -> None:
        self.holders.pop(tab, None)
