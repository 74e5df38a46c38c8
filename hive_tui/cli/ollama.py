"""What runs in an `ollama` ling's pane."""

from pathlib import Path

from hive_tui.cli.app import app


@app.command("ollama-ling", hidden=True)
def ollama_ling(folder: Path) -> None:
    from hive_tui.native.ollama.agent import run

    run(folder)
