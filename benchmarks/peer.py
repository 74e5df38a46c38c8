"""cli-agent-orchestrator, with the same stand-in agent. Its tmux socket and port are the throwaway user's own."""

import concurrent.futures
import contextlib
import os
import socket
import subprocess
from pathlib import Path

import httpx

from benchmarks.rig import Figures, StdioClient, call_times, idle_percent, mebibytes, median_of
from benchmarks.stand_in import PROGRAM, StandIn
from tests.rig.user import User
from tests.rig.waiting import until


def measure(user: User, server_program: Path) -> Figures:
    agent = StandIn(user, last_line="[Message from")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    path = f"{server_program.parent}{os.pathsep}{os.environ['PATH']}"
    os.environ.update(PATH=path, SHELL="/bin/bash", CAO_API_PORT=str(port), FASTMCP_CHECK_FOR_UPDATES="off")
    (user.root / "home/.bash_profile").write_text(f"PATH={path}\nPS1='$ '\n")
    tmux_socket = Path(os.environ["TMUX_TMPDIR"], f"tmux-{os.getuid()}", "default")
    with contextlib.ExitStack() as stack:
        api = stack.enter_context(httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120))
        stack.callback(subprocess.run, ["tmux", "-S", tmux_socket, "kill-server"])
        server = subprocess.Popen(
            [server_program], cwd=user.repo, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        stack.callback(server.wait)
        stack.callback(server.kill)
        until(lambda: _is_up(api), 120)

        outfit = {"provider": PROGRAM, "agent_profile": "developer", "working_directory": str(user.repo)}
        first = api.post("/sessions", params=outfit).raise_for_status().json()
        terminals = [first["id"]]

        def spawn(_: object = None) -> None:
            made = api.post(
                f"/sessions/{first['session_name']}/terminals", params={**outfit, "caller_id": first["id"]}
            )
            terminals.append(made.raise_for_status().json()["id"])

        def connect(terminal: str) -> StdioClient:
            client = StdioClient(server_program.with_name("cao-mcp-server"), {"CAO_TERMINAL_ID": terminal})
            stack.callback(client.close)
            return client

        figures = {"spawn": median_of(7, lambda _: agent.delay("started", spawn))}
        with concurrent.futures.ThreadPoolExecutor(3) as pool:
            list(pool.map(spawn, range(21 - len(terminals))))
            pid = subprocess.check_output(["tmux", "-S", tmux_socket, "display", "-p", "#{pid}"])
            figures["idle 20"] = idle_percent([server.pid, int(pid)])
            boss, *clients = pool.map(connect, terminals)

        def send(client: StdioClient, number: int, message: str) -> None:
            result = client.call("send_message", receiver_id=terminals[number], message=message)
            if not result["structuredContent"]["success"]:
                raise SystemExit(f"The peer refused: {result}")

        figures["dispatch"] = median_of(9, lambda n: agent.delay("mark0", lambda: send(boss, n + 1, "mark0")))
        # A message to a busy agent is only stored, as a shout is.
        api.post(f"/terminals/{first['id']}/input", params={"message": "stay-busy"}).raise_for_status()
        until(lambda: api.get(f"/terminals/{first['id']}").json()["status"] == "processing")
        figures |= call_times((clients, lambda client: send(client, 0, "x" * 200)))[0]
        return {**figures, "memory": mebibytes(clients[0].process)}


def _is_up(api: httpx.Client) -> bool:
    with contextlib.suppress(httpx.TransportError):
        return api.get("/health").is_success
    return False
