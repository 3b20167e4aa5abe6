"""Print the benchmark, with each target and whether it is met. docs/benchmark.md gives the method."""

import operator
import shutil
import tempfile
import time
from pathlib import Path

import audits
import numpy as np
import pandas as pd
import speed
from browser.lab import jupyter_lab, repaint_milliseconds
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
    "Hedge round ÷ bare": ("≤", 2),
    "remembering round ÷ bare": ("≤", 3),
    "Context-FTPL: a call a draw ÷ all at once": ("≥", 5),
    "a round at 20,000 ÷ at 2,000 (worst learner)": ("≤", 1.2),
    "memory a round ÷ a row of weights": ("≤", 0.5),
    "best fair policy: seconds": ("≤", 5),
    "a million rows ÷ 100,000": ("≤", 12),
    "a million rows: peak GB": ("≤", 2),
    "click to repaint, median ms": ("≤", 100),
    "the whole course: seconds": ("≤", 240),
    "the slowest notebook: seconds": ("≤", 60),
}


def report(title: str, table: pd.DataFrame) -> None:
    def verdict(name: str) -> str:
        if name not in TARGETS:
            return ""
        sign, target = TARGETS[name]
        met = {"≤": operator.le, "≥": operator.ge}[sign](table.loc[name], target).all()
        return f"{sign} {target}: {'met' if met else 'MISSED'}"

    shown = table.map(lambda x: f"{x:,.0f}" if abs(x) >= 30 else f"{x:.1f}" if abs(x) >= 3 else f"{x:.3f}")
    print(f"\n{title}\n{shown.assign(target=table.index.map(verdict)).to_string()}", flush=True)


def in_use() -> speed.Figures:
    with tempfile.TemporaryDirectory() as scratch:
        if shutil.which("chromium"):
            with jupyter_lab(Path(scratch, "lab")) as lab:
                lab.open("03_be_the_auditor")
                yield "click to repaint, median ms", np.median(repaint_milliseconds(lab.page))
        else:
            print("Click to repaint is not measured: there is no chromium on PATH.")
        start = time.perf_counter()
        if failures := execute(course_notebooks(), Path(scratch), cwd=Path(scratch)):
            raise RuntimeError(failures)
        yield "the whole course: seconds", time.perf_counter() - start
        executed = [pd.read_json(path, typ="series").metadata for path in Path(scratch).glob("*.ipynb")]
        yield "the slowest notebook: seconds", max(metadata["papermill"]["duration"] for metadata in executed)


if __name__ == "__main__":
    report("Stumps, online, five seeds", pd.DataFrame({name: audits.online(name) for name in NAMES}))
    report("Scores, held out, five seeds", pd.DataFrame({name: audits.held_out(name) for name in NAMES}))
    figures = dict([*speed.rounds(), *speed.comparator(), *speed.rows(), *in_use()])
    report("Speed and growth", pd.Series(figures).to_frame("measured"))
