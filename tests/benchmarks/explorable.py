"""The explorable in Chromium, from a plain server on loopback."""

import json
import tempfile
import time
from pathlib import Path

import numpy as np
from browser.lab import chromium, jupyter_lab
from browser.site import served_site
from speed import Figures

from fairlib.explorable import Explorable
from fairlib.explorable.cast import cast

N_CLICKS = 19  # of the last stage's twenty
# From a click to the frame after the answer has been drawn.
TIMED = """button => new Promise(done => {
    const section = button.closest('section');
    const start = performance.now();
    new MutationObserver((_, observer) => {
        if (section.ariaBusy == 'true') return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    }).observe(section, {attributeFilter: ['aria-busy']});
    button.click();
})"""


def complaints(page, stage: str) -> list[float]:
    """Time complaints about the widest gap, which make the learner work hardest."""
    page.get_by_role("navigation", name="Stages").get_by_role("button", name=stage).click()
    people = page.locator("button.person, button.applicant")
    times = []
    for _ in range(N_CLICKS):
        chances = [int(words.strip(" %")) for words in people.locator(".chance, .bar b").all_inner_texts()]
        for person in (np.argmax(chances), np.argmin(chances)):
            people.nth(int(person)).click()
        label = "Treated unfairly" if np.ptp(chances) > 11 else "No unfair pair"
        times.append(page.get_by_role("button", name=label).evaluate(TIMED))
    return times


def native_milliseconds() -> float:
    screen = Explorable(cast())
    times = []
    for _ in range(N_CLICKS):
        chances = screen.stages["applicants"].view()["chances"]
        start = time.perf_counter()
        screen.answer(json.dumps(["applicants", "judge", [int(chances.argmax()), int(chances.argmin())]]))
        times.append(1000 * (time.perf_counter() - start))
    return np.median(times)


def in_a_browser() -> Figures:
    with tempfile.TemporaryDirectory() as scratch, served_site(Path(scratch)) as site, chromium() as browser:
        with site.visit(browser, "play/") as page:
            page.locator(".person").first.wait_for()
            yield "explorable: first screen, seconds", page.evaluate("performance.now()") / 1000
            page.locator("[data-ready]").wait_for()
            yield "explorable: start, seconds", page.evaluate("performance.now()") / 1000
            yield "explorable: download, MB", site.megabytes()
            for stage in ["Three rules", "Real applicants"]:
                times = complaints(page, stage)
                yield f"explorable: a click in {stage}, median ms", np.median(times)
                yield f"explorable: a click in {stage}, slowest ms", max(times)
            yield (
                "explorable: that median ÷ Python's own work, natively",
                np.median(times) / native_milliseconds(),
            )
        with jupyter_lab(Path(scratch, "lab"), browser) as lab:
            lab.open("04_online_fair_batch")
            yield (
                "explorable: a click in JupyterLab, median ms",
                np.median(complaints(lab.page, "Real applicants")),
            )
