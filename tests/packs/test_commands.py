"""Packs from the command line, as a user meets them."""

import json
import os
import subprocess

import pytest

from hive_tui.library.packs.clients import Client
from hive_tui.library.packs.stored import state_of
from hive_tui.link.wire import hub_answers
from hive_tui.onboarding.entries import HookEntry
from tests.rig.packs import Machine, Team, skill, texts, write

REVIEW = "skills/review/SKILL.md"


@pytest.fixture
def mine(user):
    return Machine(user.root, state_of(user.home))


@pytest.mark.full
def test_from_adding_a_pack_to_removing_it_with_no_hub(user):
    files = skill("review", "Checks a [diff] for races") | {"presets/tdd.md": "# Tests first\nMind races."}
    team = Team(user.root / "team", files)
    assert "1 skill, 1 preset" in user.run("pack", "add", "team", team.folder).stdout
    user.run("pack", "destination", "add", "shop", "--agent", "claude", "--scope", "workspace")

    assert f"create   {REVIEW}" in user.run("sync").stdout
    assert not (user.repo / ".claude").exists()
    assert user.json("sync", "--apply", "--json")["applied"]
    assert list(texts(user.repo / ".claude")) == [REVIEW]

    assert team.git("rev-parse", "--short=10", "HEAD") in user.run("pack", "list").stdout
    assert user.json("pack", "destination", "list", "--json")["destinations"][0]["files"] == 1
    found = user.json("pack", "search", "RACES", "--json")["results"]
    assert [(each["name"], each["description"]) for each in found] == [
        ("review", "Checks a [diff] for races"),
        ("tdd", "Tests first"),
    ]
    assert "Removed team and 1 file." in user.run("pack", "remove", "team").stdout
    assert not hub_answers(user.home)


def test_an_apply_that_leaves_a_conflict_fails_and_names_it(user, mine):
    mine.team(skill("review") | skill("lint"))
    root = write(mine.destination("shop", path=user.repo), {REVIEW: "mine"})

    done = user.run("sync", "--destination", "shop", "--apply", check=False)

    assert done.returncode == 1
    assert f"1 conflict left untouched, starting with {root / REVIEW}" in done.stderr
    assert texts(root) == {REVIEW: "mine"} | skill("lint")


def test_a_ling_cannot_change_what_every_agent_is_told(user):
    done = user.run("pack", "add", "own", user.repo, env={"HIVE_TOKEN": "a ling's"}, check=False)
    assert (done.returncode, "Only the human" in done.stderr) == (1, True)


@pytest.mark.full
def test_the_hook_gives_a_session_its_folders_context_and_never_hurts(user, mine):
    mine.team({"context/rules.md": "Shop rules."}, workspaces=[user.repo])
    mine.sync()
    (hook := HookEntry(user.home, Client.CLAUDE)).install()
    command = json.loads(hook.path.read_text())["hooks"]["SessionStart"][0]["hooks"][0]["command"]

    def start(payload, **variables):
        text = payload if isinstance(payload, str) else json.dumps(payload)
        done = subprocess.run(
            ["/bin/sh", "-c", command], input=text, env=variables, capture_output=True, text=True
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout and json.loads(done.stdout)

    here = {"cwd": os.fspath(user.repo)}
    assert start(here)["hookSpecificOutput"] == {
        "hookEventName": "SessionStart",
        "additionalContext": "Shop rules.",
    }
    assert (
        start({"cwd": "/"})
        == start(here | {"agent_id": "sub"})
        == start(here, HIVE_LING="x")
        == start("[")
        == ""
    )

    next(mine.state.glob("cache/*/*/context/rules.md")).write_text("Tampered.")
    assert list(start(here)) == ["systemMessage"]


@pytest.mark.full
def test_files_that_would_do_nothing_are_named_and_the_rest_syncs(user):
    useless = [
        "skills/flat.md",
        "skills/small/skill.md",
        "context/rules.pdf",
        "seeds/bare.md",
        "agents/bare.md",
    ]
    sound = skill("review") | {"skills/README.md": "x", "seeds/a.md": "\ufeff---\r\ntype: note\r\n---\r\nx"}
    folder = write(user.root / "team", dict.fromkeys(useless, "Only text.") | sound)

    added = user.run("pack", "add", "team", folder).stderr.splitlines()
    named = ["skills/flat.md", "skills/small", "agents/bare.md", "context/rules.pdf", "seeds/bare.md"]
    assert [line.split()[1] for line in added] == named
    assert len(user.json("sync", "--apply", "--json")["packs"][0]["flaws"]) == 5
    assert user.json("sync", "--json")["packs"][0]["flaws"] == []
    assert "team: seeds/bare.md cannot be used. It has no `type`" in user.run("doctor").stdout
