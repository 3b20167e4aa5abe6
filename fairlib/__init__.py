"""Individual fairness without a metric: learning online from an auditor's complaints.

The library has three floors, and each stands on those before it.

1. ``paper`` is the method of Bechavod, Jung and Wu (2020), and nothing else. Start there.
2. ``game``, ``hypotheses``, ``learners``, ``auditors``, ``evaluation``, ``baselines`` and ``estimators`` run
   it on tables, with default constants, our own learners and the bounds.
3. The other folders are our tools.

All but ``paper`` load only when they are first used, so that ``paper`` runs where there is nothing but NumPy.
"""

from functools import cache
from typing import Any

from . import paper as paper
from ._utils.migrations import open_old_pickles
from .version import VERSION

__version__ = VERSION
open_old_pickles()


def __getattr__(name: str) -> Any:
    find, _, public = _lazy_names()
    return public if name == "__all__" else find(name)


def __dir__() -> Any:
    return __getattr__("__all__")


@cache
def _lazy_names() -> Any:
    import lazy_loader

    return lazy_loader.attach_stub(__name__, __file__)  # as listed in __init__.pyi
