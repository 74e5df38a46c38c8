from typing import Literal

from pydantic import Field

from hive_tui.config.section import Section


class MemorySettings(Section):
    """How memory is searched by meaning."""

    table = "memory"

    embedder: Literal["auto", "ollama", "local", "none"] = Field(
        default="auto",
        description="`auto` settles once on Ollama if it serves the model, else on `local`."
        " `none` searches by keyword alone.",
    )
    ollama_model: str = Field(
        default="nomic-embed-text", min_length=1, description="The embedding model to ask of Ollama."
    )
    local_model: str = Field(
        default="Xenova/all-MiniLM-L6-v2",
        min_length=1,
        description="An ONNX model: its name on Hugging Face, or a folder's path starting with `/` or `~`.",
    )
    chroma_url: str = Field(
        default="",
        pattern=r"^(https?://[^\s\[\]/]+\S*|https?://\[[0-9a-fA-F:]+\]\S*)?$",
        description="A Chroma server to use in place of the embedded one, such as `http://localhost:8000`.",
    )
