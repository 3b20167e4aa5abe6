"""The explorable: one screen on which the reader plays the paper's game, in three stages.

Its state and its logic are in this folder, and need only NumPy. So the same code runs in a notebook's kernel
and, through Pyodide, in a browser. Each stage has a few actions, and a `view` of plain numbers and words. The
scripts in `drawing/` draw a view and send back the name of an action. They hold no step of the method.

The exception is `cast.py`, in which the rest of the library works out the people and the rules beforehand.
"""

import json
from typing import Any

from .applicants import RealApplicants
from .three_rules import ThreeRules
from .tug_of_war import TugOfWar


class Explorable:
    """The three stages, behind one method that takes a message and returns one."""

    def __init__(self, cast: dict[str, Any]) -> None:
        self.stages: dict[str, Any] = {
            "rules": ThreeRules(cast["five"]),
            "tug": TugOfWar(cast["five"]),
            "applicants": RealApplicants(cast["german"]),
        }

    def views(self) -> str:
        """Write every stage's view as JSON."""
        return _as_json({name: stage.view() for name, stage in self.stages.items()})

    def answer(self, message: str) -> str:
        """Take an action such as `["rules", "judge", [1, 0]]`, and return the new view or a refusal."""
        name, action, *arguments = json.loads(message)
        stage = self.stages[name]
        try:
            getattr(stage, action)(*arguments)
        except ValueError as refusal:
            return _as_json({"refusal": str(refusal)})
        return _as_json({"views": {name: stage.view()}})


def _as_json(view: dict[str, Any]) -> str:
    return json.dumps(view, default=lambda array: array.tolist())
