"""People as rows: reading a file, the roles of its columns, and their encoding as numbers.

A game needs only the encoding and the shipped data, so the rest loads when it is first used.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)  # as listed in __init__.pyi
