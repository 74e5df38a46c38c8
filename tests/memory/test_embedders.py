"""Choosing an embedder, and living with one that misbehaves. Ollama and the ONNX model are real."""

import os

import pytest

from hive_tui.memory.search.records import Text
from tests.rig.installs import OUTER_ENVIRONMENT
from tests.rig.memory import FACTS, PARAPHRASE

pytestmark = pytest.mark.full


async def test_with_no_ollama_the_model_is_fetched_by_name_with_progress_and_then_never_again(
    mind, monkeypatch
):
    for name, value in OUTER_ENVIRONMENT.items():
        if name.upper().startswith(("HF_HUB_", "HF_ENDPOINT", "SSL_CERT")) or name.upper().endswith("_PROXY"):
            monkeypatch.setenv(name, value)
    mind.configure(embedder="auto")
    await mind.understands(mind.learn()["passwords"])
    assert (mind.status().embedder, mind.status().model) == ("local", "Xenova/all-MiniLM-L6-v2")
    assert {"state": "downloading"} in [event.data for event in mind.hive.events.after(0)]

    monkeypatch.setenv("HF_ENDPOINT", f"http://{os.environ['OLLAMA_HOST']}")  # a closed port
    await mind.restart()
    assert (await mind.search(PARAPHRASE)).mode == "hybrid"


async def test_with_no_embedder_at_all_text_is_saved_and_search_says_why_it_is_by_keyword(
    mind, tmp_path, minilm
):
    mind.configure(embedder="auto", local_model=str(tmp_path / "missing"))
    ids = mind.learn()
    await mind.until(lambda: mind.status().state == "unavailable")
    findings = await mind.search("argon2id")
    assert (findings.mode, findings.found[0].entry.id) == ("keyword", ids["passwords"])
    assert "memory.local_model" in findings.note
    assert (mind.status().pending, mind.status().embedder) == (3, "auto")

    mind.configure(embedder="auto", local_model=str(minilm))
    await mind.understands(ids["passwords"])


async def test_auto_settles_on_ollama_once_and_each_embedder_keeps_its_own_index(
    mind, front, ollama_server, minilm
):
    mind.configure(embedder="auto", local_model=str(minilm))
    ids = mind.learn()
    await mind.understands(ids["passwords"])
    first = await mind.indexed()
    assert (first.embedder, first.model) == ("ollama", "nomic-embed-text")
    assert {f"search_query: {PARAPHRASE}", f"search_document: {FACTS['friday']}"} <= set(front.texts)

    ollama_server.stop()
    await mind.restart()
    findings = await mind.search("argon2id")
    assert (findings.mode, mind.status().embedder) == ("keyword", "ollama")
    assert "ollama serve" in findings.note

    mind.configure(embedder="local", local_model=str(minilm))
    assert mind.status().pending == 3
    await mind.understands(ids["passwords"])
    assert mind.status().index_path != first.index_path

    ollama_server.start()
    mind.add("Photos are served as WebP.")
    front.texts.clear()
    mind.configure(embedder="auto", local_model=str(minilm))
    assert (await mind.indexed()).index_path == first.index_path
    assert [text for text in front.texts if ": " in text] == ["search_document: Photos are served as WebP."]


async def test_the_embedder_is_down_then_refuses_a_long_text_then_changes_dimension(
    mind, front, ollama_server
):
    ollama_server.stop()
    mind.configure(embedder="ollama")
    ids = mind.learn()
    findings = await mind.search("argon2id")
    assert (findings.mode, findings.found[0].entry.id) == ("keyword", ids["passwords"])
    assert mind.status().pending == 3

    front.refuses = lambda text: len(text) > 200 or "☠" in text
    long = mind.add("Parcels with a lithium battery must travel by road, as the airline refuses them. " * 6)
    never = mind.add("☠ unspeakable")
    ollama_server.start()
    before = await mind.indexed()
    await mind.understands(long.id, "dangerous goods that cannot fly")
    assert (await mind.search("unspeakable")).found[0].entry.id == never.id

    front.dimensions = 256
    late = mind.add("Uploaded photos are resized to three widths.")
    await mind.understands(late.id, "picture thumbnails")
    await mind.understands(ids["passwords"])
    assert (await mind.indexed()).index_path != before.index_path


async def test_nothing_waits_for_a_stuck_embedder_and_only_changed_passages_are_embedded_again(mind, front):
    mind.configure(embedder="ollama")
    paragraphs = [f"Paragraph {number} of the handbook. " * 9 for number in range(5)]
    await mind.texts.sync("docs", [Text("a", "\n\n".join(paragraphs)), Text("b", "Unchanged.")])
    assert (await mind.texts.rank(["docs"], "handbook")).hits[0].key == "a"
    await mind.until(lambda: (status := mind.texts.status(["docs"])).state == "ready" and not status.pending)

    front.texts.clear()
    paragraphs[2] = paragraphs[2].replace("handbook", "manual")
    await mind.texts.sync("docs", [Text("a", "\n\n".join(paragraphs)), Text("b", "Unchanged.")])
    await mind.until(lambda: not mind.texts.status(["docs"]).pending)
    assert front.texts == [f"search_document: {paragraphs[2].strip()}"]

    front.flowing.clear()
    ids = mind.learn()
    findings = await mind.search("argon2id", patience=0.05)
    assert (findings.mode, findings.found[0].entry.id, mind.status().pending) == (
        "keyword",
        ids["passwords"],
        3,
    )
    front.flowing.set()
    await mind.understands(ids["passwords"])


async def test_an_ollama_without_the_model_is_passed_over_or_named(mind, ollama_server, minilm, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", ollama_server.url)
    mind.configure(embedder="ollama")
    mind.learn()
    assert "ollama pull nomic-embed-text" in (await mind.search("argon2id")).note
    mind.configure(embedder="auto", local_model=str(minilm))
    assert (await mind.indexed()).embedder == "local"
