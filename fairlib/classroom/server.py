"""Serve the students' page, to this machine or to a room.

Every tab's screen lives in this one process. A kernel for each, and Jupyter's front end, would keep a class
of thirty waiting for minutes.
"""

import asyncio
import json
import logging
import re
import secrets
import socket
import webbrowser
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits
from tornado.httpserver import HTTPServer
from tornado.httputil import url_concat
from tornado.netutil import bind_sockets
from tornado.web import Application, HTTPError, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from ..pages import asset, render, render_verbatim
from .lesson import Lesson
from .lobby import Lobby
from .mirror import Mirror
from .places import Places
from .reveal import Reveal

LOG = logging.getLogger(__name__)
COOKIE = "fairlib-browser"
USUAL_PORT = 8866
LOCAL = ["127.0.0.1", "localhost", "::1", "[::1]"]
WORKERS = ThreadPoolExecutor(3)  # so that one slow ending, or the projector, holds up nobody else
REPORTER = ThreadPoolExecutor(1)  # a report takes a second, and answers must not queue behind thirty
PING = 60  # seconds; a tab that vanishes without a word gives up its place at a missed ping


@dataclass
class Room:
    """What all visitors share. Without a `token`, only this machine is served."""

    folder: Path
    lesson: Lesson
    places: Places["Tab"]
    token: str
    lecturers_key: str = field(default_factory=lambda: secrets.token_urlsafe(12))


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
        return not (self.for_projector or self.room.places.admit(self.holder))

    @property
    def browser(self) -> str:
        return self._cookie or secrets.token_hex(16)

    @property
    def holder(self) -> str:
        """Who would hold the place. A browser that refuses cookies is known only by its address."""
        return self._cookie or str(self.request.remote_ip)

    @property
    def _cookie(self) -> str:
        given = self.get_cookie(COOKIE) or ""
        return given if re.fullmatch("[0-9a-f]{32}", given) else ""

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
            places=self.room.places.size,
            style=asset("fairlib.classroom", "page.css"),
            script=asset("fairlib.widgets", "assistant.js") + asset("fairlib.classroom", "page.js"),
        )
        self.write(page)


class Tab(Visit, WebSocketHandler):
    """Tornado takes a tab's messages in order, and each only when the last has been dealt with."""

    _mirror: Mirror | None = None
    _working = False
    _gone = False

    async def get(self) -> None:
        if not self.may_enter:
            raise HTTPError(403)
        await super().get()

    async def open(self) -> None:
        if self.has_no_place:
            self._dismiss("full")
            return
        if not self.for_projector:
            for oldest in self.room.places.take(self.holder, self):
                oldest._dismiss("elsewhere")
        with self._serving():
            await self._reply(self._begin, WORKERS)

    async def on_message(self, message: str | bytes) -> None:
        with self._serving():
            press = json.loads(message)
            if press.get("key") == "":
                # The page asks if all is done, and takes no press until it hears. So this joins no queue.
                self._send({"id": press["id"]})
            elif self._mirror:
                workers = REPORTER if self._mirror.asks_for_report(press) else WORKERS
                await self._reply(partial(self._mirror.take, press), workers)

    def on_close(self) -> None:
        self._gone = True
        self.room.places.give_back(self)
        self._let_go_if_gone()

    @contextmanager
    def _serving(self) -> Iterator[None]:
        """Catch any failure, after which Tornado would drop the connection and never call `on_close`."""
        self._working = True
        try:
            yield
        except Exception:
            LOG.exception("A screen failed, and its place was given back.")
            self._dismiss("failed")
        self._working = False
        self._let_go_if_gone()

    def _begin(self) -> dict[str, Any]:
        room = self.room
        if self.for_projector:
            self._mirror = Mirror(Reveal(room.folder, room.lesson))
        else:
            last_name = self.get_argument("name", None)
            self._mirror = Mirror(Lobby(room.folder, room.lesson, self.browser, last_name=last_name))
        return self._mirror.picture()

    async def _reply(self, work: Callable[[], dict[str, Any]], workers: ThreadPoolExecutor) -> None:
        def unless_gone() -> dict[str, Any]:
            return {} if self._gone else work()

        self._send(await asyncio.get_running_loop().run_in_executor(workers, unless_gone))

    def _send(self, reply: dict[str, Any]) -> None:
        """Send without waiting. If the connection has closed meanwhile, `on_close` hears of it."""
        with suppress(WebSocketClosedError):
            asyncio.gather(self.write_message(reply), return_exceptions=True)

    def _dismiss(self, why: str) -> None:
        """Tell the visitor why this tab has no screen. It then waits for a press before it tries again."""
        self._send({"notice": render("room/notice.html", why=why, places=self.room.places.size)})
        self.close()
        self.on_close()  # at once, since a tab that has lost its connection will not answer

    def _let_go_if_gone(self) -> None:
        """Let go of a closed tab's screen, as soon as no worker is using it."""
        if self._gone and self._mirror and not self._working:
            self._mirror.close()
            self._mirror = None


def serve(
    folder: Path, lesson: Lesson, places: int, shared: bool, ip: str, port: int | None, browser: bool
) -> None:
    """Serve the page until Ctrl-C. It needs a token if it is `shared`, or other machines can reach it."""
    token = secrets.token_hex(8) if shared or ip not in LOCAL else ""
    room = Room(folder.resolve(), lesson, Places(places), token)
    print(f"Answers are saved in {folder}. There are {places} places. Ctrl-C stops the server.", flush=True)
    threadpool_limits(1)  # the cores serve other visitors
    lesson.scorecard("", None)  # fitted before anybody waits for it
    with suppress(KeyboardInterrupt):
        asyncio.run(_listen(room, ip, port, browser))


def application(room: Room) -> Application:
    return Application(
        [("/screen", Tab, {"room": room}), ("(.*)", Page, {"room": room})],
        websocket_ping_interval=PING,
        log_function=lambda request: None,  # the addresses hold secrets
    )


async def _listen(room: Room, ip: str, port: int | None, browser: bool) -> None:
    sockets = _bind(ip, port)
    HTTPServer(application(room)).add_sockets(sockets)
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
