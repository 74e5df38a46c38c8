"""Search by meaning on real Chroma, and how it heals."""

import os
import shutil
import signal
from pathlib import Path

import pytest

from benchmarks.memory_recall import measure
from hive_tui.memory.search.backlog import Backlog
from hive_tui.memory.search.records import Text
from tests.rig.memory import PARAPHRASE, indexers

pytestmark = pytest.mark.full


@pytest.fixture
def local(mind, minilm):
    mind.configure(embedder="local", local_model=str(minilm))
    return mind


async def test_hybrid_recall_is_no_worse_than_either_half():
    found = (await measure())[5]["all"]
    assert found["hybrid"] >= max(found["keyword"], found["vectors"], found["queries"] * 0.9)


async def test_filters_reach_past_nearer_entries_and_a_long_entry_crowds_out_nothing(local, caplog):
    ids = local.learn()
    tagged = local.add("Sign-in secrets are salted.", "decision", ["auth"])
    local.add("\n\n".join(f"Login credentials are protected, part {number}. " * 6 for number in range(200)))
    await local.indexed()
    assert [found.entry.id for found in (await local.search(PARAPHRASE, "decision")).found] == [tagged.id]
    assert [found.entry.id for found in (await local.search(PARAPHRASE, tags=["Auth"])).found] == [tagged.id]
    assert ids["passwords"] in [found.entry.id for found in (await local.search(PARAPHRASE)).found]

    local.memory.release(tagged)
    assert not (await local.search(PARAPHRASE, "decision")).found
    local.memory.restore(tagged.but(state="released"))
    await local.indexed()
    assert (await local.search(PARAPHRASE, "decision")).found
    assert "could not be used" not in caplog.text


async def test_search_heals_whatever_becomes_of_the_index(local):
    wanted = local.learn()["passwords"]
    index = Path((await local.indexed()).index_path)

    def scribble():
        database = index / "chroma.sqlite3"
        database.write_bytes(b"x" * database.stat().st_size)

    def cut_short():
        for file in [index / "chroma.sqlite3", *index.glob("*/*.bin")]:
            file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])

    for harm in (cut_short, scribble, lambda: shutil.rmtree(index.parent)):
        await local.stop()
        harm()
        await local.start()
        await local.understands(wanted)

    cut_short()  # now under the running indexer
    await local.understands(local.add("Uploaded photos are resized.").id, "picture thumbnails")
    await local.understands(wanted)

    indexers(local.folder)[0].send_signal(signal.SIGSEGV)
    await local.understands(local.add("The pager rotates on Mondays.").id, "who is on call")
    await local.understands(wanted)


async def test_a_chroma_server_takes_the_place_of_the_embedded_one(mind, minilm, chroma_server):
    mind.configure(embedder="local", local_model=str(minilm), chroma_url=chroma_server.url)
    wanted = mind.learn()["passwords"]
    await mind.understands(wanted)
    assert mind.status().index_path == chroma_server.url
    assert not list((mind.folder / "index").iterdir())

    chroma_server.stop()
    findings = await mind.search("argon2id")
    assert (findings.mode, findings.found[0].entry.id) == ("keyword", wanted)
    assert "memory.chroma_url" in findings.note

    shutil.rmtree(chroma_server.folder / "data")
    chroma_server.start()
    await mind.understands(wanted)

    mind.texts.indexing.rebuild()
    assert mind.status().pending == 3
    await mind.understands(wanted)


async def test_an_index_that_chroma_has_written_out_is_kept_until_a_file_of_it_is_cut_short(local):
    wanted = local.learn()["passwords"]
    parcels = [Text(str(number), f"Parcel {number}") for number in range(1100)]  # Chroma writes out each 1000
    for texts in (parcels, parcels[:600]):
        await local.texts.sync("entries:other", texts)
        await local.indexed()
        await local.until(Backlog(local.hive.store).empty)
    index = Path(local.status().index_path)
    (witness := index / "witness").touch()

    await local.restart()
    await local.understands(local.add("Uploaded photos are resized.").id, "picture thumbnails")
    assert witness.exists()

    await local.stop()
    vectors = max(index.glob("*/data_level0.bin"), key=lambda file: file.stat().st_size)
    os.truncate(vectors, vectors.stat().st_size // 2)
    await local.start()
    await local.understands(wanted)
    assert not witness.exists()
