"""The store is backed up, can be brought back, and does not grow for ever."""

import contextlib
import sqlite3

import pytest

from hive_tui.hub import upkeep
from hive_tui.hub.running import in_process
from hive_tui.store import trimming
from hive_tui.store.backups import Backups
from tests.rig.waiting import until


@pytest.fixture
def often(monkeypatch):
    monkeypatch.setattr(upkeep, "FIRST_CARE_SECONDS", 0)
    monkeypatch.setattr(upkeep, "CARE_SECONDS", 0.05)


def scramble(path):
    with path.open("r+b") as file:
        file.seek(100)
        file.write(b"\xff" * 8000)


@pytest.mark.parametrize("harm", [scramble, lambda path: path.write_bytes(b"")], ids=["scrambled", "emptied"])
@pytest.mark.full
def test_a_damaged_store_is_named_and_comes_back_from_its_automatic_backup(user, often, harm):
    backups = Backups(user.home.store_file)
    with in_process(user.home):
        user.call("kanban", "create", title="Kept")
        user.spawn("ada")
        until(backups.kept)[0].unlink()
        user.call("hivemind", "shout", event_type="progress")
        until(backups.kept)
        assert "is sound" in user.run("restore", check=False).stderr
    harm(user.home.store_file)
    damaged = user.home.store_file.read_bytes()
    refused = user.run("ls", check=False)
    assert (refused.returncode, "is damaged" in refused.stderr, "`hive restore`" in refused.stderr) == (
        1,
        True,
        True,
    )
    user.run("restore")
    assert [path.read_bytes() for path in user.home.data.glob("replaced-*/hive.db")] == [damaged]
    with in_process(user.home):
        assert [card["title"] for card in user.call("kanban", "list")["cards"]] == ["Kept"]
        user.call("agent", "dispatch", agent_id="ada", prompt="still here")
        user.wait_screen("ada", "still here")
        user.clean_up()


def test_a_damaged_store_displaces_no_good_backup(user):
    with in_process(user.home):
        pass
    backups = Backups(user.home.store_file)
    for _ in range(4):
        backups.make()
    before = [path.read_bytes() for path in backups.kept()]
    scramble(user.home.store_file)
    with pytest.raises(sqlite3.DatabaseError):
        backups.make()
    assert [path.read_bytes() for path in backups.kept()] == before
    assert len(before) == 3


@pytest.mark.parametrize(("rows", "characters"), [(5, 10**9), (10**9, 5 * 1200)])
def test_only_the_oldest_events_go(user, often, monkeypatch, rows, characters):
    monkeypatch.setattr(trimming, "BOUNDS", [trimming.Bound("events", "data", rows, characters)])
    monkeypatch.setattr(Backups, "is_due", lambda _: False)
    with in_process(user.home), contextlib.closing(user.client):
        for number in range(12):
            user.call("hivemind", "shout", event_type="progress", message=f"{number:1000}")

        def kept():
            return [int(shout["message"]) for shout in user.call("hivemind", "messages")["messages"]]

        until(lambda: len(kept()) <= 5)
        assert kept() == [7, 8, 9, 10, 11]
