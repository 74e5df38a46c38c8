"""A loopback relay before a real Ollama, which records what is embedded and misbehaves on request."""

import json
import threading
import urllib.error
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class OllamaFront(ThreadingHTTPServer):
    def __init__(self, behind):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.behind = behind
        self.texts = []
        self.refuses = lambda text: False
        self.dimensions = None
        self.flowing = threading.Event()
        self.flowing.set()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def close(self):
        self.flowing.set()
        self.shutdown()
        self.server_close()


class _Relay(BaseHTTPRequestHandler):
    def do_GET(self):
        self._relay(None)

    def do_POST(self):
        front, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        texts = [body["input"]] if isinstance(body["input"], str) else body["input"]
        if any(map(front.refuses, texts)):
            return self._reply(400, b'{"error": "the input length exceeds the context length"}')
        front.texts += texts
        front.flowing.wait()
        return self._relay(json.dumps(body | {"dimensions": front.dimensions}).encode())

    def _relay(self, body):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(self.server.behind + self.path, body) as reply:
                self._reply(200, reply.read())
        except urllib.error.HTTPError as error:
            self._reply(error.code, error.read())
        except OSError:
            self.close_connection = True

    def _reply(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
