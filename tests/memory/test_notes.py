import pytest

from hive_tui.link.errors import HiveError
from tests.rig.memory import ling, memory_of


def test_notes_are_private_to_a_name_or_shared_in_a_project(hive):
    ada, bob = ling(hive, "ada", "notes"), ling(hive, "bob", "notes")
    ada("write", name="plan.md", content="Migrate the parser.")
    ada("write", name="team.md", content="The parser is Ada's.", shared=True)
    assert [(note["name"], note["shared"]) for note in ada("list")["notes"]] == [
        ("plan.md", False),
        ("team.md", True),
    ]
    assert [hit["excerpt"] for hit in bob("search", query="parser")["results"]] == ["The parser is Ada's."]
    assert bob("read", name="team.md", shared=True)["author"] == "ada"
    for name, message in [("plan.md", "no private note"), ("team.md", "shared: true")]:
        with pytest.raises(HiveError, match=message):
            bob("read", name=name)
    assert not memory_of(hive.connect(hive.make_repo("blog")), "notes")("list")["notes"]

    hive.call("agent", "kill", agent_id="ada")
    hive.wait_state("ada", "exited")
    assert ling(hive, "ada", "notes")("read", name="plan.md")["content"] == "Migrate the parser."


def test_editing_is_exact_and_search_follows_it(hive):
    notes = memory_of(hive.client, "notes")
    notes("write", name="../list", content="fig, fig, yam")
    for old, new, message in [
        ("fig", "x", "2 times"),
        ("Yam", "x", "copy the text"),
        ("yam", "x" * 2**20, "1 MiB"),
    ]:
        with pytest.raises(HiveError, match=message):
            notes("edit", name="../list", old_string=old, new_string=new)
    assert (
        notes("edit", name="../list", old_string="fig", new_string="kale", replace_all=True)["replaced"] == 2
    )
    assert notes("read", name="../list")["content"] == "kale, kale, yam"
    assert [len(notes("search", query=word)["results"]) for word in ("fig", "kale")] == [0, 1]
    notes("delete", name="../list")
    assert not notes("search", query="kale")["results"]
    with pytest.raises(HiveError, match="one line"):
        notes("write", name="a\nb", content="")
