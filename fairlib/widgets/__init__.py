"""What the reader clicks on. Importing this loads ipywidgets, which `import fairlib` does not."""

from .explore import explore, slider

__all__ = ["explore", "slider"]
