"""The generic scenarios of the MCP conformance suite, against `hive mcp --http`."""

import json
import subprocess
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from tests.rig.installs import conda_program, npm_program

SCENARIOS = ("server-initialize", "ping", "tools-list", "dns-rebinding-protection")


@pytest.fixture
def url_with_token(served):
    """The suite cannot send a token, so this adds one, and passes all else on as it is, Host included."""

    class AddsToken(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            connection = HTTPConnection(urlsplit(served.url).netloc, timeout=30)
            connection.request(
                self.command, self.path, body, {**self.headers, "Authorization": f"Bearer {served.token}"}
            )
            with connection.getresponse() as reply:
                self.send_response_only(reply.status)
                for header in reply.getheaders():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(reply.read())

        do_GET = do_POST

    with ThreadingHTTPServer(("127.0.0.1", 0), AddsToken) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/mcp"
        server.shutdown()


@pytest.mark.full
def test_the_generic_scenarios_pass(url_with_token, tmp_path):
    node = conda_program("nodejs", "22.12.0", "node")
    suite = npm_program("@modelcontextprotocol/conformance", "0.1.16", "conformance")
    for scenario in SCENARIOS:
        results = tmp_path / scenario
        argv = [
            node,
            suite,
            "server",
            "--url",
            url_with_token,
            "--scenario",
            scenario,
            "--output-dir",
            results,
        ]
        done = subprocess.run(argv, capture_output=True, text=True, timeout=120)
        checks = [check for file in results.rglob("checks.json") for check in json.loads(file.read_text())]
        assert (done.returncode, {check["status"] for check in checks}) == (0, {"SUCCESS"}), (
            done.stdout + done.stderr
        )
