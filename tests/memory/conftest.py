import socket

import pytest

from tests.rig.memory import PATIENCE, Mind
from tests.rig.ollama_front import OllamaFront


@pytest.fixture
async def mind(tmp_path, monkeypatch):
    """Keyword search only, until the test configures an embedder."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("HOME", str(tmp_path))
        monkeypatch.setattr("hive_tui.memory.search.service.PATIENCE", PATIENCE)
        mind = Mind(tmp_path / "mind")
        mind.folder.mkdir()
        mind.configure(embedder="none")
        await mind.start()
        yield mind
        await mind.stop()


@pytest.fixture
def front(ollama_server, mind, monkeypatch):
    """A real Ollama at OLLAMA_HOST, with MiniLM under the name of hive's default model."""
    ollama_server.add_model("nomic-embed-text")
    front = OllamaFront(ollama_server.url)
    monkeypatch.setenv("OLLAMA_HOST", front.url)
    yield front
    front.close()
