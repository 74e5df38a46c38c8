import pytest

from tests.rig.model import Call, Hold

pytestmark = [pytest.mark.full, pytest.mark.usefixtures("claude")]


def test_two_claudes_that_answer_each_other_stop_and_go_on_when_allowed(user, model):
    user.configure(talk={"max_wakes": 3})
    holds = [Hold() for _ in range(5)]
    for n, hold in enumerate(holds):
        shout = {"command": "shout", "event_type": "progress", "message": f"ball-{n + 1}"}
        model.on(f"ball-{n}", hold, Call("hivemind", {**shout, "to": "ba"[n % 2]}))
    for name in "ab":
        user.spawn(name, agent="claude")
        user.wait_state(name, "idle")
    user.call("agent", "dispatch", agent_id="a", prompt="ball-0")
    for n, hold in enumerate(holds[:4]):
        hold.wait_until_reached()
        user.wait_state("ba"[n % 2], "idle")  # so that every ball is a wake
        hold.release()
    holds[4].release()
    (ask,) = user.wait_asks(timeout=120)
    assert ask["detail"] == "ball-4"
    assert not any("ball-4" in request.prompt for request in model.requests)
    user.call("hivemind", "respond", ask_id=ask["ask_id"], decision="Let them go on")
    model.heard("ball-5")
