"""Linear programmes, solved or refused for their real cause."""

from typing import Any

from scipy.optimize import linprog

from .arrays import Floats


class Infeasible(ValueError):
    """The constraints contradict each other."""


def minimise(costs: Any, rows: Any, limits: Any, **options: Any) -> Floats:
    """Find the x that minimises costs·x subject to rows·x ≤ limits.

    `options` are those of SciPy's `linprog`.
    """
    solution = linprog(costs, rows, limits, **options)
    if solution.status == 2:
        raise Infeasible("No policy meets these limits.")
    if not solution.success:
        raise RuntimeError(f"The linear programme's solver failed: {solution.message}")
    x: Floats = solution.x
    return x
