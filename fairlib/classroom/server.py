"""Serve the students' page with Voilà, to this machine or to a room.

Each open tab has a kernel of its own.
"""

import os
import re
import secrets
import socket
from importlib.resources import files
from pathlib import Path
from typing import Any

import tornado.web
from papermill.parameterize import parameterize_notebook
from tornado.httputil import url_concat
from traitlets.config import Config
from voila.app import Voila
from voila.tornado.handler import TornadoVoilaHandler

COOKIE = "fairlib-browser"
FULL = (
    "<!doctype html><meta name='viewport' content='width=device-width'><title>The room is full</title>"
    "<h1>The room is full</h1><p>It has {cap} places. Close any other tab that shows this exercise, or wait "
    "for somebody to finish, and then reload this page. Answers that you gave earlier are safe.</p>"
)


class Page(TornadoVoilaHandler):  # type: ignore[misc]
    arriving = 0  # visitors whose kernels are not yet counted

    @tornado.web.authenticated
    async def get(self, path: str | None = None) -> None:
        room: Room = self.settings["voila"]
        if path:
            raise tornado.web.HTTPError(404)
        self.reveal = secrets.compare_digest(
            self.get_argument("reveal", "").encode(), room.lecturers_key.encode()
        )
        if len(self.kernel_manager) + Page.arriving >= room.cap and not self.reveal:
            self.set_status(503)
            self.write(FULL.format(cap=room.cap))
            return
        known = self.get_cookie(COOKIE) or ""
        self.browser = known if re.fullmatch("[0-9a-f]{32}", known) else secrets.token_hex(16)
        self.set_cookie(COOKIE, self.browser, expires_days=180, httponly=True, samesite="Lax")
        self.xsrf_token  # noqa: B018  (reading it sets the cookie without which a closing tab cannot end its kernel)

        Page.arriving += 1
        try:
            chunks = self.get_generator()
            head = await anext(chunks)
        finally:
            Page.arriving -= 1
        self.write(_dressed(head))
        async for chunk in chunks:
            self.write(_dressed(chunk))
            self.flush()


class Room(Voila):  # type: ignore[misc]
    cap: int
    lecturers_key: str

    def init_handlers(self) -> list[Any]:
        handlers = super().init_handlers()
        return [(url, Page if kind is TornadoVoilaHandler else kind, *rest) for url, kind, *rest in handlers]

    @property
    def display_url(self) -> str:
        """Voilà prints this once it has found a free port."""
        host = socket.gethostname() if self.ip in ("", "0.0.0.0") else self.ip
        page, token = f"http://{host}:{self.port}{self.base_url}", {"token": self.token} if self.token else {}
        projector = url_concat(page, token | {"reveal": self.lecturers_key})
        return f"\nFor students:      {url_concat(page, token)}\nFor the projector: {projector}\n"


def serve(folder: Path, room: bool, cap: int, seed: int, voila_arguments: list[str]) -> None:
    def with_parameters(page: Page, notebook: Any, cwd: str) -> Any:
        notebook.metadata.update(title="Is this model fair?", papermill={})
        for cell in notebook.cells:
            cell.metadata.setdefault("tags", [])
        given = {"folder": str(folder.resolve()), "seed": seed, "browser": page.browser}
        return parameterize_notebook(notebook, given | {"view": "class" if page.reveal else "student"})

    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the cores serve other visitors
    config = Config(
        Voila={"ip": "0.0.0.0" if room else "127.0.0.1", "open_browser": not room},
        VoilaConfiguration={
            "file_allowlist": [],
            "allow_template_override": "NO",
            "allow_theme_override": "NO",
            "prelaunch_hook": with_parameters,
        },
        # For a tab that vanishes without a word, as on a phone. A connected kernel is never ended.
        MappingKernelManager={"cull_idle_timeout": 300, "cull_interval": 10},
        KernelManager={"transport": "tcp" if os.name == "nt" else "ipc"},  # many kernels would race for ports
        VoilaExecutor={"startup_timeout": 300},
    )
    app = Room.instance(config=config)
    app.cap, app.lecturers_key = cap, secrets.token_urlsafe(12)
    app.initialize([str(files("fairlib.notebooks") / "panel.ipynb"), *voila_arguments])
    if room or app.ip not in ("127.0.0.1", "localhost", "::1"):
        app.token = app.token or secrets.token_hex(8)
    print(f"Answers are saved in {folder}. There are {cap} places. Ctrl-C stops the server.", flush=True)
    app.start()


def _dressed(html: str) -> str:
    """With our style, and without the icon font that Voilà would fetch from the internet."""
    style = files("fairlib.classroom").joinpath("page.css").read_text("utf-8")
    return re.sub(r'<link[^>]*href="https://[^>]*>', "", html).replace(
        "</head>", f"<style>{style}</style></head>"
    )
