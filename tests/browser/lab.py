"""A private JupyterLab, or a class's room, on loopback and in headless Chromium."""

import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from fairlib.course.editions import for_students
from fairlib.course.runner import find_notebook

SESSION = "window.jupyterapp?.shell.currentWidget?.sessionContext"
KERNEL = f"{SESSION}?.session?.kernel"
IDLE = f"{KERNEL}?.status == 'idle' && {KERNEL}.connectionStatus == 'connected'"
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


@dataclass
class Lab:
    page: Page
    folder: Path
    url: str
    token: str

    def open(self, name: str, **parameters: object) -> None:
        """Open a chapter, cut off after its last widget and any advice on it, and run it."""
        notebook = for_students(nbformat.read(find_notebook(name), 4))
        last = max(
            i
            for i, cell in enumerate(notebook.cells)
            if cell.cell_type == "code"
            and re.search(r"(explorable|explore|fl\.panel|next_step)\(", cell.source)
        )
        del notebook.cells[last + 1 :]
        defaults = next(cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", []))
        defaults.source += "".join(f"\n{key} = {value!r}" for key, value in parameters.items())
        nbformat.write(notebook, self.folder / f"{name}.ipynb")
        self.page.goto(f"{self.url}/lab/workspaces/{name}/tree/{name}.ipynb?token={self.token}")
        self.run_all()

    def run_all(self) -> None:
        self.page.wait_for_function(IDLE)
        self.command("notebook:run-all-cells")

    def restart(self) -> None:
        self.command("notebook:clear-all-cell-outputs")
        self.page.evaluate(f"{SESSION}.restartKernel()")

    def command(self, name: str, **arguments: object) -> None:
        self.page.evaluate("async ([c, a]) => { await jupyterapp.commands.execute(c, a) }", [name, arguments])


class Server:
    """A command that serves on loopback, with "{port}" in its arguments filled in."""

    def __init__(self, folder: Path, *command: str) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.folder, self.url, self.log = folder, f"http://127.0.0.1:{self.port}", folder / "server.log"
        self._command = [*(part.format(port=self.port) for part in command), "--no-browser"]
        self.start()

    def start(self) -> None:
        private = {
            f"JUPYTER_{kind}_DIR": str(self.folder / f".{kind}") for kind in ("CONFIG", "DATA", "RUNTIME")
        }
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                self._command, cwd=self.folder, env=os.environ | private, stdout=log, stderr=log
            )
        for _ in range(300):
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return
            time.sleep(0.2)

    def close(self) -> None:
        self.process.terminate()
        self.process.wait()

    def visit(self, browser: Browser, **options: object) -> Page:
        """A new visitor, whose browser reaches nothing but this server."""
        page = browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options).new_page()
        page.set_default_timeout(90_000)
        page.route(lambda address: not address.startswith(self.url), lambda route: route.abort())
        page.on("dialog", lambda dialog: dialog.accept())  # "leave this page?"
        return page


class Room(Server):
    def __init__(self, folder: Path, *options: str) -> None:
        program = str(Path(sys.executable).with_name("fairlib-course"))
        super().__init__(folder, program, "play", "--ip=127.0.0.1", "--port={port}", *options)

    def link(self, who: str = "students") -> str:
        while not (found := re.search(rf"For {who}: +(\S+)", self.log.read_text())):
            assert self.process.poll() is None, self.log.read_text()
            time.sleep(0.1)
        return found[1]

    def enter(self, page: Page, name: str, then: str | None = "Answer the questions") -> Page:
        page.goto(self.link())
        page.get_by_label("Your name").fill(name)
        page.get_by_role("button", name="Begin").click()
        if then:
            page.get_by_role("button", name=then).click()
        if then == "Answer the questions":
            page.get_by_role("button", name="Start", exact=True).click()
        return page


def require(program: str) -> None:
    if not shutil.which(program):
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)(f"There is no {program} on PATH.")


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def jupyter_lab(folder: Path, browser: Browser) -> Iterator[Lab]:
    for name, values in SETTINGS.items():
        path = folder / f".CONFIG/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    token = secrets.token_hex(16)
    arguments = ["--ip=127.0.0.1", "--port={port}", "--allow-root", f"--IdentityProvider.token={token}"]
    offline = ["--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"]
    with closing(Server(folder, sys.executable, "-m", "jupyterlab", *arguments, *offline)) as server:
        yield Lab(server.visit(browser, viewport={"width": 1366, "height": 900}), folder, server.url, token)


def press(screen: Locator, label: str) -> None:
    """Press a button of the explorable, and wait for Python's answer."""
    screen.get_by_role("button", name=label, exact=True).click()
    screen.locator("section[aria-busy=false]").wait_for()


def wait_for_keys(page: Page) -> None:
    """A screen's script, which listens for its keys, loads a moment after the screen shows."""
    page.locator("button[aria-keyshortcuts]:visible").first.wait_for()


TIMED = """button => new Promise(done => {
    const message = button.closest('.fl-panel').querySelector('.fl-message').parentNode;
    const start = performance.now();
    new MutationObserver((_, observer) => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    }).observe(message, {childList: true});
    button.click();
})"""


def repaint_milliseconds(page: Page, rounds: int = 12) -> list[float]:
    """From the click that files a complaint to the frame after the panel's last change."""
    times = []
    for _ in range(rounds):
        cards = page.locator(".fl-picks > button:visible")
        cards.first.click()
        cards.last.click()
        page.get_by_role("heading", name="Do the differences justify it?").wait_for()
        page.wait_for_timeout(600)  # or the next press would count as a double click
        times.append(page.get_by_role("button", name="Treated unfairly").evaluate(TIMED))
    return times


def answer_milliseconds(page: Page, turn: int) -> float:
    """From an answer to the frame that shows the next question.

    Answers alternate, so that the message changes.
    """
    page.locator(".fl-busy").wait_for(state="detached")
    return page.get_by_role("button", name=["Unfair", "Fair"][turn % 2], exact=True).evaluate(TIMED)
