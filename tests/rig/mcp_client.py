"""The SDK's real client on the real bridge."""

import contextlib
import json
import os

from mcp import Client, StdioServerParameters

from tests.rig.user import HIVE


class Refused(Exception):
    """The tool's result had isError."""


class Session:
    def __init__(self, client):
        self.client = client

    async def tools(self):
        return {tool.name: tool for tool in (await self.client.list_tools()).tools}

    async def call(self, tool, command=None, /, **params):
        result = await self.client.call_tool(tool, {**params, **({"command": command} if command else {})})
        value = json.loads(result.content[0].text)
        if result.is_error:
            raise Refused(value["error"])
        return value


@contextlib.asynccontextmanager
async def mcp_session(user, ling=None, **options):
    """As a ling, with the bare environment that agents give their servers; or else as a coordinator."""
    if ling:
        bridge = str(user.home.bin / "hive-bridge")
        server = StdioServerParameters(command=bridge, env={"HIVE_TOKEN": user.token(ling)})
    else:
        server = StdioServerParameters(command=HIVE, args=["mcp"], env=dict(os.environ), cwd=user.repo)
    async with Client(server, **options) as client:
        yield Session(client)
