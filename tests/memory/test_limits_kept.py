"""What is at a limit can still be changed and moved, and what is over one changes nothing."""

import json

import pytest

from hive_tui.link.errors import HiveError
from hive_tui.memory.entry import MOST_TAGS


def test_the_global_tag_is_not_one_of_an_entrys_hundred(hive):
    entry = hive.call("memory", "add", content="Scales", tags=[f"t{n}" for n in range(MOST_TAGS)])["id"]
    hive.call("memory", "pollinate", id=entry)
    assert hive.call("memory", "pin", id=entry)["pinned"]
    hive.call("memory", "export", path="all.json")
    assert hive.call("memory", "import", path="all.json")["imported"] == 0


def test_an_export_with_a_bad_note_is_refused_before_any_of_it_is_stored(hive):
    entry = hive.call("memory", "add", content="Scales")["id"]
    hive.call("notes", "write", name="plan.md", content="Tare")
    hive.call("memory", "export", path="all.json")
    hive.call("memory", "release", id=entry)
    hive.call("memory", "cleanup")
    archive = json.loads((hive.repo / "all.json").read_text())
    archive["notes"][0]["name"] = ""
    (hive.repo / "all.json").write_text(json.dumps(archive))
    with pytest.raises(HiveError, match="A note's name"):
        hive.call("memory", "import", path="all.json")
    assert hive.call("memory", "query", scope="project", state="any")["total"] == 0
