"""Thirty simulated visitors in one room, on loopback. Their browsers run on the server's own cores."""

import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil
from browser.lab import TIMED, Room, chromium
from speed import Figures

N_VISITORS, N_ANSWERS, PAUSE = 30, 8, 8  # a visitor answers about every eight seconds
# Each visitor's own browser presses the buttons, as soon as they show, so that all thirty act at once.
ARRIVING = """async (name) => {
    const shown = async (selector, words = "") => {
        for (;;) {
            const all = [...document.querySelectorAll(selector)];
            const found = all.find((each) => each.offsetParent && each.textContent.includes(words));
            if (found) return found;
            await new Promise((wake) => setTimeout(wake, 100));
        }
    };
    (await shown("input")).value = name;
    for (const words of ["Begin", "Answer the questions", "Start"]) (await shown("button", words)).click();
    await shown("h3", "Question 1 of");
    window.arrived = Date.now() / 1000;
}"""
ANSWERING = f"""([n, pause]) => {{ window.times = []; (async () => {{
    for (let turn = 0; turn < n; turn++) {{
        await new Promise(wake => setTimeout(wake, 1000 * pause * (0.5 + Math.random())));
        times.push(await ({TIMED})(document.querySelector(turn % 2 ? '.fl-key-f' : '.fl-key-u')));
    }}
}})() }}"""


def thirty_visitors(*options: str) -> Figures:
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        closing(Room(Path(folder), "--room", *options)) as room,
    ):
        pages = [room.visit(browser) for _ in range(N_VISITORS)]
        for n, page in enumerate(pages):
            page.set_default_timeout(120_000)
            page.add_init_script(f"({ARRIVING})('simulated {n}')")
        link, start = room.link(), time.time() + 10
        for page in pages:
            page.evaluate(
                "([to, at]) => setTimeout(() => location.assign(to), at - Date.now())", [link, 1000 * start]
            )
        assert time.time() < start
        for page in pages:
            page.wait_for_url(link)
        arrived = [page.wait_for_function("window.arrived", polling=500).json_value() for page in pages]
        yield "until all have their first question, seconds", max(arrived) - start

        for page in pages:
            page.evaluate(ANSWERING, [N_ANSWERS, PAUSE])
        for page in pages:
            page.wait_for_function(f"times.length == {N_ANSWERS}", polling=1000)
        times = np.ravel([page.evaluate("times") for page in pages])
        yield from zip(
            ["an answer, median ms", "an answer, 95th percentile ms"],
            np.percentile(times, [50, 95]),
            strict=True,
        )
        yield (
            "memory of the server (PSS), GB",
            psutil.Process(room.process.pid).memory_full_info().pss / 2**30,
        )

        start = time.perf_counter()
        pages[0].goto(room.link("the projector"))
        pages[0].locator(".fl-columns").wait_for()
        yield "the projector's view, seconds", time.perf_counter() - start
