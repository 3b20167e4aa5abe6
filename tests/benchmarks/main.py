"""Print the benchmark, with each target and whether it is met. docs/benchmark.md gives the method."""

import operator
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import chain
from pathlib import Path

import audits
import explorable
import interviews
import numpy as np
import oracles
import pandas as pd
import ratings
import rehearsals
import room
import speed
import streams
import twins
from browser.lab import answer_milliseconds, chromium, jupyter_lab, repaint_milliseconds
from reference import NAMES

from fairlib.course.runner import course_notebooks, execute

TARGETS = {
    "Hedge: complaints": ("≤", 450),
    "Hedge: excess": ("≤", 0.01),
    "Context-FTPL: complaints": ("≤", 450),
    "Context-FTPL: excess": ("≤", 0.01),
    "Remembering: complaints": ("≤", 22),
    "Remembering: excess": ("≤", 0.006),
    "2,000 rounds: β": ("≤", 0.001),
    "sitting: fall of β": ("≥", 5),
    "sitting: fall of β, 30 other seeds": ("≥", 5),
    "Hedge round ÷ bare": ("≤", 3),
    "Hedge round ÷ bare, with a lean auditor": ("≤", 3),
    "remembering round ÷ bare": ("≤", 3.5),
    "Hedge round through paper alone ÷ bare": ("≤", 1.5),
    "Context-FTPL: a call a draw ÷ all at once": ("≥", 5),
    "a round at 20,000 ÷ at 2,000 (worst learner)": ("≤", 1.2),
    "memory a round ÷ a row of weights": ("≤", 0.5),
    "best fair policy: seconds": ("≤", 5),
    "a million rows ÷ 100,000": ("≤", 12),
    "a million rows: peak GB": ("≤", 2),
    "click to repaint, median ms": ("≤", 100),
    "the whole course: seconds": ("≤", 300),
    "answer to next question, median ms": ("≤", 200),
    "an answer at a million rows, median ms": ("≤", 500),
    "an answer at 100 columns, median ms": ("≤", 500),
    "a repair's answer at 100 columns, median ms": ("≤", 500),
    "40 chosen: β": ("≤", 0.005),
    "40 chosen: error over 2,000 batches": ("≤", 0.005),
    "β after": ("≤", 0.01),
    "repair ÷ knowing shrinkage": ("≤", 1),
    "shift in approval rate": ("≤", 0.015),
    "Remembering: one-sided complaints": ("≤", 30),
    "the slowest notebook: seconds": ("≤", 60),
    "40 questions: share": ("≤", 0.04),
    "from labels: share": ("≤", 0.06),
    "ignore, 20 questions: share": ("≤", 0.06),
    "one in ten flipped: share": ("≤", 0.2),
    "one in ten flipped: AUC lost": ("≤", 0.02),
    "certified after ÷ before": ("≤", 0.5),
    "widest protected reach": ("≤", 0.05),
    "a scorecard's answer on Adult, median ms": ("≤", 200),
    "a scorecard's answer at a million rows, median ms": ("≤", 500),
    "a scorecard's answer at 100 columns, median ms": ("≤", 500),
    "a scorecard's start at a million rows, seconds": ("≤", 15),
    "a scorecard at a million rows: peak GB": ("≤", 2),
    "until all have their first question, seconds": ("≤", 20),
    "memory of the server (PSS), GB": ("≤", 5.3),
}
TARGETS |= {
    "tree: β": ("≤", 0.002),
    "tree: gain over the listed class": ("≥", [0, 0, -0.01]),  # COMPAS, Adult, German
    "tree: fits": ("≤", 800),
    "tree: seconds": ("≤", 30),
}
TARGETS |= {f"{label}: β": ("≤", 0.05) for label in audits.AWAY_FROM_THE_USUAL if label != "batches of 2"}
OTHER_ORACLES = {"logistic": 0.005, "pipeline": 0.005, "forest": 0.005, "boosted": 0.02}
for who, beta in (OTHER_ORACLES | {"FTPL, 200 rounds": 0.01, "FTPL": 0.01}).items():
    TARGETS[f"{who}: β"] = ("≤", beta)
    TARGETS[f"{who}: gain over the constant"] = ("≥", [0, 0, -np.inf])
    TARGETS[f"{who}: seconds"] = ("≤", 120)
for who in ("40 questions", "from labels", "ignore, 20 questions"):
    TARGETS[f"{who}: AUC lost"] = ("≤", [0.012, 0.012, 0.032])  # Adult, COMPAS, German
for who in ("ranks", "the largest difference", "strict", "uneven weights", "diminishing returns"):
    TARGETS |= {f"auditor, {who}: share": ("≤", 0.15), f"auditor, {who}: AUC lost": ("≤", 0.03)}
for who, _, _ in streams.ENTRIES:
    TARGETS[f"{who}: stream's β"] = TARGETS[f"{who}: error over AuditedClassifier's"] = ("≤", 0.01)
    TARGETS[f"{who}: a round, median ms"] = ("≤", 25)
    TARGETS[f"{who}: a round, late ÷ early"] = TARGETS[f"{who}: the pickle, late ÷ early"] = ("≤", 1.2)
