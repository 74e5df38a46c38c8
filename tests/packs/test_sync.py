"""What a sync does to a destination, on real files and a real git repository."""

import json
import shutil
import stat

import pytest

from hive_tui.library.packs import manage, receipts
from hive_tui.link.errors import HiveError
from tests.rig.packs import actions, skill, stamps, texts, write

REVIEW = "skills/review/SKILL.md"


def test_a_sync_only_previews_until_it_is_told_to_apply(machine):
    machine.team(skill("review") | {"context/rules.md": "Be kind."})
    root = machine.destination("api")
    before = machine.picture()

    assert actions(machine.sync(apply=False)) == {REVIEW: "create"}
    assert machine.picture() == before
    assert machine.context() == ""

    machine.sync()
    assert texts(root) == skill("review")
    assert machine.context() == "Be kind."


def test_each_agent_and_scope_gets_what_it_can_read_where_it_looks(machine):
    agent = {"agents/tester.md": "Test."}
    machine.team(skill("review") | agent | {"presets/tdd.md": "TDD", "README.md": "Hello"})
    api, user = machine.workspace("api"), machine.folder / "user"
    machine.destination("a", "claude", "workspace", api)
    machine.destination("b", "codex", "workspace", api)
    machine.destination("c", "claude", "root")
    machine.destination("d", "codex", "root")
    machine.destination("e", "codex", "directory", machine.folder / "not/there/yet")
    machine.sync()

    assert texts(api / ".claude") == texts(user / ".claude") == skill("review") | agent
    for root in (api / ".agents", user / ".agents", machine.folder / "not/there/yet"):
        assert texts(root) == skill("review")


def test_owned_files_converge_on_the_pack_and_local_edits_are_backed_up(machine):
    team = machine.team({f"skills/{name}/SKILL.md": name for name in ("a", "b", "c", "d", "e")})
    root = machine.destination("api")
    machine.sync()
    write(root, {"skills/a/SKILL.md": None, "skills/b/SKILL.md": "my b", "skills/e/SKILL.md": "my e"})
    write(root, {"skills/e/notes.txt": "mine"})
    team.publish({"skills/c/SKILL.md": "c2", "skills/d/SKILL.md": None, "skills/e/SKILL.md": None})

    synced = machine.sync()

    assert texts(root / "skills") == {
        "a/SKILL.md": "a",
        "b/SKILL.md": "b",
        "c/SKILL.md": "c2",
        "e/notes.txt": "mine",
    }
    assert not (root / "skills/d").exists()
    assert texts(synced.backups) == {"api/skills/b/SKILL.md": "my b", "api/skills/e/SKILL.md": "my e"}


def test_a_file_of_the_users_is_a_conflict_that_holds_back_its_skill_and_no_other(machine):
    team = machine.team(skill("review") | skill("deploy") | {"skills/review/list.md": "1."})
    root = write(machine.destination("api"), {REVIEW: "mine"})

    synced = machine.sync(adopt=True)

    assert [change.path for _, change in synced.conflicts] == [REVIEW]
    assert texts(root) == {REVIEW: "mine"} | skill("deploy")
    team.publish({REVIEW: None})
    machine.sync()
    assert (root / REVIEW).read_text() == "mine"


def test_an_identical_file_becomes_hives_only_when_asked(machine):
    team = machine.team(skill("review"))
    root = write(machine.destination("api"), skill("review"))
    untouched = stamps(root)

    assert actions(machine.sync()) == {REVIEW: "conflict"}
    assert actions(machine.sync(adopt=True, apply=False)) == {REVIEW: "adopt"}
    assert actions(machine.sync()) == {REVIEW: "conflict"}
    assert actions(machine.sync(adopt=True)) == {REVIEW: "adopt"}
    assert stamps(root) == untouched

    team.publish({REVIEW: "newer"})
    machine.sync()
    assert texts(root) == {REVIEW: "newer"}


def test_a_thousand_unchanged_files_are_synced_without_a_write(machine):
    machine.team({f"skills/s{n // 50}/{n}.md": str(n) for n in range(1000)} | {"context/a.md": "A"})
    root = machine.destination("api")
    machine.sync()
    before = stamps(root, machine.state)

    synced = machine.sync()

    assert (synced.plans[0].unchanged, synced.receipt) == (1000, None)
    assert stamps(root, machine.state) == before


def test_scripts_stay_executable_and_bytes_stay_as_committed(machine):
    files = {
        ".gitattributes": "*.md eol=crlf\n",
        "skills/x/SKILL.md": "a\nb\n",
        "skills/x/logo.png": b"\x89\0\xff",
    }
    team = machine.team(files | {"skills/x/run.sh": "#!/bin/sh\n"})
    root = machine.destination("api")
    machine.sync()
    (team.folder / "skills/x/run.sh").chmod(0o755)
    team.publish({})

    assert actions(machine.sync()) == {"skills/x/run.sh": "update"}
    assert stat.S_IMODE((root / "skills/x/run.sh").stat().st_mode) == 0o755
    assert (root / "skills/x/SKILL.md").read_bytes() == b"a\nb\n"
    assert (root / "skills/x/logo.png").read_bytes() == b"\x89\0\xff"


