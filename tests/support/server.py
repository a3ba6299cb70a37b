"""A real HTTP server on loopback, in threads, so that it serves any process or event loop."""

import mimetypes
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit


@dataclass
class Reply:
    body: str | bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    type: str | None = "text/html; charset=utf-8"


@dataclass
class Request:
    method: str
    path: str
    headers: dict  # lower-case names


class Server:
    """`routes` maps a path to HTML, a Reply, or a function of the handler.

    The function returns HTML or a Reply, or None once it has written its own response.
    """

    def __init__(self, host="127.0.0.1", tls=None):
        self.routes: dict[str, str | bytes | Reply | Callable] = {}
        self.requests: list[Request] = []
        self.closing = threading.Event()  # a slow route waits on this instead of sleeping
        self._folders: list[tuple[str, Path]] = []
        self._http = _QuietServer((host, 0), _Handler)
        self._http.site = self
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.port = self._http.server_address[1]
        self.host = f"{host}:{self.port}"
        self.origin = f"{'https' if tls else 'http'}://{self.host}"
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()

    def url(self, path="/"):
        return self.origin + path

    def add(self, path, route):
        """Serve `route` at `path`, and return its URL."""
        self.routes[path] = route
        return self.url(path)

    def mount(self, prefix, folder):
        """Serve a folder's files under `prefix`, which ends in a slash."""
        self._folders.append((prefix, Path(folder)))
        return self.url(prefix)

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def find(self, target):
        path = unquote(urlsplit(target).path)
        for key in (target, path):
            if key in self.routes:
                return self.routes[key]
        for prefix, folder in self._folders:
            file = folder / path.removeprefix(prefix)
            file = file / "index.html" if file.is_dir() else file
            if path.startswith(prefix) and file.is_file():
                return Reply(file.read_bytes(), type=mimetypes.guess_type(file)[0])
        return Reply("Not found", 404)

    def close(self):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


class _QuietServer(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):  # clients hang up on purpose
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        site = self.server.site
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        site.requests.append(Request(self.command, self.path, headers))
        route = site.find(self.path)
        reply = route(self) if callable(route) else route
        if reply is None:
            self.close_connection = True
            return
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        defaults = {"Content-Type": reply.type, "Content-Length": len(body)}
        for name, value in (defaults | reply.headers).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    do_GET = do_POST = do_HEAD = do_OPTIONS = do_CONNECT = answer  # noqa: N815

    def log_message(self, *_):
        pass
