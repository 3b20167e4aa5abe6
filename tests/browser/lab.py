"""A private JupyterLab on loopback, with a copy of the course, in headless Chromium."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import nbformat
from playwright.sync_api import Page, sync_playwright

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
        """Open a chapter, cut off after its last widget, and run it."""
        notebook = for_students(nbformat.read(find_notebook(name), 4))
        last = max(
            i
            for i, cell in enumerate(notebook.cells)
            if cell.cell_type == "code" and ("explore(" in cell.source or "fl.panel(" in cell.source)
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


@contextmanager
def served(module: str, folder: Path, *arguments: str) -> Iterator[tuple[Page, str]]:
    """Start a Jupyter server, with "{port}" in its arguments filled in, and a page that reaches only it."""
    private = {f"JUPYTER_{kind}_DIR": str(folder / f".{kind}") for kind in ("CONFIG", "DATA", "RUNTIME")}
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    command = [sys.executable, "-m", module, "--no-browser", *(a.format(port=port) for a in arguments)]
    with (folder / "server.log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, env=os.environ | private, stdout=log, stderr=log)
    try:
        for _ in range(300):
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.2)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1366, "height": 900})
            page.set_default_timeout(90_000)
            page.route(lambda address: not address.startswith(url), lambda route: route.abort())
            page.on("dialog", lambda dialog: dialog.accept())  # "leave this page?"
            yield page, url
    finally:
        server.terminate()
        server.wait()


@contextmanager
def jupyter_lab(folder: Path) -> Iterator[Lab]:
    for name, values in SETTINGS.items():
        path = folder / f".CONFIG/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    token = secrets.token_hex(16)
    arguments = ["--ip=127.0.0.1", "--port={port}", "--allow-root", f"--IdentityProvider.token={token}"]
    offline = ["--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"]
    with served("jupyterlab", folder, *arguments, *offline) as (page, url):
        yield Lab(page, folder, url, token)


def repaint_milliseconds(page: Page, rounds: int = 12) -> list[float]:
    """From the click that files a complaint to the frame after the panel's last change."""
    timed = """button => new Promise(done => {
        const message = button.closest('.fl-panel').querySelector('.fl-message').parentNode;
        const start = performance.now();
        new MutationObserver((_, observer) => {
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
        }).observe(message, {childList: true});
        button.click();
    })"""
    times = []
    for _ in range(rounds):
        cards = page.get_by_role("button", name="Choose card")
        cards.first.click()
        cards.last.click()
        page.get_by_text("Do the differences justify it?").wait_for()
        page.wait_for_timeout(600)  # or the next press would count as a double click
        times.append(page.get_by_role("button", name="Treated unfairly").evaluate(timed))
    return times
