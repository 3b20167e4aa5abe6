"""Individual fairness without a metric: learning online from an auditor's complaints.

Nine files hold the method of Bechavod, Jung and Wu (2020). Read them in this order:

1. ``hypotheses/policy.py``: hypotheses, and the policies that mix them
2. ``game/rounds.py``: a batch, a verdict and a complaint
3. ``auditors/simulated.py``: the auditor
4. ``game/game.py``: Algorithm 1, Fair-Batch
5. ``learners/reduction.py``: a complaint becomes two fake examples
6. ``hypotheses/oracle.py``: the oracle and the separator
7. ``learners/ftpl.py``: Context-FTPL
8. ``evaluation/best_fair.py``: the best fair policy, and regret against it
9. ``evaluation/bounds.py``: the theorems

The other files of those folders support these nine. Most other folders are our own tools, which the paper's
code never imports, and which load only when they are first used.
"""

import lazy_loader

from ._utils.migrations import open_old_pickles
from .version import VERSION

__version__ = VERSION
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)  # as listed in __init__.pyi
open_old_pickles()
