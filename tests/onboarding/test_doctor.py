"""`hive doctor` finds what is wrong, and says how to fix it."""

import sqlite3

import pytest

from hive_tui.core.home import Home
from hive_tui.library.packs.clients import Client
from hive_tui.library.packs.stored import state_of
from hive_tui.link.wire import hub_answers
from hive_tui.onboarding.checks import agents, clients, embedder, packs, programs, store
from hive_tui.onboarding.doctor import Setting, examine
from hive_tui.onboarding.entries import ServerEntry
from hive_tui.store.database import Store
from hive_tui.swarm.adapter import Adapter
from tests.rig.packs import Machine, picture, skill, write


@pytest.fixture
def setting(user):
    return Setting(user.home, user.repo, user.repo)


def troubles(findings):
    found = [finding for finding in findings if finding.status in ("warning", "error")]
    assert all(finding.fix for finding in found)
    return "\n".join(f"{each.status}: {each.message} {each.fix}" for each in found)


def test_a_new_user_passes_and_nothing_is_changed_or_started(user):
    before = picture(user.root)
    report = user.json("doctor", "--json")

    statuses = {each["check"]: each["status"] for each in report["findings"]}
    assert report["ok"]
    assert [statuses[name] for name in ("tmux", "git", "config", "store", "packs")] == ["ok"] * 5
    assert (picture(user.root), hub_answers(user.home)) == (before, False)


@pytest.mark.full
def test_a_mistyped_key_fails_it_with_the_file_and_the_fix(user):
    (user.repo / ".hive.toml").write_text('[spawn]\nagnet = "claude"')
    (user.repo / "src").mkdir()
    done = user.run("doctor", cwd=user.repo / "src", check=False)

    assert done.returncode == 1
    assert f"{user.repo}/.hive.toml: there is no key `spawn.agnet`." in done.stdout
    assert "→ Did you mean `agent`?" in done.stdout


def test_an_old_tmux_and_a_missing_git(user, setting, monkeypatch):
    user.script("tmux", "echo tmux 2.9a")
    with monkeypatch.context() as patched:
        patched.setenv("PATH", str(user.bin))
        found = troubles(programs.check(setting))
    assert "error: tmux 2.9 is too old. Install tmux 3.2 or later" in found
    assert "error: git is not on PATH." in found


@pytest.mark.parametrize(
    ("program", "status", "message"),
    [
        (None, "info", "not installed"),
        ("echo '2.10.3 (Some Agent)'", "ok", "2.10.3"),
        ("echo some-agent 2.9.12", "warning", "2.9.12 is older than the tested 2.10.3"),
        ("echo v3.0.0-beta", "info", "3.0.0 is newer than the tested 2.10.3"),
        ("echo 'needs node 22.0'; exit 1", "warning", "fails"),
    ],
)
def test_an_agents_version_is_held_against_the_tested_one(user, program, status, message):
    adapter = Adapter()
    adapter.name, adapter.program, adapter.tested_version = "some", "some-agent", "2.10.3"
    if program:
        user.script("some-agent", program)
    finding = agents.examine(adapter)
    assert (finding.status, message in finding.message) == (status, True)


def test_a_store_that_is_sound_newer_or_damaged(user, setting):
    Store(user.home.store_file).close()
    assert troubles(store.check(setting)) == ""

    with sqlite3.connect(user.home.store_file) as db:
        db.execute("INSERT INTO migrations VALUES ('9999_later')")
    db.close()
    assert "newer hive. Upgrade hive." in troubles(store.check(setting))

    user.home.store_file.write_bytes(user.home.store_file.read_bytes()[:9000])
    assert "is damaged" in troubles(store.check(setting))


def test_packs_from_never_synced_to_damaged(user, setting):
    mine = Machine(user.root, state_of(user.home))
    mine.team(skill("review") | {"context/a.md": "A"})
    root = mine.destination("api")
    assert "never been synced" in troubles(packs.check(setting))

    mine.sync()
    assert troubles(packs.check(setting)) == ""

    write(root, {"skills/review/SKILL.md": "edited"})
    assert "Run `hive sync --destination api --apply`" in troubles(packs.check(setting))

    next(mine.state.glob("cache/*/*/context/a.md")).unlink()
    assert "error: hive's copy of context/a.md of pack team is damaged." in troubles(examine(setting))


def test_an_entry_for_another_home_is_outdated(user, setting):
    ServerEntry(Home(user.root / "old"), Client.CODEX).install()
    assert "Run `hive mcp install --client codex`" in troubles(clients.check(setting))


def test_a_check_that_crashes_does_not_stop_the_others(setting, monkeypatch):
    monkeypatch.setattr(programs, "check", lambda setting: 1 / 0)
    findings = examine(setting)
    assert "ZeroDivisionError" in troubles(findings)
    assert "store" in {finding.check for finding in findings}


def test_the_embedder_that_memory_would_use(user, setting):
    user.configure(memory={"embedder": "auto"})
    [finding] = embedder.check(setting)
    assert (finding.status, "not downloaded yet" in finding.message) == ("info", True)

    user.configure(memory={"local_model": str(user.repo)})
    assert "lacks tokenizer.json" in troubles(embedder.check(setting))

    Store(user.home.store_file).close()
    with sqlite3.connect(user.home.store_file) as db:
        db.execute("UPDATE search_index SET settled = 'ollama'")
    db.close()
    assert "Ollama is not answering. Run `ollama serve`" in troubles(embedder.check(setting))
