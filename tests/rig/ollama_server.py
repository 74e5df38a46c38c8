"""A real Ollama from conda-forge, with its own port, home and models."""

import shutil
import subprocess

import pytest

from tests.rig.installs import OUTER_ENVIRONMENT, installed
from tests.rig.models import model_folder
from tests.rig.servers import Server

VERSION = "0.24.0"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def _install(folder):
    micromamba = shutil.which("micromamba", path=OUTER_ENVIRONMENT.get("PATH"))
    if not micromamba:
        pytest.skip("micromamba is needed to install Ollama")
    argv = [micromamba, "create", "-yq", "-p", folder / "env", "-c", "conda-forge", f"ollama={VERSION}=cpu*"]
    subprocess.run(argv, env=OUTER_ENVIRONMENT, check=True)


class OllamaServer(Server):
    ready_path = "/api/version"

    def argv(self):
        return [installed(f"ollama-{VERSION}", _install) / "env/bin/ollama", "serve"]

    def environment(self):
        own = {"OLLAMA_HOST": self.url, "OLLAMA_MODELS": str(self.folder / "models"), "OLLAMA_NO_CLOUD": "1"}
        return super().environment() | own

    def add_model(self, name, repository=MINILM, **create):
        """Serve a Hugging Face model as `name`. `create` goes to the client: `template`, `parameters`..."""
        import ollama

        folder = model_folder(repository, "*.json", "model.safetensors")
        wanted = [*folder.glob("*.json"), *folder.glob("1_Pooling/*.json"), folder / "model.safetensors"]
        with ollama.Client(self.url) as client:
            files = {str(path.relative_to(folder)): client.create_blob(path) for path in wanted}
            client.create(name, files=files, **create)
