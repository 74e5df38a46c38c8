"""What a host and a ling on it cost the hub: `python -m benchmarks.hosts [LINGS]`. Real sshd, on loopback."""

import contextlib
import os
import sys

import psutil

from benchmarks.rig import (
    Figures,
    StdioClient,
    idle_percent,
    mebibytes,
    median_of,
    milliseconds,
    throwaway_user,
)
from tests.rig.machines import Machine, Machines
from tests.rig.user import User

ROUND_TRIP_MS = 20
CALLS = 40
IDLE_SECONDS = 10


def shouts(bridge: StdioClient) -> float:
    def shout() -> object:
        return bridge.call("hivemind", command="shout", event_type="progress", message="Working")

    return median_of(CALLS, lambda _: milliseconds(shout))


def far_bridge(user: User, far: Machine, name: str) -> StdioClient:
    """The host's own copy of the link, on its forwarded socket."""
    (data,) = far.disk.glob(".local/share/hive-host/*")
    runtime = f"/tmp/hive-{os.getuid()}-{data.name}"
    program = user.script(
        "far-bridge", f"exec {sys.executable} -I -S {data}/link/run.py bridge {data} {runtime}"
    )
    return StdioClient(program, {"HIVE_TOKEN": user.token(name)})


def measure(user: User, machines: Machines, count: int) -> Figures:
    far = machines.add("far", slots=count + 1)
    hub = psutil.Process(user.hub_pid())
    (ssh,) = [child for child in hub.children() if "-M" in child.cmdline()]
    user.spawn("first", host="far", cwd="~")
    figures = {"idle CPU of hub and ssh, 1 ling (%)": idle_percent([hub.pid, ssh.pid], IDLE_SECONDS)}
    before = mebibytes(hub)
    figures["spawn (ms)"] = median_of(count, lambda n: milliseconds(user.spawn, f"l{n}", host="far", cwd="~"))
    with contextlib.ExitStack() as stack:
        bridges = [
            stack.enter_context(contextlib.closing(far_bridge(user, far, f"l{n}"))) for n in range(count)
        ]
        figures[f"idle CPU of hub and ssh, {count + 1} lings (%)"] = idle_percent(
            [hub.pid, ssh.pid], IDLE_SECONDS
        )
        figures["hub's memory per ling (MiB)"] = (mebibytes(hub) - before) / count
        figures["ssh's memory per host (MiB)"] = mebibytes(ssh)
        figures["bridge's memory per ling, on the host (MiB)"] = mebibytes(bridges[0].process)
        user.spawn("near")
        near = StdioClient(user.home.bin / "hive-bridge", {"HIVE_TOKEN": user.token("near")})
        figures["call, local (ms)"] = shouts(stack.enter_context(contextlib.closing(near)))
        began = sum(hub.cpu_times()[:2])
        figures["call, remote (ms)"] = shouts(bridges[0])
        figures["hub's CPU per call (ms)"] = (sum(hub.cpu_times()[:2]) - began) * 1000 / CALLS
        far.link.delay = ROUND_TRIP_MS / 2000
        figures[f"call, remote, {ROUND_TRIP_MS} ms round trip (ms)"] = shouts(bridges[0])
    return figures


if __name__ == "__main__":
    with throwaway_user() as user, contextlib.closing(Machines(user)) as machines:
        for label, figure in measure(user, machines, int(sys.argv[1]) if sys.argv[1:] else 19).items():
            print(f"{label:48}{figure:8.2f}")
