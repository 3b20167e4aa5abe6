"""A person as the auditor, one chosen pair at a time.

An interview joins three parts, and each has a folder with a file for each kind: which pairs may be asked
about (`questions`), which is asked next (`choosers`), and which model the complaints give (`families`).
"""

from .interview import Interview, load_record
from .outcome import Outcome
from .questions import Question

__all__ = ["Interview", "Outcome", "Question", "load_record"]
