"""Definitions and presets at spawn. The agent is a program that only records how it was launched."""

import json

import pytest

from hive_tui.link.errors import HiveError
from tests.rig.library import write, write_role

HOOKED = "hooks:\n  Stop:\n    - hooks: [{type: command, command: make lint}]"


def roles(hive):
    return {row["name"]: row for row in hive.call("agent", "definitions")["definitions"]}


def test_the_six_built_in_roles_spawn_with_their_presets(hive, recorder):
    assert sorted(roles(hive)) == ["coordinator", "documenter", "fixer", "refactorer", "reviewer", "tester"]
    for name, role in roles(hive).items():
        preview = hive.call("agent", "prompt", agent="recorder", role=name)
        for preset in role["presets"]:
            assert hive.call("preset", "get", name=preset)["content"] in preview["prompt"]
    assert "agent" in hive.call("agent", "prompt", agent="recorder", role="coordinator")["tools"]


def test_a_role_is_live_at_once_and_the_users_shadows_the_projects(hive):
    assert roles(hive)["reviewer"]["source"] == "built-in"
    write_role(hive.repo, "reviewer")
    assert roles(hive)["reviewer"]["source"] == "project"
    mine = write(hive.root / "home/.claude/agents/team/mine.md", "---\nname: reviewer\n---\nMine.")
    broken = write(hive.repo / ".claude/agents/broken.md", "---\ntools: [Read\n---\n")
    assert (roles(hive)["reviewer"]["source"], roles(hive)["reviewer"]["path"]) == ("user", str(mine))
    assert [each["path"] for each in hive.call("agent", "definitions")["problems"]] == [str(broken)]
    assert hive.call("agent", "definitions", role="Reviewer")["definitions"][0]["content"] == "Mine."


def test_presets_stack_after_the_role_in_order_and_the_preview_is_exact(hive, recorder):
    write_role(hive.repo, "smith", "presets: tdd, clarity", "You forge.")
    order = {"agent": "recorder", "role": "smith", "presets": ["solid", "TDD"], "task": "Forge a parser"}
    preview = hive.call("agent", "prompt", name="ada", **order)["prompt"]
    assert hive.call("agent", "status")["agents"] == []
    hive.run(
        "spawn",
        "ada",
        "--agent=recorder",
        "--role=smith",
        "--preset=solid",
        "--preset=TDD",
        "--task=Forge a parser",
    )
    assert recorder.recipe("ada")["system_prompt"] == preview
    places = [preview.index(text) for text in ("You forge.", "# Clarity", "# SOLID", "# Test-driven")]
    assert places == sorted(places)
    assert preview.count("# Test-driven") == 1


@pytest.mark.parametrize("order", [{"role": "reviewr"}, {"presets": ["tdd", "reviewr"]}])
def test_a_mistyped_name_is_refused_and_leaves_no_ling(hive, order):
    with pytest.raises(HiveError, match="did you mean `reviewer`"):
        hive.spawn("ada", **order)
    assert hive.call("agent", "status")["agents"] == []


def test_a_tool_list_limits_the_kinds_of_tool_that_it_names(hive, recorder):
    def outcome(fields):
        write_role(hive.repo, "r", fields)
        name = hive.spawn(f"ling{len(hive.call('agent', 'status')['agents'])}", agent="recorder", role="r")[
            "name"
        ]
        return hive.call("agent", "prompt", agent="recorder", role="r")["tools"], recorder.recipe(name)[
            "agent_tools"
        ]

    default = hive.call("agent", "prompt", agent="recorder")["tools"]
    assert outcome("tools: read, Bash(git *), Agent") == (default, ["Read", "Bash(git *)", "Agent"])
    assert outcome("tools: [Preset, agent]") == (["agent", "hivemind", "preset"], None)
    assert outcome("tools: Grep, mcp__hive__preset") == (["hivemind", "preset"], ["Grep"])
    assert outcome("disallowedTools: preset") == ([name for name in default if name != "preset"], None)
    everything, own = outcome("tools: *")
    assert set(everything) > set(default)
    assert own is None


def test_what_does_not_fit_the_agent_is_reported_at_spawn(hive):
    fields = (
        "tools: Read, pretest\nmodel: big\npermissionMode: bypassPermissions\nmcpServers: {d: {command: d}}"
    )
    write_role(hive.repo, "fancy", f"{fields}\n{HOOKED}")
    said = hive.run("spawn", "ada", "--role", "fancy", "--", "cat").stderr
    for part in (
        "instructions",
        "`Read`",
        "`pretest`",
        "`big`",
        "`permissionMode`",
        "`hooks`",
        "`mcpServers`",
    ):
        assert part in said
    assert hive.asks() == []


