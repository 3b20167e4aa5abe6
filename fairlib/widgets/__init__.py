"""What the reader clicks on. Importing this loads ipywidgets, which `import fairlib` does not."""

from .explorable_screen import explorable
from .explore import explore, slider
from .interview_screen import InterviewScreen
from .panel import Panel

__all__ = ["InterviewScreen", "Panel", "explorable", "explore", "slider"]
