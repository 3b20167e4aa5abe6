"""An interview's result in plain words, and the page that can be handed to a colleague."""

from .findings import Findings
from .page import write_report

__all__ = ["Findings", "write_report"]
