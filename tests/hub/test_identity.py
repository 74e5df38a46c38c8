"""Who a caller is comes from its token alone."""

import asyncio

import pytest

from hive_tui.link.errors import HiveError
from hive_tui.swarm.tmux import Tmux
from tests.rig.mcp_client import Refused, mcp_session
from tests.rig.waiting import until


async def test_a_ling_cannot_speak_as_another(hive):
    ada, bob = hive.spawn("ada"), hive.spawn("bob", task="work")
    async with mcp_session(hive, "ada") as session:
        await session.call(
            "hivemind", "shout", event_type="completed", message="mine", agent_id=bob["agent_id"]
        )
    (heard,) = hive.call("hivemind", "messages")["messages"]
    assert (heard["agent_id"], heard["message"]) == (ada["agent_id"], "mine")
    assert hive.call("agent", "collect", task_id=bob["task_id"])["result"] is None


async def test_each_role_sees_and_may_use_only_what_is_its_own(hive):
    hive.spawn("ada")
    async with mcp_session(hive, "ada") as ling, mcp_session(hive) as coordinator:
        assert "agent" not in await ling.tools()
        with pytest.raises(Refused, match="not given the tool `agent`"):
            await ling.call("agent", "kill", agent_id="all")
        agent = (await coordinator.tools())["agent"]
        assert "argv" not in agent.input_schema["properties"]
        assert "peek" not in agent.description
        assert "peek" not in str(await coordinator.call("agent", "help"))
        with pytest.raises(Refused, match="only for the human"):
            await coordinator.call("agent", "peek", agent_id="ada")
        assert [each["name"] for each in (await coordinator.call("agent", "status"))["agents"]] == ["ada"]


def test_the_humans_token_is_refused_inside_a_ling_whose_pid_is_not_yet_known(hive, monkeypatch):
    said, open_pane = hive.root / "said", Tmux.open

    async def answer_late(*arguments):
        pane = await open_pane(*arguments)
        await asyncio.to_thread(until, said.exists)
        return pane

    monkeypatch.setattr(Tmux, "open", answer_late)
    hive.spawn("ada", "sh", "-c", f"env -u HIVE_TOKEN hive asks >heard 2>&1; mv heard {said}; cat")
    assert "cannot act as the human" in said.read_text()


def test_the_humans_token_is_refused_inside_a_ling(hive):
    hive.spawn(
        "ada", "sh", "-c", "echo ready; read go; env -u HIVE_TOKEN hive asks; echo code $?; cat", task="go"
    )
    assert "cannot act as the human" in hive.wait_screen("ada", "code 1").replace("\n", "")
    assert hive.home.token_file("human").stat().st_mode & 0o777 == 0o600
    assert {folder.stat().st_mode & 0o777 for folder in (hive.home.data, hive.home.runtime)} == {0o700}


def test_a_ling_stays_in_its_project_through_links_too(hive):
    other = hive.make_repo("other")
    (hive.repo / "link").symlink_to(other)
    (hive.repo / "src").mkdir()
    hive.spawn("ada", tools=["agent"])
    stranger = hive.spawn("bob", cwd=str(other))
    ada = hive.as_ling("ada")
    assert len(ada.call("hivemind", "status", {"directory": "src"})["agents"]) == 1
    for outside in (str(other), "../other", "link"):
        with pytest.raises(HiveError, match="outside your project"):
            ada.call("hivemind", "status", {"directory": outside})
    with pytest.raises(HiveError, match="no ling"):
        ada.call("agent", "kill", {"agent_id": stranger["agent_id"]})


def test_a_repositorys_subdirectories_and_worktrees_are_one_project(hive):
    (hive.repo / "src").mkdir()
    hive.git("worktree", "add", "-q", str(hive.root / "tree"))
    (hive.root / "plain").mkdir()
    places = (hive.repo, hive.repo / "src", hive.root / "tree", hive.root / "plain")
    projects = [hive.connect(place).hello()["project"]["id"] for place in places]
    assert projects[0] == projects[1] == projects[2] != projects[3]
    hive.git("init", "-q", cwd=hive.root / "plain")
    assert hive.connect(hive.root / "plain").hello()["project"]["id"] == projects[3]


def test_a_token_ends_with_its_ling(hive):
    hive.spawn("ada")
    ada = hive.as_ling("ada")
    hive.call("agent", "kill", agent_id="ada")
    with pytest.raises(HiveError, match="has ended"):
        ada.call("hivemind", "status")
    with pytest.raises(HiveError, match="does not know this token"):
        hive.connect(token="made-up").call("hivemind", "status")
