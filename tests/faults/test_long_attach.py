"""A console that has given its terminal away for a minute holds up nobody, and is still there afterwards."""

import contextlib
import time

import pytest

from tests.rig.terminal import Terminal

STAY_SECONDS = 60


@pytest.mark.full
def test_a_minute_in_a_pane_inside_and_outside_tmux_while_others_shout_and_ask(user):
    user.spawn("ada")
    bob = user.as_ling(user.spawn("bob")["name"])
    with (
        contextlib.closing(Terminal(user, name="inside")) as inside,
        contextlib.closing(Terminal(user, name="outside")) as outside,
    ):
        for terminal, start in ((inside, "hive"), (outside, "unset TMUX; hive")):
            terminal.run(f"{start}; echo left with $?")
            terminal.sees("ada · command")
            terminal.press("Enter")
            terminal.sees("Ctrl+Q back")
        rounds, end = 0, time.monotonic() + STAY_SECONDS
        while time.monotonic() < end:
            rounds += 1
            bob.call(
                "hivemind", "shout", {"event_type": "progress", "message": f"round {rounds}. " + "x" * 4000}
            )
            asked = bob.call("hivemind", "ask", {"question": f"Round {rounds}?", "timeout_ms": 200})["ask_id"]
            user.call("hivemind", "respond", ask_id=asked, decision=str(rounds))
            assert bob.call("hivemind", "ask", {"ask_id": asked})["decision"] == str(rounds)
        bob.call("hivemind", "shout", {"event_type": "progress", "message": "the last word"})
        for terminal in (inside, outside):
            terminal.press("C-q")
            terminal.sees("Shouts", "the last word")
            terminal.sees_no("waiting")
            terminal.press("q")
            terminal.sees("left with 0")
