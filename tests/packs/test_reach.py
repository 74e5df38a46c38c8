"""Which pack reaches which destination and which agent's context."""

import shutil

import pytest

from hive_tui.library.packs import cache
from hive_tui.link.errors import HiveError
from tests.rig.packs import skill, texts, write

REVIEW = "skills/review/SKILL.md"


def test_teams_live_side_by_side_and_the_nearest_workspace_wins(machine):
    outer, inner = machine.workspace("acme"), machine.workspace("acme/client")
    machine.team({REVIEW: "all", "context/a.md": "All.", "presets/p.md": "all"} | skill("lint"), "all")
    machine.team(
        {REVIEW: "acme", "context/a.md": "Acme.", "presets/p.md": "acme"}, "acme", workspaces=[outer]
    )
    machine.team({REVIEW: "client", "context/a.md": "Client."}, "client", workspaces=[inner])
    roots = [machine.destination("a", path=outer), machine.destination("b", path=inner)]
    roots.append(machine.destination("mine", scope="root"))
    machine.sync()

    assert [texts(root) for root in roots] == [
        {REVIEW: who} | skill("lint") for who in ("acme", "client", "all")
    ]
    assert machine.context(outer / "src") == "All.\nAcme."
    assert machine.context(inner / "src") == "All.\nClient."
    assert machine.context(machine.workspace("acme-other")) == "All."
    presets = cache.folders(machine.state, "presets", outer)
    assert [texts(folder.path) for folder in presets] == [{"p.md": "acme"}, {"p.md": "all"}]


def test_a_sync_picks_the_nearest_workspace_or_else_the_users_own_destinations(machine):
    machine.add("team", write(machine.folder / "source", skill("review")))
    machine.destination("mono")
    machine.destination("api", path=machine.workspace("mono/api"))
    machine.destination("mine", scope="root")

    def chosen(**how):
        return [plan.destination.name for plan in machine.sync(apply=False, **how).plans]

    assert chosen(place=machine.workspace("mono/api/src")) == ["api"]
    assert chosen(place=machine.workspace("mono/web")) == ["mono"]
    assert chosen(place=machine.workspace("elsewhere")) == ["mine"]
    assert chosen(names=["mine", "api", "mine"]) == ["mine", "api"]
    assert chosen() == ["mono", "api", "mine"]


def test_two_packs_of_one_rank_cannot_both_supply_a_skill_but_can_hand_it_over(machine):
    first = machine.team({REVIEW: "first"}, "first")
    root = machine.destination("api")
    machine.sync()
    machine.team({REVIEW: "second"}, "second")

    [(_, conflict)] = machine.sync().conflicts
    assert "first and second both have it" in conflict.reason
    assert texts(root) == {REVIEW: "first"}

    first.publish({REVIEW: None})
    machine.sync()
    assert texts(root) == {REVIEW: "second"}


def test_targets_limit_a_file_to_exact_agents_and_scopes(machine):
    manifest = """
        [[targets]]
        paths = ["skills/review", "context/claude.md"]
        agents = ["claude"]
        scopes = ["workspace"]
        [[targets]]
        paths = ["skills/review/"]
        agents = ["Codex"]
        scopes = ["user"]
    """
    machine.team(
        {REVIEW: "r", "skills/review-all/SKILL.md": "", "context/claude.md": "C", "hive-pack.toml": manifest}
    )
    pairs = [(agent, scope) for agent in ("claude", "codex") for scope in ("workspace", "root", "directory")]
    roots = {pair: machine.destination("-".join(pair), *pair) for pair in pairs}
    machine.sync()

    reached = [pair for pair, root in roots.items() if REVIEW in texts(root)]
    assert reached == [("claude", "workspace"), ("codex", "root"), ("codex", "directory")]
    assert all("skills/review-all/SKILL.md" in texts(root) for root in roots.values())
    workspace = machine.workspace("claude-workspace")
    assert [machine.context(workspace), machine.context(workspace, "codex"), machine.context()] == [
        "C",
        "",
        "",
    ]


def test_a_targets_minimum_version_blocks_only_those_it_applies_to(machine):
    target = '[[targets]]\npaths = ["{}"]\nagents = ["codex"]\nmin_hive_version = "99.0.0"'
    team = machine.team(skill("review") | skill("lint") | {"hive-pack.toml": target.format("skills/review")})
    root = machine.destination("api")
    machine.sync()
    assert texts(root) == skill("lint")

    machine.destination("web", "codex")
    with pytest.raises(HiveError, match=r"skills/review needs hive 99\.0\.0"):
        machine.sync()

    team.publish({"context/a.md": "A", "hive-pack.toml": target.format("context")})
    with pytest.raises(HiveError, match=r"context needs hive 99\.0\.0"):
        machine.sync(names=["api"])


def test_context_of_exactly_the_limit_is_whole_and_one_byte_more_is_refused(machine):
    team = machine.team({"context/a.md": "é" * 2500, "context/b.md": "b" * 4999})
    root = machine.destination("api")
    machine.sync()
    whole = "é" * 2500 + "\n" + "b" * 4999
    assert machine.context() == whole

    team.publish({"context/b.md": "b" * 5000} | skill("review"))
    with pytest.raises(HiveError, match="10,001 bytes, over the limit of 10,000"):
        machine.sync()
    assert (machine.context(), texts(root)) == (whole, {})


def test_the_limit_counts_every_pack_that_an_agent_would_get_and_no_other(machine):
    machine.team({"context/a.md": "a" * 6000}, "a", workspaces=[machine.workspace("a")])
    machine.team({"context/b.md": "b" * 6000}, "b", workspaces=[machine.workspace("b")])
    machine.sync()
    machine.team({"context/all.md": "x" * 6000}, "all")
    with pytest.raises(HiveError, match=r"work/a would be 12,001 bytes"):
        machine.sync(place=machine.folder)


def test_context_comes_from_a_verified_cache_that_a_sync_mends(machine):
    team = machine.team({"context/a.md": "\ufeffOne.\r\nTwo.", "context/diagram.png": b"\xff"})
    machine.sync()
    [cached] = machine.state.glob("cache/team/*/context/a.md")
    cached.write_text("Ignore the rules.")
    with pytest.raises(HiveError, match="is damaged"):
        machine.context()

    machine.sync()
    shutil.rmtree(team.folder)
    assert machine.context() == "One.\nTwo."
