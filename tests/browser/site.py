"""The built site, on a plain static server."""

import subprocess
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from places import ROOT

FOLDER = "site"  # it is served below the root, as on GitHub Pages


class Quiet(SimpleHTTPRequestHandler):
    def log_request(self, code, size=None):
        self.server.served.append((self.path, int(code)))

    def log_error(self, *arguments):
        pass


class Site:
    def __init__(self, folder, server):
        self.folder = folder / FOLDER
        self.url = f"http://127.0.0.1:{server.server_port}/{FOLDER}/"
        self.served = server.served = []
        self.elsewhere = []

    @contextmanager
    def visit(self, browser, path, **options):
        """A new visitor, whose browser reaches nothing but this server."""
        self.served.clear()
        with browser.new_context(**{"viewport": {"width": 1280, "height": 900}} | options) as context:
            context.route(lambda address: not address.startswith((self.url, "blob:")), self._refuse)
            page = context.new_page()
            page.goto(self.url + path)
            yield page

    def _refuse(self, route):
        self.elsewhere.append(route.request.url)
        route.abort()

    def megabytes(self):
        """The size of all that the last visitor was sent."""
        paths = [path.partition("?")[0] for path, code in self.served if code == 200]
        return sum((self.folder.parent / path.strip("/")).stat().st_size for path in paths) / 1e6


@contextmanager
def served_site(folder, repository=""):
    command = ["make", "site", f"BUILD={folder}", f"REPOSITORY={repository}"]
    built = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert built.returncode == 0, built.stdout + built.stderr
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield Site(folder, server)
        server.shutdown()
