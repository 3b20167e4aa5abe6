"""Serve the students' page, to this machine or to a room.

Every tab's screen lives in this one process. A kernel for each, and Jupyter's front end, would keep a class
of thirty waiting for minutes.
"""

import asyncio
import json
import re
import secrets
import socket
import webbrowser
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits
from tornado.httpserver import HTTPServer
from tornado.httputil import url_concat
from tornado.netutil import bind_sockets
from tornado.web import Application, HTTPError, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from ..pages import asset, render_verbatim
from .lesson import Lesson
from .lobby import Lobby
from .mirror import Mirror
from .reveal import Reveal

COOKIE = "fairlib-browser"
USUAL_PORT = 8866
LOCAL = ["127.0.0.1", "localhost", "::1", "[::1]"]
WORKERS = ThreadPoolExecutor(3)  # so that one slow ending, or the projector, holds up nobody else


@dataclass
class Room:
    """What all visitors share. Without a `token`, only this machine is served."""

    folder: Path
    lesson: Lesson
    places: int
    token: str
    lecturers_key: str = field(default_factory=lambda: secrets.token_urlsafe(12))
    students: set["Tab"] = field(default_factory=set)


class Visit(RequestHandler):
    def initialize(self, room: Room) -> None:
        self.room = room

    @property
    def may_enter(self) -> bool:
        if self.room.token:
            return self._gives("token", self.room.token)
        # A foreign web page could otherwise reach this one, by pointing its own name at 127.0.0.1.
        return self.request.host_name in LOCAL

    @property
    def for_projector(self) -> bool:
        return self._gives("reveal", self.room.lecturers_key)

    @property
    def has_no_place(self) -> bool:
        return len(self.room.students) >= self.room.places and not self.for_projector

    @property
    def browser(self) -> str:
        known = self.get_cookie(COOKIE) or ""
        return known if re.fullmatch("[0-9a-f]{32}", known) else secrets.token_hex(16)

    def _gives(self, argument: str, secret: str) -> bool:
        return secrets.compare_digest(self.get_argument(argument, "").encode(), secret.encode())


class Page(Visit):
    def get(self, path: str) -> None:
        if not self.may_enter:
            self.set_status(403)
        elif path != "/":
            self.set_status(404)
        elif self.has_no_place:
            self.set_status(503)
        else:
            self.set_cookie(COOKIE, self.browser, expires_days=180, httponly=True, samesite="Lax")
        self.set_header("Content-Security-Policy", "frame-ancestors 'self'")
        page = render_verbatim(
            "room/page.html",
            status=self.get_status(),
            places=self.room.places,
            style=asset("fairlib.classroom", "page.css"),
            script=asset("fairlib.widgets", "assistant.js") + asset("fairlib.classroom", "page.js"),
        )
        self.write(page)


class Tab(Visit, WebSocketHandler):
    """Tornado takes a tab's messages in order, and each only when the last has been dealt with."""

    _mirror: Mirror | None = None

    async def get(self) -> None:
        if not self.may_enter or self.has_no_place:
            raise HTTPError(403)
        await super().get()

    async def open(self) -> None:
        if not self.for_projector:
            self.room.students.add(self)
        await self._reply(self._begin)

    def _begin(self) -> dict[str, Any]:
        room = self.room
        if self.for_projector:
            self._mirror = Mirror(Reveal(room.folder, room.lesson))
        else:
            self._mirror = Mirror(Lobby(room.folder, room.lesson, self.browser))
        return self._mirror.picture()

    async def on_message(self, message: str | bytes) -> None:
        if mirror := self._mirror:
            await self._reply(lambda: mirror.take(json.loads(message)))

    async def _reply(self, work: Callable[[], dict[str, Any]]) -> None:
        reply = await asyncio.get_running_loop().run_in_executor(WORKERS, work)
        try:
            await self.write_message(reply)
        except WebSocketClosedError:  # while the work was being done
            self.on_close()

    def on_close(self) -> None:
        self.room.students.discard(self)
        if self._mirror:
            self._mirror.close()


def serve(
    folder: Path, lesson: Lesson, places: int, shared: bool, ip: str, port: int | None, browser: bool
) -> None:
    """Serve the page until Ctrl-C. It needs a token if it is `shared`, or other machines can reach it."""
    token = secrets.token_hex(8) if shared or ip not in LOCAL else ""
    room = Room(folder.resolve(), lesson, places, token)
    print(f"Answers are saved in {folder}. There are {places} places. Ctrl-C stops the server.", flush=True)
    threadpool_limits(1)  # the cores serve other visitors
    lesson.scorecard("", None)  # fitted before anybody waits for it
    with suppress(KeyboardInterrupt):
        asyncio.run(_listen(room, ip, port, browser))


async def _listen(room: Room, ip: str, port: int | None, browser: bool) -> None:
    application = Application(
        [("/screen", Tab, {"room": room}), ("(.*)", Page, {"room": room})],
        websocket_ping_interval=60,  # a tab that vanishes without a word gives up its place at a missed ping
        log_function=lambda request: None,  # the addresses hold secrets
    )
    sockets = _bind(ip, port)
    HTTPServer(application).add_sockets(sockets)
    host = socket.gethostname() if ip in ("", "0.0.0.0", "::") else f"[{ip}]" if ":" in ip else ip
    students = url_concat(
        f"http://{host}:{sockets[0].getsockname()[1]}/", {"token": room.token} if room.token else {}
    )
    projector = url_concat(students, {"reveal": room.lecturers_key})
    print(f"The room is ready.\nFor students:      {students}\nFor the projector: {projector}", flush=True)
    if browser:
        WORKERS.submit(webbrowser.open, students)
    await asyncio.Event().wait()


def _bind(ip: str, port: int | None) -> list[socket.socket]:
    """Take the port that was asked for. Otherwise take the usual one or, if that is in use, any free one."""
    if port is None:
        with suppress(OSError):
            return bind_sockets(USUAL_PORT, ip)
    try:
        return bind_sockets(port or 0, ip)
    except (OSError, OverflowError) as error:
        raise OSError(
            f"The page cannot be served at {ip}, port {port}: {error}. Try another --port or --ip."
        ) from None