def test_a_model_comes_from_the_spawn_then_the_role_then_the_parent(hive, recorder):
    write_role(hive.repo, "small", "model: tiny")
    write_role(hive.repo, "heir", "model: inherit")
    assert hive.spawn("a", agent="recorder", role="small")["model"] == "tiny"
    assert (
        hive.spawn("boss", agent="recorder", role="small", model="huge", tools=["agent"])["model"] == "huge"
    )
    order = {"name": "b", "agent": "recorder", "role": "heir"}
    assert hive.as_ling("boss").call("agent", "spawn", order)["model"] == "huge"


def test_a_role_gives_a_child_no_more_than_its_parent_has(hive, recorder):
    write_role(hive.repo, "boss", "tools: agent, Read, Grep\ndisallowedTools: WebFetch")
    write_role(hive.repo, "greedy", "tools: preset, Read, Bash")
    hive.spawn("boss", agent="recorder", role="boss")
    child = hive.as_ling("boss").call(
        "agent", "spawn", {"name": "kid", "agent": "recorder", "role": "greedy"}
    )
    assert "`preset`" in child["warnings"][0]
    assert (recorder.recipe("kid")["agent_tools"], recorder.recipe("kid")["denied_tools"]) == (
        ["Read"],
        ["WebFetch"],
    )
    with pytest.raises(HiveError, match="not given the tool `preset`"):
        hive.as_ling("kid").call("preset", "list", {})
    with pytest.raises(HiveError, match="only for the human"):
        hive.as_ling("boss").call("agent", "prompt", {})


def test_a_projects_hooks_run_only_once_that_exact_text_is_approved(hive, recorder):
    def refused(name, why="needs the human's approval"):
        with pytest.raises(HiveError, match=why):
            hive.spawn(name, agent="recorder", role="linter")
        (ask,) = hive.asks()
        return ask

    write_role(hive.repo, "linter", HOOKED)
    assert "approval" in hive.call("agent", "prompt", agent="recorder", role="linter")["warnings"][0]
    assert hive.asks() == []
    ask = refused("a")
    assert refused("a") == ask
    hive.call("hivemind", "respond", ask_id=ask["ask_id"], decision="deny")
    ask = refused("a", "was denied")
    hive.call("hivemind", "respond", ask_id=ask["ask_id"], decision="allow")

    write_role(hive.repo, "linter", HOOKED, "New words need no new approval.")
    hive.spawn("a", agent="recorder", role="linter")
    assert {"hooks": recorder.recipe("a")["hooks"]} == json.loads(ask["detail"])
    write_role(hive.repo, "linter", HOOKED.replace("make lint", "make lint deploy"))
    assert "make lint deploy" in refused("b")["detail"]


def test_the_users_own_hooks_need_no_approval(hive, recorder):
    write_role(hive.root / "home", "linter", HOOKED)
    hive.spawn("a", agent="recorder", role="linter")
    assert recorder.recipe("a")["hooks"]["Stop"][0]["hooks"][0]["command"] == "make lint"


def test_another_agents_model_is_reported_and_not_passed_on(hive, recorder):
    write_role(hive.repo, "foreign", "model: sonnet")
    ling = hive.spawn("ada", agent="recorder", role="foreign")
    assert ling["model"] is None
    assert "`sonnet` is one of claude's" in ling["warnings"][0]


def test_the_prompt_can_be_read_before_any_agent_is_installed(hive):
    assert "# Debugger" in hive.run("preset", "prompt", "--role", "fixer").stdout


def test_a_packs_role_yields_to_the_projects_and_its_hooks_need_approval(hive, recorder):
    write(hive.root / "team/agents/reviewer.md", f"---\nname: reviewer\n{HOOKED}\n---\nThe team's.")
    hive.run("pack", "add", "team", hive.root / "team")
    hive.run("sync", "--apply")
    assert roles(hive)["reviewer"]["source"] == "pack"
    with pytest.raises(HiveError, match="needs the human's approval"):
        hive.spawn("ada", agent="recorder", role="reviewer")
    write_role(hive.repo, "reviewer")
    assert roles(hive)["reviewer"]["source"] == "project"
