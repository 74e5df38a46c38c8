"""`hive mcp --http` serves this machine's clients that have the token, as a coordinator."""

import json
import stat
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

PING = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"})


@pytest.mark.full
async def test_the_sdks_client_coordinates_through_it(hive, served):
    from mcp import Client
    from mcp.client.streamable_http import streamable_http_client
    from mcp.shared._httpx_utils import create_mcp_http_client

    hive.spawn("ada")
    async with (
        create_mcp_http_client({"Authorization": f"Bearer {served.token}"}) as http,
        Client(streamable_http_client(served.url, http_client=http)) as client,
    ):
        status = await client.call_tool("agent", {"command": "status"})
        peek = await client.call_tool("agent", {"command": "peek", "agent_id": "ada"})

    assert [ling["name"] for ling in json.loads(status.content[0].text)["agents"]] == ["ada"]
    assert (peek.is_error, "human" in peek.content[0].text) == (True, True)


def test_it_refuses_all_but_a_local_client_with_its_token(hive, served):
    def status(method="POST", **headers):
        connection = HTTPConnection(urlsplit(served.url).netloc, timeout=30)
        usual = {
            "Authorization": f"Bearer {served.token}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
        }
        connection.request(method, "/mcp", PING, usual | headers)
        with connection.getresponse() as reply:
            return reply.status

    assert status() == status(Origin="http://localhost:6274") == 200
    human = hive.home.token_file("human").read_text()
    assert status(Authorization="") == status(Authorization=f"Bearer {human}") == 401
    assert status(Host="localhost.example") == status(Origin="https://example.com") == 403
    assert status("GET") == 405
    assert status(**{"Content-Length": "5000000"}) == 413
    listening = [each for each in psutil.Process(served.pid).net_connections() if each.status == "LISTEN"]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]
    assert stat.S_IMODE(hive.home.token_file("http").stat().st_mode) == 0o600

    taken = hive.run("mcp", "--http", urlsplit(served.url).port, check=False)
    assert "cannot be opened" in taken.stderr
