"""Replies that break off, and results that are too long, cost the ling neither its life nor its place."""

import json
import threading

import pytest

from hive_tui.native.ollama.conversation import Conversation, size
from tests.rig.scripted_ollama import call, collect, results, say


@pytest.mark.full
def test_a_reply_that_breaks_off_fails_the_task_and_the_ling_goes_on(hive, scripted_ollama):
    hive.spawn("ada", agent="ollama")
    for stream, cause in [
        ([say("Half a sen")], "broke off"),
        ([b"<html>Some other server</html>\n"], "not Ollama's"),
        ([{**say(""), "done": True, "done_reason": "length"}], "`ollama.context`"),
    ]:
        scripted_ollama.will(stream)
        task = collect(hive, hive.call("agent", "dispatch", agent_id="ada", prompt="Speak"))
        assert (task["status"], cause in task["result"]) == ("error", True), task


@pytest.mark.full
def test_its_thoughts_show_as_they_come_and_are_no_part_of_the_result(hive, scripted_ollama):
    thought = {"message": {"role": "assistant", "thinking": "Bees, surely"}}
    scripted_ollama.will([thought, seen := threading.Event(), {**say("Honey."), "done": True}])
    ling = hive.spawn("ada", agent="ollama", task="Think")
    hive.wait_screen("ada", "Bees, surely", timeout=20)
    seen.set()
    assert collect(hive, ling)["result"] == "Honey."


@pytest.mark.full
def test_a_long_file_is_read_on_from_where_it_was_cut_and_a_log_keeps_its_end(hive, scripted_ollama):
    (hive.repo / "long.txt").write_text("".join(f'line "{number}"\n' for number in range(1500)))
    scripted_ollama.will(
        call("fs", command="read", path="long.txt", offset=10),
        call("run", command="seq 9000; echo 3 failed; exit 1"),
        say("Read."),
    )
    collect(hive, hive.spawn("ada", agent="ollama", permission_mode="all", task="Read"))
    page, log = results(scripted_ollama.requests[-1])
    assert "3 failed" in log
    page = json.loads(page)
    assert page["content"].endswith(f'line "{page["next_offset"] - 1}"\n')


def test_the_latest_result_is_sent_even_when_its_call_was_too_long(tmp_path):
    conversation = Conversation(tmp_path / "conversation.jsonl")
    conversation.add("user", "Write a long file")
    calls = call("fs", command="write", file_path="long.txt", content="x" * 9000)["message"]["tool_calls"]
    conversation.add("assistant", "", tool_calls=calls)
    conversation.add("tool", "written", tool_name="fs")
    sent = conversation.within(1000, 0)
    assert [message["role"] for message in sent] == ["user", "assistant", "tool"]
    assert (size(sent) <= 1000, "long.txt" in json.dumps(sent)) == (True, True)
