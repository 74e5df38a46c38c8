import pytest

from hive_tui.link.errors import HiveError
from hive_tui.memory.entries import Entries
from hive_tui.memory.seeds import SeedFolder, Seeds
from tests.rig.memory import ling, memory_of

SEED = "---\ntype: convention\ntags: [style, scope:global, names]\nduration: short\n---\n\n# Names\n\nName a quoll.\n"


def plant(folder, name, text):
    (path := folder / "seeds" / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def counts(result):
    return tuple(result[name] for name in ("imported", "updated", "skipped", "errors"))


def test_the_built_in_seeds_are_there_from_the_first_run(hive):
    memory = memory_of(hive.client)
    listed = memory("seed_list")
    assert (listed["count"] >= 7, listed["problems"]) == (True, [])
    assert memory("metadata", tags=["seed"], scope="global")["total"] == listed["count"]
    assert counts(memory("seed_import")) == (0, 0, listed["count"], 0)


def test_duplicates_are_skipped_broken_files_named_and_an_edit_updates_in_place(hive):
    memory, here = memory_of(hive.client), {"directory": str(hive.repo)}
    path = plant(hive.repo, "a/Names.md", SEED)
    plant(hive.repo, "b/same-title.md", SEED.replace("quoll", "dingo"))
    plant(hive.repo, "b/same-text.md", SEED.replace("duration: short", "title: Other"))
    plant(hive.repo, "ours.md", "---\ntype: note\nproject-id: shop\n---\nOurs alone.")
    plant(hive.repo, "README.md", "About these seeds.")
    broken = {
        plant(hive.repo, "c/1.md", SEED.replace("convention", "convension")): "did you mean `convention`",
        plant(hive.repo, "c/2.md", "No front matter."): "no `type`",
        plant(hive.repo, "c/3.md", "---\ntype: note\n---\n"): "no text",
        plant(
            hive.repo, "c/4.md", "---\ntype: note\nproject-id: nowhere\n---\nText."
        ): "no project `nowhere`",
    }
    assert counts(memory("seed_import", dry_run=True, **here)) == (2, 0, 2, 4)
    assert not memory("search", query="quoll")["results"]
    result = memory("seed_import", **here)
    assert counts(result) == (2, 0, 2, 4)
    messages = {row["path"]: row["message"] for row in result["details"]}
    assert all(cause in messages[str(file)] for file, cause in broken.items())
    assert [row["content"] for row in memory("query", scope="project")["results"]] == ["Ours alone."]

    (entry,) = memory("query", tags=["seed-source:a/Names.md"])["results"]
    assert memory("pin", id=entry["id"])["preview"] == "Names · Name a quoll."
    path.write_text(SEED.replace("quoll", "wombat"))
    (hive.repo / "seeds/b/same-text.md").unlink()
    assert counts(memory("seed_import", **here)) == (0, 1, 2, 4)
    assert [(row["id"], row["pinned"]) for row in memory("search", query="wombat")["results"]] == [
        (entry["id"], True)
    ]
    with pytest.raises(HiveError, match="has no seeds/ folder"):
        memory("seed_list", directory=str(hive.bin))


def test_a_seed_reads_the_same_however_it_was_saved(hive):
    plant(hive.repo, "names.md", SEED)
    here = {"directory": str(hive.repo)}
    hive.call("memory", "seed_import", **here)
    for saved in (
        "\ufeff" + SEED.replace("\n", "\r\n"),
        SEED.replace("type: convention", "Type: CONVENTION").replace("short", "Short"),
        SEED.replace("[style, scope:global, names]", "Style, Scope:Global, names"),
        f"\n{SEED}\n\n",
    ):
        plant(hive.repo, "names.md", saved)
        assert [row["message"] for row in hive.call("memory", "seed_import", **here)["details"]] == [
            "unchanged"
        ]


def test_seeds_that_a_ling_imports_are_its_words_in_its_project(hive):
    plant(hive.repo, "names.md", SEED)
    ada = ling(hive, "ada")
    ada("seed_import", directory=".")
    (entry,) = ada("search", query="quoll", scope="project")["results"]
    assert (entry["author"], "scope:global" in entry["tags"]) == ("ada", False)


async def test_a_packs_seeds_follow_the_pack_but_not_against_the_humans_will(mind, tmp_path):
    seeds, entries = mind.hive.get(Seeds), mind.hive.get(Entries)

    async def install(version, text):
        folder = SeedFolder("pack:names", plant(tmp_path / version, "names.md", text).parent)
        (outcome,) = await seeds.contribute(folder)
        return outcome

    first = await install("1", SEED)
    seeds.withdraw("pack:names")
    assert entries.get(first.id).state == "released"
    assert ((await install("2", SEED)).id, entries.get(first.id).state) == (first.id, "live")

    mind.memory.release(entries.get(first.id))
    assert ((await install("3", SEED + "More.")).action, entries.get(first.id).state) == (
        "updated",
        "released",
    )
    await mind.memory.cleanup(["global"], dry_run=False)
    assert (await install("3", SEED + "More.")).action == "skipped"
