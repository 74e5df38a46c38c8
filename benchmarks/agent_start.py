"""What hive adds to an agent's own start: its launch beyond a bare tmux's, the bridge, and the first hook."""

import contextlib
import subprocess

import psutil

from benchmarks.rig import StdioClient, mebibytes, median_of, milliseconds, throwaway_user
from benchmarks.stand_in import PROGRAM, StandIn
from tests.rig.user import User

ROUNDS = 15
MOST_MILLISECONDS, MOST_MEBIBYTES = 150, 20


def launch(user: User) -> tuple[float, float]:
    """Until the agent's first instruction: from a spawn, and from `tmux new-session` on a running server."""
    agent, tmux = StandIn(user), ["tmux", "-f", "/dev/null", "-S", str(user.home.runtime / "bare.sock")]

    def spawn(number: int) -> float:
        order = {"name": f"ling{number}", "argv": [PROGRAM]}
        return agent.delay("started", lambda: user.call("agent", "spawn", **order))

    def bare(_: int) -> float:
        return agent.delay("started", lambda: subprocess.run([*tmux, "new", "-d", PROGRAM], check=True))

    user.client.hello()
    try:
        return median_of(ROUNDS, spawn), median_of(ROUNDS, bare)
    finally:
        subprocess.run([*tmux, "kill-server"], check=False)


def measure(user: User) -> None:
    spawned, bare = launch(user)
    identity, bridges = {"HIVE_TOKEN": user.token("ling0")}, []
    with contextlib.ExitStack() as stack:

        def connect() -> None:
            bridges.append(StdioClient(user.home.bin / "hive-bridge", identity))
            stack.callback(bridges[-1].close)
            bridges[-1].request("tools/list", {})

        bridge = median_of(ROUNDS, lambda _: milliseconds(connect))
        memory = mebibytes(bridges[-1].process) + mebibytes(psutil.Process(user.ling("ling0")["pid"]))
    once = {"input": b"{}", "env": identity, "check": True}
    hook = median_of(ROUNDS, lambda _: milliseconds(subprocess.run, [user.home.bin / "hive-hook"], **once))
    print(f"launch: {spawned:.0f} ms, against {bare:.0f} ms for tmux alone")
    print(f"bridge, to its list of tools: {bridge:.0f} ms")
    print(f"one hook: {hook:.0f} ms")
    for figure, most, unit in (
        (spawned - bare + bridge + hook, MOST_MILLISECONDS, "ms, if the agent overlaps none of them"),
        (memory, MOST_MEBIBYTES, "MiB resident, for the bridge and the shell that records the exit"),
    ):
        print(f"added: {figure:.1f} {unit} ({'missed: ' if figure > most else ''}at most {most})")


if __name__ == "__main__":
    with throwaway_user() as throwaway:
        measure(throwaway)
