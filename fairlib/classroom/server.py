"""Serve the students' page, to this machine or to a room. Voilà finds a port, and checks the token.

Every tab's screen lives in this one process: a kernel each, and Jupyter's front end, would keep a class of
thirty waiting for minutes.
"""

import json
import re
import secrets
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path
from typing import Any

from jupyter_server.auth.decorator import allow_unauthenticated
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.utils import url_path_join
from threadpoolctl import threadpool_limits
from tornado.httputil import url_concat
from tornado.ioloop import IOLoop
from tornado.web import HTTPError
from tornado.websocket import WebSocketClosedError, WebSocketHandler
from traitlets.config import Config
from voila.app import Voila

from ..widgets.screen import Screen, asset
from .lesson import Lesson
from .lobby import Lobby
from .mirror import Mirror
from .reveal import Reveal

COOKIE = "fairlib-browser"
PAGE = (
    "<!doctype html><html lang='en'><meta charset='utf-8'><meta name='viewport' content='width=device-width'>"
    "<title>Is this model fair?</title><link rel='icon' href='data:,'><style>{style}</style>"
    "<main>{body}</main>"
)
NO_ENTRY = (
    "<h1>This link does not open the exercise</h1><p>It may be mistyped, or the exercise may have been "
    "restarted, which gives it a new link. Ask your lecturer for the link. Your earlier answers are safe.</p>"
)
FULL = (
    "<h1>The room is full</h1><p>It has {cap} places. Close any other tab that shows this exercise, or wait "
    "for somebody to finish, and then reload this page. Answers that you gave earlier are safe.</p>"
)


class Room(Voila):  # type: ignore[misc]
    cap: int
    lecturers_key: str
    folder: Path
    lesson: Lesson
    students: set["Tab"]
    workers = ThreadPoolExecutor(3)  # so that one slow ending, or the projector, holds up nobody else

    def init_handlers(self) -> list[Any]:
        return [(url_path_join(self.server_url, "screen"), Tab), ("(.*)", Page)]

    @property
    def display_url(self) -> str:
        """Voilà prints this once it has found a free port."""
        host = socket.gethostname() if self.ip in ("", "0.0.0.0") else self.ip
        page, token = f"http://{host}:{self.port}{self.base_url}", {"token": self.token} if self.token else {}
        projector = url_concat(page, token | {"reveal": self.lecturers_key})
        students = url_concat(page, token)
        return f"\nThe room is ready.\nFor students:      {students}\nFor the projector: {projector}\n"


class Visit(JupyterHandler):
    @property
    def room(self) -> Room:
        return self.settings["voila"]  # type: ignore[no-any-return]

    @property
    def for_projector(self) -> bool:
        return secrets.compare_digest(
            self.get_argument("reveal", "").encode(), self.room.lecturers_key.encode()
        )

    @property
    def has_no_place(self) -> bool:
        return len(self.room.students) >= self.room.cap and not self.for_projector

    @property
    def browser(self) -> str:
        known = self.get_cookie(COOKIE) or ""
        return known if re.fullmatch("[0-9a-f]{32}", known) else secrets.token_hex(16)


class Page(Visit):
    @allow_unauthenticated
    def get(self, path: str) -> None:
        if not self.current_user or path != self.room.server_url:
            return self._reply(404 if self.current_user else 403, NO_ENTRY)
        if self.has_no_place:
            return self._reply(503, FULL.format(cap=self.room.cap))
        self.set_cookie(COOKIE, self.browser, expires_days=180, httponly=True, samesite="Lax")
        script = asset("assistant.js") + asset("page.js", "fairlib.classroom")
        return self._reply(200, f"<p>Getting ready…</p><script type='module'>{script}</script>")

    def _reply(self, status: int, body: str) -> None:
        self.set_status(status)
        self.write(PAGE.format(style=asset("page.css", "fairlib.classroom"), body=body))


class Tab(Visit, WebSocketHandler):
    """Tornado takes a tab's messages in order, and each only when the last has been dealt with."""

    _mirror: Mirror | None = None

    async def get(self) -> None:
        if not self.current_user or self.has_no_place:
            raise HTTPError(403)
        await super().get()

    async def open(self) -> None:
        room, browser, projector = self.room, self.browser, self.for_projector
        if not projector:
            room.students.add(self)

        def begin() -> dict[str, Any]:
            screen: Screen = (
                Reveal(room.folder, room.lesson) if projector else Lobby(room.folder, room.lesson, browser)
            )
            self._mirror = Mirror(screen)
            return self._mirror.picture()

        await self._reply(begin)

    async def on_message(self, message: str | bytes) -> None:
        if mirror := self._mirror:
            await self._reply(lambda: mirror.take(json.loads(message)))

    async def _reply(self, work: Callable[[], dict[str, Any]]) -> None:
        reply = await IOLoop.current().run_in_executor(self.room.workers, work)
        try:
            await self.write_message(reply)
        except WebSocketClosedError:  # while the work was being done
            self.on_close()

    def on_close(self) -> None:
        self.room.students.discard(self)
        if self._mirror:
            self._mirror.close()


def serve(
    folder: Path, room: bool, cap: int, seed: int, voila_arguments: list[str], pairs: bool = False
) -> None:
    config = Config(Voila={"ip": "0.0.0.0" if room else "127.0.0.1", "open_browser": not room})
    app = Room.instance(config=config)
    app.cap, app.lecturers_key, app.students = cap, secrets.token_urlsafe(12), set()
    app.folder, app.lesson = folder.resolve(), Lesson(seed, twins=not pairs)
    app.initialize([str(files("fairlib.notebooks") / "panel.ipynb"), *voila_arguments])
    if room or app.ip not in ("127.0.0.1", "localhost", "::1"):
        app.token = app.token or secrets.token_hex(8)
    # A tab that vanishes without a word, as on a phone, gives up its place when it misses a ping.
    app.tornado_settings = {"websocket_ping_interval": 60} | app.tornado_settings
    # With no token, a foreign web page could reach this one by pointing its own name at 127.0.0.1.
    app.tornado_settings["allow_remote_access"] = bool(app.token)
    print(f"Answers are saved in {folder}. There are {cap} places. Ctrl-C stops the server.", flush=True)
    threadpool_limits(1)  # the cores serve other visitors
    app.lesson.scorecard("", None)  # fitted before anybody waits for it
    app.start()
