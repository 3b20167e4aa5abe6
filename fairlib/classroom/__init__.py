"""A whole class as auditors: the students' page, its server, and what their answers amount to."""

from .folder import HandedIn, read_class, read_kinds
from .lesson import Lesson
from .lobby import Lobby
from .opinions import Opinions
from .reveal import Reveal

__all__ = ["HandedIn", "Lesson", "Lobby", "Opinions", "Reveal", "read_class", "read_kinds"]
