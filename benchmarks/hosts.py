"""What hosts and their lings cost the hub: `python -m benchmarks.hosts [HOSTS LINGS_EACH]`. Real sshd, on loopback."""

import contextlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil

from benchmarks.ours import bridge_of, shout
from benchmarks.rig import Figures, StdioClient, idle_percent, median_of, milliseconds, throwaway_user
from hive_tui.link.reporting import report
from tests.rig.machines import Machine, Machines
from tests.rig.user import User

ROUND_TRIP_MS = 20
CALLS = 300
SECONDS = 20
SCREEN = Path(__file__).parents[1] / "tests/agents/claude_screens/streaming-draft.ansi"


def far_bridge(user: User, far: Machine, name: str) -> StdioClient:
    """The host's own copy of the link, on its forwarded socket."""
    data, runtime = far.place.data, far.place.runtime
    program = user.script(
        "far-bridge", f"exec {sys.executable} -I -S {data}/link/run.py bridge {data} {runtime}"
    )
    return StdioClient(program, {"HIVE_TOKEN": user.token(name)})


def latencies(user: User, machines: Machines) -> Figures:
    far, figures = machines.add("far", slots=20), {}
    for number, (where, host, delay) in enumerate(
        [("local", "local", 0), ("remote", "far", 0), (f"{ROUND_TRIP_MS} ms away", "far", ROUND_TRIP_MS)]
    ):
        far.link.delay = delay / 2000
        times: dict[str, list[float]] = {"spawn with a worktree": [], "diff": [], "merge": []}
        for name in (f"l{number}-{n}" for n in range(5)):
            times["spawn with a worktree"].append(milliseconds(user.spawn, name, host=host, worktree=True))
            folder = Path(user.ling(name)["worktree"])
            ((folder if host == "local" else far.file(folder)) / name).write_text("work\n")
            for command in ("diff", "merge"):
                times[command].append(milliseconds(user.call, "agent", command, agent_id=name))
        with contextlib.closing(
            bridge_of(user, name) if host == "local" else far_bridge(user, far, name)
        ) as bridge:
            figures[f"call, {where} (ms)"] = median_of(100, lambda _: milliseconds(shout, bridge))
        figures |= {f"{what}, {where} (ms)": median_of(5, each.__getitem__) for what, each in times.items()}
    return figures


class Swarm:
    """Stand-ins for Claude Code: they show a recorded screen of its, and this process sends their hooks."""

    def __init__(self, user: User) -> None:
        self._user = user
        self.lings: dict[str, tuple[Machine, str]] = {}

    def equip(self, far: Machine) -> None:
        title, _, screen = SCREEN.read_text(encoding="utf-8").partition("\n")
        (far.disk / "screen").write_text(f"\x1b]2;{title}\x07{screen}", encoding="utf-8")
        (far.disk / "transcript").touch()
        far.script("claude", "cat screen; exec cat")

    def add(self, far: Machine) -> None:
        name = f"ling{len(self.lings)}"
        self._user.spawn(name, agent="claude", host=far.name, cwd="~")
        self.lings[name] = far, self._user.token(name)
        self.hook(name, "SessionStart", source="startup")

    def hook(self, name: str, event: str, **fields: Any) -> None:
        far, token = self.lings[name]
        common = {"hook_event_name": event, "session_id": name, "transcript_path": f"{far.home}/transcript"}
        report(far.place, token, common | fields)


def costs(user: User, machines: Machines, hosts: int, each: int) -> Figures:
    """CPU is that of the hub's own process, which is what runs out, unless ssh is named."""
    hub, swarm, figures = psutil.Process(user.hub_pid()), Swarm(user), {}

    def take(stage: str) -> None:
        sshs = hub.children()
        before = _seconds(sshs)
        figures[f"{stage}: CPU (%)"] = idle_percent([hub.pid], SECONDS)
        figures[f"{stage}: ssh's CPU (%)"] = (_seconds(sshs) - before) / (SECONDS + 5) * 100
        figures[f"{stage}: hub (MiB)"] = hub.memory_info().rss / 2**20
        figures[f"{stage}: ssh, private (MiB)"] = sum(ssh.memory_full_info().uss for ssh in sshs) / 2**20
        figures[f"{stage}: hub's descriptors"] = hub.num_fds()

    def cpu_of(action: Callable[[int], object]) -> float:
        """Less what the ticks take meanwhile."""
        before, elapsed = _seconds([hub]), sum(milliseconds(action, n) for n in range(CALLS))
        return ((_seconds([hub]) - before) * 1000 - elapsed * figures[f"{working}: CPU (%)"] / 100) / CALLS

    take("no host")
    fars = [machines.add(f"host{number}", slots=each) for number in range(hosts)]
    for far in fars:
        swarm.equip(far)
        swarm.add(far)
    take(f"{hosts} hosts, {hosts} idle lings")
    for far in fars * (each - 1):
        swarm.add(far)
    take(f"{hosts * each} idle lings")
    for name in swarm.lings:
        swarm.hook(name, "UserPromptSubmit", prompt="Work")
    take(working := f"{hosts * each} working lings")
    if states := {ling["state"] for ling in user.call("agent", "status")["agents"]} - {"working"}:
        raise SystemExit(f"Some lings were {states}.")
    names, tool = list(swarm.lings), {"tool_name": "Bash", "tool_input": {"command": "make"}}
    figures["CPU for a hook (ms)"] = cpu_of(lambda n: swarm.hook(names[n % len(names)], "PreToolUse", **tool))
    with contextlib.closing(far_bridge(user, fars[0], names[0])) as bridge:
        figures["CPU for a call (ms)"] = cpu_of(lambda _: shout(bridge))
    return figures


def _seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def main(hosts: int = 10, each: int = 20) -> None:
    for measure in (latencies, lambda *rig: costs(*rig, hosts, each)):
        with throwaway_user() as user, contextlib.closing(Machines(user)) as machines:
            for label, figure in measure(user, machines).items():
                print(f"{label:52}{figure:9.2f}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
