"""A researcher's folder, filled from the docs' own examples."""

import re
import shlex

import numpy as np
import pandas as pd
from places import ROOT


def example(page, heading):
    """The first Python block under a heading, and the arguments of the first command."""
    section = (ROOT / "docs" / page).read_text("utf-8").split(f"## {heading}\n")[1]
    python, shell = (re.search(rf"```{kind}\n(.*?)```", section, re.S)[1] for kind in ("python", "sh"))
    return python, shlex.split(shell)


def researchers_folder(folder):
    """Write `loans.csv` and `mine.py`, and return the documented command that takes them."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"name": [f"applicant {i}" for i in range(400)]})
    table["income"] = rng.integers(20_000, 90_000, 400)
    table["debt"] = rng.integers(50, size=400)
    table["region"] = rng.choice(["north", "south"], 400)
    table["Repaid"] = np.where(table.income + rng.normal(0, 20_000, 400) > 55_000, "yes", "no")
    folder.mkdir(exist_ok=True)
    table.to_csv(folder / "loans.csv", sep=";", index=False)
    source, command = example("batch.md", "Measuring the theorems")
    (folder / "mine.py").write_text(source)
    return command
