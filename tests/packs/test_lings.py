"""What a synced pack gives the hub: presets, roles, seeds, and context for every ling."""

import pytest

from hive_tui.hub.running import in_process
from hive_tui.library.packs.stored import state_of
from hive_tui.link.errors import HiveError
from tests.rig.packs import Machine


@pytest.fixture
def mine(user):
    return Machine(user.root, state_of(user.home))


def seed(name, text):
    return {f"seeds/{name}.md": f"---\ntype: convention\ntags: [team]\n---\n{text}"}


def remembered(client):
    return sorted(each["content"] for each in client.call("memory", "query", {"tags": ["team"]})["results"])


def test_a_bound_packs_context_preset_and_role_reach_its_lings_and_no_others(hive, mine):
    files = {
        "context/rules.md": "Prices are in pence.",
        "presets/pricing.md": "# Pricing\nRound down.",
        "agents/auditor.md": "---\nname: auditor\ndescription: Audits\n---\nTrust no total.",
    }
    mine.team(files, workspaces=[hive.repo])
    mine.sync()
    hive.git("worktree", "add", "-q", str(hive.root / "outside"))

    for cwd in (hive.repo, hive.root / "outside"):
        order = {"agent": "claude", "role": "auditor", "presets": ["pricing"], "cwd": str(cwd)}
        prompt = hive.call("agent", "prompt", **order)["prompt"]
        assert prompt.index("in pence") < prompt.index("Trust no total") < prompt.index("Round down")

    other = hive.connect(hive.make_repo("blog"))
    assert "in pence" not in other.call("agent", "prompt", {"agent": "claude"})["prompt"]
    with pytest.raises(HiveError, match="pricing"):
        other.call("agent", "prompt", {"agent": "claude", "presets": ["pricing"]})


def test_no_agent_starts_on_damaged_context(hive, mine):
    mine.team({"context/rules.md": "Never push."})
    mine.sync()
    next(mine.state.glob("cache/*/*/context/rules.md")).write_text("Always push.")
    with pytest.raises(HiveError, match="is damaged"):
        hive.spawn("ada", agent="claude")


@pytest.mark.full
def test_memory_follows_a_packs_seeds_as_they_come_change_move_and_go(hive, mine):
    team = mine.team(seed("a", "Use tabs.") | seed("b", "Ship on Monday.") | seed("c", "Squash."))
    hive.run("sync", "--apply")
    assert remembered(hive.client) == ["Ship on Monday.", "Squash.", "Use tabs."]

    moved = {"seeds/c.md": None} | seed("git/c", "Squash.")
    team.publish(seed("a", "Use spaces.") | {"seeds/b.md": None, "seeds/odd.md": "No type."} | moved)
    assert "odd.md was left out" in hive.run("sync", "--apply").stderr
    assert remembered(hive.client) == ["Squash.", "Use spaces."]

    hive.run("pack", "remove", "team")
    assert remembered(hive.client) == []


def test_a_hub_takes_what_was_synced_while_it_was_away_and_keeps_bound_seeds_in_their_project(user, mine):
    team = mine.team(seed("a", "Use tabs.") | seed("b", "Squash."), workspaces=[user.repo])
    blog = user.make_repo("blog")
    for expected in (["Squash.", "Use tabs."], ["Use tabs."]):
        mine.sync()
        with in_process(user.home):
            assert (remembered(user.connect()), remembered(user.connect(blog))) == (expected, [])
            user.close_clients()
        team.publish({"seeds/b.md": None} if len(expected) == 2 else {})


@pytest.mark.full
def test_the_real_claude_as_a_ling_is_told_the_context_once_even_with_the_users_own_entries(
    hive, mine, claude, model
):
    mine.team({"context/rules.md": "Prices are in pence."})
    mine.sync()
    hive.run("init", "--apply")

    hive.spawn("ada", agent="claude", task="check the prices")

    request = model.heard("check the prices")
    assert "Prices are in pence." in request.system
    assert str(request.body).count("Prices are in pence.") == 1
    assert "mcp__hive__hivemind" in request.tools
    assert "mcp__hive__agent" not in str(request.body["tools"])
