import contextlib
import json

import pytest

from hive_tui.core.home import Home
from hive_tui.hub.running import in_process
from hive_tui.link.errors import HiveError
from tests.rig.memory import ling, memory_of


def test_an_export_read_by_another_hive_exports_the_same(hive):
    memory, ada = memory_of(hive.client), ling(hive, "ada")
    old = ada("add", content="  Quolls\r\nbite. 語\0 ", tags=["a b"], duration="short")["id"]
    new = memory("add", content="Quolls purr.", type="decision")["id"]
    seed = memory("metadata", tags=["seed"])["results"][0]["id"]
    for target, relation in [(old, "supersedes"), (seed, "refines")]:
        hive.call("kg", "edge", **{"from": new, "to": target, "relation": relation, "confidence": 0.25})
    for entry in (new, seed):
        memory("pin", id=entry)
        memory("feedback", id=entry)
    hive.as_ling("ada").call("notes", "write", {"name": "plan.md", "content": "Mine."})
    memory("export", path="first.json")

    home = Home(hive.root / "other")
    home.prepare()
    home.config_file.write_text(hive.home.config_file.read_text())
    with in_process(home), contextlib.closing(home.client(hive.make_repo("clone"))) as client:
        there, path = memory_of(client), str(hive.repo / "first.json")
        assert there("import", path=path).items() >= {"edges": 2, "notes": 1, "updated": 0}.items()
        assert (
            there("import", path=path).items()
            >= {"imported": 0, "updated": 0, "edges": 0, "notes": 0}.items()
        )
        assert [row["id"] for row in there("search", query="quolls")["results"]] == [new]
        there("export", path=str(hive.repo / "second.json"))

    def contents(name):
        text = (hive.repo / name).read_text()
        export = json.loads(text.replace(json.loads(text)["projects"][0]["id"], "PROJECT"))
        return {
            part: sorted(map(json.dumps, export[part])) for part in ("entries", "edges", "notes", "seeds")
        }

    assert contents("second.json") == contents("first.json")


def test_a_bad_file_is_refused_whole_and_no_other_file_is_written_over(hive):
    memory, file = memory_of(hive.client), hive.repo / "memory.json"
    entries = [memory("add", content=text)["id"] for text in ("one", "two")]
    memory("export", path=file.name, scope="project")
    good = file.read_text()
    for entry in entries:
        memory("release", id=entry)
    memory("cleanup")
    for text, message in [
        (good[:-40], "not a file from"),
        (good.replace('"two"', '" "'), "is empty"),
        (good.replace('"note"', '"fact"'), "entries.0.type"),
        (good.replace('"hive_memory": 1', '"hive_memory": 2'), "hive_memory"),
    ]:
        file.write_text(text)
        with pytest.raises(HiveError, match=message):
            memory("import", path=file.name)
    assert memory("status", scope="project")["entries"] == 0
    file.write_bytes(("\ufeff" + good.replace("\n", "\r\n")).encode())
    assert memory("import", path=file.name)["imported"] == 2
    for path, message in [("README.md", "not a memory export"), ("no/such.json", "cannot be written")]:
        with pytest.raises(HiveError, match=message):
            memory("export", path=path)
