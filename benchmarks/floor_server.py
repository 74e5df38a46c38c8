"""The least that a tool can cost on the SDK: one insert, over HTTP, with no bridge and no wait for the disk."""

import sqlite3
import sys

import uvicorn
from mcp.server import MCPServer

store = sqlite3.connect(f"{sys.argv[1]}.db", isolation_level=None)
store.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; CREATE TABLE shouts (message)")
server = MCPServer("floor", log_level="WARNING")


@server.tool()
async def shout(message: str) -> str:
    return str(store.execute("INSERT INTO shouts VALUES (?)", [message]).lastrowid)


app = server.streamable_http_app(json_response=True, stateless_http=True)
uvicorn.run(app, uds=sys.argv[1], log_level="warning", timeout_keep_alive=600)
