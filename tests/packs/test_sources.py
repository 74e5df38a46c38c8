"""Where packs come from, and what is checked before any of one is used."""

import hashlib
import shutil

import pytest

from hive_tui.library.packs import contents
from hive_tui.library.packs.registry import Registry
from hive_tui.link.errors import HiveError
from tests.rig.packs import Team, skill, texts, write

REVIEW = "skills/review/SKILL.md"
HASH = hashlib.sha256(b"v1").hexdigest()
HASHES = f'[hashes]\n"{REVIEW}" = "{HASH}"\n'


def test_a_pack_follows_its_branch_or_stays_at_its_pin(machine):
    team = Team(machine.folder / "team", {REVIEW: "v1"})
    first = team.git("rev-parse", "HEAD")
    team.git("tag", "--annotate", "--message=One", "v1")
    team.publish({REVIEW: "v2"})
    team.git("branch", "stable")
    team.publish({REVIEW: "v3"})
    write(team.folder, {REVIEW: "not committed"})
    root = machine.destination("api")

    for ref, expected in [("v1", "v1"), (None, "v1"), ("stable", "v2"), (first[:9], "v1"), ("HEAD", "v3")]:
        machine.add("team", team.folder.as_uri(), ref=ref)
        machine.sync()
        assert texts(root) == {REVIEW: expected}

    with pytest.raises(HiveError, match="no branch, tag or commit 'v9'"):
        machine.add("team", team.folder.as_uri(), ref="v9")
    machine.add("team", team.folder.as_uri(), ref=first)
    shutil.rmtree(team.folder)
    machine.sync()
    assert texts(root) == {REVIEW: "v1"}


def test_a_rewritten_history_is_followed_and_a_tampered_clone_is_not(machine):
    team = machine.team({REVIEW: "v1"})
    root = machine.destination("api")
    write(machine.state / "clones/team", {REVIEW: "tampered", "skills/extra/SKILL.md": "extra"})
    machine.sync()
    assert texts(root) == {REVIEW: "v1"}

    write(team.folder, {REVIEW: "amended"})
    team.git("commit", "--all", "--amend", "--no-edit")
    machine.sync()
    assert texts(root) == {REVIEW: "amended"}


@pytest.mark.parametrize("kind", ["git", "folder"])
def test_a_source_that_is_away_removes_nothing(machine, kind):
    source = machine.folder / "source"
    Team(source, skill("review")) if kind == "git" else write(source, skill("review"))
    machine.add("team", source)
    machine.destination("api")
    machine.sync()
    shutil.rmtree(source)
    before = machine.picture()

    with pytest.raises(HiveError, match=r"Pack team: .*source"):
        machine.sync()
    assert machine.picture() == before


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"hive-pack.toml": HASHES, REVIEW: "v2"}, "SKILL.md does not match its hash"),
        ({"hive-pack.toml": HASHES, "skills/new/SKILL.md": ""}, "new/SKILL.md has no hash"),
        ({"hive-pack.toml": HASHES, REVIEW: None}, "has a hash but is not in the pack"),
        ({"hive-pack.toml": f'[hashes]\n"../../x" = "{HASH}"'}, "not a plain relative path"),
        (
            {"hive-pack.toml": f'min_hive_version = "99.0.0"\nlater = 1\n{HASHES}', REVIEW: "v2"},
            "needs hive 99",
        ),
        ({"hive-pack.toml": 'min_hive_version = "soon"'}, "should be a version such as"),
        ({"hive-pack.toml": "expires = 2020-01-31"}, "expired on 2020-01-31"),
        ({"hive-pack.toml": 'min_version = "1.0"'}, "no key `min_version`; did you mean `min_hive_version`"),
        ({"hive-pack.toml": "description = "}, "not valid TOML"),
        (
            {"hive-pack.toml": '[[targets]]\npaths = ["skills/reveiw"]'},
            "skills/reveiw, which is not in the pack",
        ),
        ({"skills/review/.hive/x": ""}, "reserved for hive"),
        ({"skills/review/a\x1b[2Jb": ""}, "not a plain relative path"),
        ({"context/a.md": b"caf\xe9"}, "context/a.md of pack team is not UTF-8"),
    ],
)
def test_a_pack_that_fails_a_check_changes_nothing(machine, changes, message):
    team = machine.team({REVIEW: "v1"})
    machine.destination("api")
    before = machine.picture()
    team.publish(changes)

    with pytest.raises(HiveError, match=message):
        machine.sync()
    assert machine.picture() == before


def test_a_pack_saved_on_windows_or_a_mac_reads_like_any_other(machine):
    manifest = f'\ufeffmin_hive_version = "0.0.1"\nexpires = 2999-01-01\n{HASHES.replace(HASH, HASH.upper())}'
    files = {"Hive-Pack.toml": manifest.replace("\n", "\r\n"), "Skills/review/SKILL.md": "v1"}
    added = machine.add("team", write(machine.folder / "source", files | {"Skills/.DS_Store": ""}))
    assert (list(added.files), added.manifest.hashes) == ([REVIEW], {REVIEW: HASH})


@pytest.mark.parametrize("link", ["skills/review/key", "context", "hive-pack.toml"])
def test_a_link_in_a_pack_is_refused(machine, link):
    team = machine.team(skill("review"))
    (team.folder / link).symlink_to(write(machine.folder / "private", {"key.md": "secret"}))
    team.publish({})
    with pytest.raises(HiveError, match=f"{link} is a link"):
        machine.sync()


def test_a_submodule_is_refused_rather_than_left_empty(machine):
    team = machine.team(skill("review"))
    team.git("update-index", "--add", "--cacheinfo", f"160000,{team.git('rev-parse', 'HEAD')},skills/theirs")
    team.git("commit", "--message=Add a submodule")
    with pytest.raises(HiveError, match="skills/theirs is a submodule"):
        machine.sync()


def test_a_pack_past_the_size_limit_is_refused_unread(machine):
    source = write(machine.folder / "source", skill("review"))
    with (source / "skills/review/huge").open("wb") as sparse:
        sparse.truncate(contents.MAX_BYTES * 100)
    with pytest.raises(HiveError, match="100 MiB"):
        machine.add("team", source)


@pytest.mark.parametrize(
    ("name", "source", "ref", "message"),
    [
        ("../up", "source", None, "cannot be a name"),
        ("team", "nowhere", None, "neither a folder nor a git URL"),
        ("team", "--upload-pack=x:y", None, "neither a folder nor a git URL"),
        ("team", "ext::program", None, "neither a folder nor a git URL"),
        ("team", "file://me:secret@/repo", None, "stores no passwords"),
        ("team", "source", "--force", "not a branch"),
        ("team", "source", "v1", "not a git repository"),
        ("team", "source/skills", None, "is not a pack"),
    ],
)
def test_a_wrong_add_says_why_and_adds_nothing(machine, monkeypatch, name, source, ref, message):
    write(machine.folder / "source", skill("review"))
    monkeypatch.chdir(machine.folder)
    with pytest.raises(HiveError, match=message):
        machine.add(name, source, ref=ref)
    assert Registry.read(machine.state).packs == []
