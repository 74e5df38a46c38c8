"""The scripted model's server, on a loopback port and, for agents with no network, on a Unix socket."""

import contextlib
import json
import shutil
import socketserver
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.rig.model.script import Call, Fail, Hold, Say, replies
from tests.rig.model.wires import wire_for
from tests.rig.waiting import until

DONE = Say("Done.")


class Model:
    def __init__(self):
        self.requests = []  # those that offer tools, oldest first
        self.side_requests = []
        self._turns, self._holds = [], []
        self.socket = Path(tempfile.mkdtemp(prefix="model-", dir="/tmp")) / "s"
        self._servers = [
            ThreadingHTTPServer(("127.0.0.1", 0), _Handler),
            socketserver.ThreadingUnixStreamServer(str(self.socket), _Handler),
        ]
        for server in self._servers:
            server.model, server.daemon_threads = self, True
            threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        self.port = self._servers[0].server_port
        self.url = f"http://127.0.0.1:{self.port}"

    def on(self, words, *steps):
        """Take these steps whenever the newest prompt holds `words`. Any other prompt gets "Done."."""
        self._turns.insert(0, (words, replies(steps)))
        self._holds += [step for step in steps if isinstance(step, Hold)]

    def heard(self, words, results=0, timeout=90, explain=None):
        """Wait for the request that brings a prompt with `words`, and that many tool results after it."""

        def found():
            return next((r for r in self.requests if words in r.prompt and len(r.results) >= results), None)

        def seen():
            lines = [f"{r.prompt[:200]!r}: {[text[:200] for text in r.results]}" for r in self.requests]
            return "\n".join(
                [f"The model waits for {words!r}. It has had:", *lines, explain() if explain else ""]
            )

        return until(found, timeout, seen)

    def steps_for(self, request):
        """What to answer. Blocks at each Hold."""
        if not request.tools:
            self.side_requests.append(request)
            return [DONE]
        self.requests.append(request)
        turn = next((turn for words, turn in self._turns if words in request.prompt), [])
        steps = turn[request.step] if request.step < len(turn) else []
        for step in steps:
            if isinstance(step, Hold):
                step.block()
        return [step for step in steps if isinstance(step, Say | Call | Fail)] or [DONE]

    def close(self):
        for hold in self._holds:
            hold.release()
        for server in self._servers:
            server.shutdown()
            server.server_close()
        shutil.rmtree(self.socket.parent)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle(self):
        with contextlib.suppress(ConnectionError):  # an interrupted agent hangs up
            super().handle()

    def do_GET(self):
        self._send(404, "application/json", "{}")

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        if not (wire := wire_for(path)):
            self._send(404, "application/json", "{}")
            return
        request = wire.read(path, json.loads(body))
        steps = self.server.model.steps_for(request)
        if fail := next((step for step in steps if isinstance(step, Fail)), None):
            self._send(fail.status, "application/json", json.dumps(wire.error(fail)), fail.headers)
        else:
            self._send(200, *wire.reply(request, steps))

    def _send(self, status, content_type, text, headers=None):
        body = text.encode()
        self.send_response(status)
        for name, value in {
            "Content-Type": content_type,
            "Content-Length": len(body),
            **(headers or {}),
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
