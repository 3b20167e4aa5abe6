"""Where each module of an earlier release went. Old programs and pickles find their names through here."""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

MOVED = {
    "arrays": "_utils.arrays",
    "auditors": "auditors.simulated auditors.voting",
    "bounds": "evaluation.bounds",
    "cells": "tables.column_types",
    "certificate": "evaluation.certificate",
    "checks": "_utils.checks",
    "comparator": "evaluation.best_fair",
    "conformance": "evaluation.conformance",
    "datasets": "tables.datasets",
    "distances": "auditors.distances",
    "encoding": "tables.encoding",
    "frozen": "learners.fixed hypotheses.outside_models",
    "groups": "evaluation.groups",
    "hypotheses": "hypotheses.listed",
    "interview.goals": "interview.families.goals",
    "interview.guess": "interview.choosers.guess",
    "interview.questions": "interview.teaching interview.choosers.by_guess",
    "models.file": "models.fair_model",
    "policy": "hypotheses.policy",
    "problem": "learners learners.warm_start evaluation.free_baselines tables.splitting",
    "protocol": "game.game game.rounds",
    "rules": "hypotheses.rules",
    "settings": "game.settings",
    "sitting": "sitting.batches",
    "sitting_file": "sitting.file",
    "storage": "_utils.storage",
    "streams": "game.arrivals",
    "study": "tables.roles tables.new_rows _utils.storage",
    "unlisted": "hypotheses.oracle_only",
    "violations": "evaluation.violations",
}
RENAMED = {
    "frozen": {"Frozen": "FixedPlayer", "fixed_player": "FixedPlayer", "frozen_game": "fixed_game"},
    "interview.questions": {"Questioner": "Guesser"},
}


def keep_old_paths() -> None:
    for old, homes in MOVED.items():
        path, sources = f"fairlib.{old}", [import_module(f"fairlib.{home}") for home in homes.split()]
        # An old path is now a folder, or one file under a new name, or has been split over several.
        module = sys.modules.setdefault(path, sources[0] if len(sources) == 1 else ModuleType(path))
        if module not in sources:
            vars(module)["__getattr__"] = partial(_forward, old, sources)
        parent, _, name = path.rpartition(".")
        setattr(sys.modules[parent], name, module)


def _forward(old: str, sources: list[ModuleType], name: str) -> Any:
    renamed = RENAMED.get(old, {})
    names = {each: source for source in sources for each in vars(source) if not each.startswith("__")}
    if name == "__all__":
        return [each for each in [*names, *renamed] if not each.startswith("_")]
    if (new := renamed.get(name, name)) not in names:
        raise AttributeError(f"module 'fairlib.{old}' has no attribute {name!r}")
    return getattr(names[new], new)