TARGETS |= {
    "rehearsing: β ÷ allowed": ("≤", 1),
    "rehearsing: error over remembering": ("≤", 0.008),
    "rehearsing: time ÷ Context-FTPL's": ("≤", 2),
}
for who in ["rehearsing", *(f"rehearsing, T = {T}" for T in rehearsals.HORIZONS)]:
    TARGETS |= {f"{who}: complaints": ("≤", 60), f"{who}: regret": ("≤", 0.008)}
TARGETS |= {"explorable: start, seconds": ("≤", 8), "explorable: download, MB": ("≤", 15)}
for where in ["Three rules", "Real applicants", "JupyterLab"]:
    TARGETS[f"explorable: a click in {where}, median ms"] = ("≤", 100)


def report(title: str, table: pd.DataFrame) -> None:
    def verdict(name: str) -> str:
        if name not in TARGETS:
            return ""
        sign, target = TARGETS[name]
        met = {"≤": operator.le, "≥": operator.ge}[sign](table.loc[name], target).all()
        return f"{sign} {target}: {'met' if met else 'MISSED'}"

    shown = table.map(lambda x: f"{x:,.0f}" if abs(x) >= 30 else f"{x:.1f}" if abs(x) >= 3 else f"{x:.4f}")
    print(f"\n{title}\n{shown.assign(target=table.index.map(verdict)).to_string()}", flush=True)


def in_use() -> speed.Figures:
    with tempfile.TemporaryDirectory() as scratch:
        if shutil.which("chromium"):
            with chromium() as browser, jupyter_lab(Path(scratch, "lab"), browser) as lab:
                lab.open("03_be_the_auditor")
                yield "click to repaint, median ms", np.median(repaint_milliseconds(lab.page))
                lab.open("13_forty_questions")
                lab.page.get_by_role("button", name="Start", exact=True).click()
                yield (
                    "answer to next question, median ms",
                    np.median([answer_milliseconds(lab.page, i) for i in range(12)]),
                )
        else:
            print("Click to repaint is not measured: there is no chromium on PATH.")
        start = time.perf_counter()
        if failures := execute(course_notebooks(), Path(scratch), cwd=Path(scratch)):
            raise RuntimeError(failures)
        yield "the whole course: seconds", time.perf_counter() - start
        executed = [pd.read_json(path, typ="series").metadata for path in Path(scratch).glob("*.ipynb")]
        yield "the slowest notebook: seconds", max(metadata["papermill"]["duration"] for metadata in executed)


def by_data(measure: Callable[[str], pd.Series], names: list[str] = NAMES) -> pd.DataFrame:
    return pd.DataFrame({name: measure(name) for name in names})


def figures(*parts: speed.Figures) -> pd.DataFrame:
    return pd.Series(dict(chain(*parts))).to_frame("measured")


PARTS = {
    "oracles": lambda: by_data(oracles.on),
    "oracles-elsewhere": lambda: by_data(oracles.on, oracles.OTHERS).add_prefix("other table, ", axis=0),
    "oracles-speed": lambda: figures(speed.rows(oracles.fit_and_predict)),
    "interview": lambda: by_data(interviews.curve),
    "auditors": interviews.other_auditors,
    "ratings": ratings.real_judges,
    "repair": lambda: by_data(interviews.repair, NAMES[:2]),
    "twins": lambda: twins.rivals(twins.SHIPPED),
    "twins-elsewhere": lambda: twins.rivals(twins.OTHERS).add_prefix("untuned, ", axis=0),
    "twins-auditors": twins.other_auditors,
    "twins-certificates": lambda: by_data(twins.certificates, twins.SHIPPED),
    "twins-speed": lambda: figures(speed.scorecards()),
    "online": lambda: by_data(audits.online),
    "rehearsal-sitting": lambda: by_data(rehearsals.sittings, rehearsals.TABLES),
    "rehearsal": lambda: by_data(rehearsals.long_games, rehearsals.TABLES),
    "rehearsal-adversary": lambda: by_data(rehearsals.against_the_adversary, rehearsals.TABLES),
    "rehearsal-cells": lambda: by_data(rehearsals.only_an_oracle, NAMES[:2]),
    "stream": lambda: by_data(streams.against_a_table),
    "stream-speed": lambda: by_data(lambda name: pd.Series(dict(streams.costs(name)))),
    "penalty": lambda: by_data(audits.default_penalty, [*NAMES, "admissions", "one column decides"]),
    "held-out": lambda: by_data(audits.held_out),
    "one-sided": lambda: by_data(audits.one_sided),
    "speed": lambda: figures(speed.rounds(), speed.comparator(), speed.rows(), speed.answers()),
    "in-use": lambda: figures(in_use()),
    "explorable": lambda: figures(explorable.in_a_browser()),
    "room": lambda: figures(room.thirty_visitors()),
    "room-pairs": lambda: figures(room.thirty_visitors("--pairs")),
}

if __name__ == "__main__":
    for part in sys.argv[1:] or [part for part in PARTS if part != "ratings"]:  # whose data we do not ship
        report(part, PARTS[part]())
