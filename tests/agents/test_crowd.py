import psutil
import pytest

from tests.rig.model import Call
from tests.rig.user import has_ended
from tests.rig.waiting import until

pytestmark = [pytest.mark.full, pytest.mark.usefixtures("claude")]


def test_six_claudes_spawned_at_once_each_do_their_own_task_once(hive, model):
    numbers = range(6)
    for n in numbers:
        model.on(
            f"job-{n}",
            Call("hivemind", {"command": "shout", "event_type": "completed", "message": f"did {n}"}),
        )
    tasks = [hive.spawn(f"ling{n}", agent="claude", task=f"job-{n}")["task_id"] for n in numbers]
    ended = [hive.call("agent", "collect", task_id=task, timeout_ms=180_000) for task in tasks]
    assert [(task["status"], task["result"]) for task in ended] == [
        ("completed", f"did {n}") for n in numbers
    ]
    assert len(hive.call("hivemind", "messages")["messages"]) == 6


def test_a_kill_ends_a_daemon_that_claude_started(hive, model):
    noted = hive.root / "daemon.pid"
    start = f"(setsid sh -c 'echo $$ > {noted}; exec sleep 300' </dev/null >/dev/null 2>&1 &)"
    model.on("Serve", Call("Bash", {"command": start}))
    hive.spawn("ada", agent="claude", task="Serve", permission_mode="manual")
    hive.call("hivemind", "respond", ask_id=hive.wait_asks()[0]["ask_id"], decision="allow")
    daemon = psutil.Process(int(until(lambda: noted.exists() and noted.read_text().strip(), 60)))
    hive.wait_state("ada", "idle")
    hive.run("kill", "ada")
    assert has_ended(daemon)
