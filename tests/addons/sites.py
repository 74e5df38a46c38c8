"""A web server on loopback that answers as it is told to, and keeps what it was asked."""

import contextlib
import json
import threading
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: Message
    body: object


class Site(ThreadingHTTPServer):
    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.address = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.address}"
        self.answers, self.requests, self.connections = {}, [], 0
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def serve(self, path, body="", kind="text/html", status=200, method="GET", **headers):
        """A dict or a list is sent as JSON, and a function gives the body in pieces. Returns the URL."""
        if isinstance(body, dict | list):
            body, kind = json.dumps(body), "application/json; charset=utf-8"
        self.answers[method, path] = status, {"Content-Type": kind, **headers}, body
        return self.url + path

    def verify_request(self, request, address):
        self.connections += 1
        return True

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def pieces(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            yield self.rfile.read(int(self.headers.get("Content-Length", 0)))
            return
        while size := int(self.rfile.readline(), 16):
            yield self.rfile.read(size + 2)[:-2]
        self.rfile.readline()

    def answer(self):
        url, sent = urlsplit(self.path), b"".join(self.pieces())
        query = dict(parse_qsl(url.query))
        self.server.requests.append(
            Request(self.command, url.path, query, self.headers, json.loads(sent or "null"))
        )
        missing = 404, {"Content-Type": "application/json"}, '{"message": "Not Found"}'
        status, headers, body = self.server.answers.get((self.command, url.path), missing)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        with contextlib.suppress(OSError):
            for piece in body() if callable(body) else [body]:
                self.wfile.write(piece.encode() if isinstance(piece, str) else piece)

    do_GET = do_POST = do_PUT = do_DELETE = answer

    def log_message(self, *_):
        pass