def test_a_file_can_become_a_folder_and_a_file_again(machine):
    team = machine.team({"skills/x/docs": "one"})
    root = machine.destination("api")
    machine.sync()
    team.publish({"skills/x/docs": None, "skills/x/docs/a.md": "two"})
    machine.sync()
    assert texts(root) == {"skills/x/docs/a.md": "two"}
    team.publish({"skills/x/docs/a.md": None, "skills/x/docs": "three"})
    machine.sync()
    assert texts(root) == {"skills/x/docs": "three"}


@pytest.mark.parametrize("link", [".claude", ".claude/skills", ".claude/skills/review", f".claude/{REVIEW}"])
def test_no_write_or_removal_goes_through_a_link(machine, link):
    team = machine.team(skill("review"))
    workspace = machine.destination("api").parent
    machine.sync()
    outside = machine.folder / "outside"
    outside.mkdir()
    shutil.move(workspace / link, outside / "moved")
    (workspace / link).symlink_to(outside / "moved")
    before = stamps(outside)

    team.publish({REVIEW: "newer"})
    [(_, conflict)] = machine.sync().conflicts
    team.publish({REVIEW: None})
    machine.sync()

    assert "is a link" in conflict.reason
    assert stamps(outside) == before
    assert (workspace / link).is_symlink()


def test_a_users_own_root_may_be_a_link_into_their_dotfiles(machine):
    machine.team(skill("review"))
    (machine.folder / "user/.claude").symlink_to(machine.workspace("dotfiles"))
    machine.destination("mine", scope="root")
    machine.sync()
    assert texts(machine.workspace("dotfiles")) == skill("review")


def test_a_ledger_cannot_name_a_file_outside_its_root(machine):
    machine.team(skill("review"))
    workspace = write(machine.destination("api").parent, {"main.py": "mine"})
    machine.sync()
    [ledger] = machine.state.glob("ledgers/*")
    ledger.write_text(ledger.read_text().replace(REVIEW, "../main.py"))

    with pytest.raises(HiveError, match="not a plain relative path"):
        machine.sync()
    assert (workspace / "main.py").read_text() == "mine"


def test_a_workspace_that_is_gone_is_reported_and_not_made_again(machine):
    machine.team(skill("review"))
    gone, there = machine.destination("gone").parent, machine.destination("there")
    gone.rmdir()

    [(destination, conflict)] = machine.sync().conflicts

    assert (destination.name, gone.exists(), texts(there)) == ("gone", False, skill("review"))
    assert "destination remove gone" in conflict.reason


def test_ledgers_and_receipts_are_private_and_hold_no_content_or_local_path(machine):
    team = machine.team(skill("review", body="The launch code") | {"context/a.md": "A"})
    machine.destination("api")
    machine.destination("web", "codex")
    receipt = machine.sync().receipt

    records = [receipt, *machine.state.glob("ledgers/*")]
    assert len(records) == 3
    for record in records:
        assert "launch code" not in record.read_text()
        assert str(machine.folder) not in record.read_text()
    for path in (machine.state, *machine.state.rglob("*")):
        if "clones" not in path.parent.parts:
            assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600), path
    written = json.loads(receipt.read_text())
    assert written["revisions"] == {"team": team.git("rev-parse", "HEAD")}
    assert [(each["name"], each["outcomes"][0]["action"]) for each in written["destinations"]] == [
        ("api", "create"),
        ("web", "create"),
    ]


def test_receipts_count_up_and_only_the_newest_are_kept(machine, monkeypatch):
    monkeypatch.setattr(receipts, "KEPT", 2)
    source = write(machine.folder / "source", skill("review"))
    machine.add("team", source)
    for number in range(4):
        write(source, {REVIEW: str(number)})
        machine.sync()
    assert sorted(path.name for path in machine.state.glob("receipts/*")) == ["000003.json", "000004.json"]


@pytest.mark.parametrize(
    ("text", "message"), [('{"format": 2}', "newer hive"), ('{"form', "--adopt-existing")]
)
def test_a_ledger_that_cannot_be_read_stops_the_sync_untouched(machine, text, message):
    team = machine.team(skill("review"))
    machine.destination("api")
    machine.sync()
    next(machine.state.glob("ledgers/*")).write_text(text)
    team.publish({REVIEW: "newer"})
    before = machine.picture()

    with pytest.raises(HiveError, match=message):
        machine.sync()
    assert machine.picture() == before


def test_removing_a_pack_or_destination_deletes_only_what_is_still_as_hive_wrote_it(machine):
    machine.team(skill("review") | skill("deploy") | {"context/a.md": "A"})
    machine.team(skill("lint"), "other")
    api, web = machine.destination("api"), machine.destination("web")
    machine.sync()
    write(api, {REVIEW: "my edit"})

    removed = manage.remove_pack(machine.state, "team")
    assert (removed.files, removed.edited) == (3, [api / REVIEW])
    assert (texts(api), machine.context()) == ({REVIEW: "my edit"} | skill("lint"), "")
    assert not machine.sync().pending

    manage.remove_destination(machine.state, "api")
    manage.remove_destination(machine.state, "web", keep_files=True)
    assert (texts(api), texts(web)) == ({REVIEW: "my edit"}, skill("lint"))


def test_two_destinations_cannot_claim_one_folder(machine):
    root = machine.destination("api")
    assert machine.destination("api") == root
    for path in (root, root / "skills/inner"):
        with pytest.raises(HiveError, match="api covers"):
            machine.destination("again", "codex", "directory", path)
