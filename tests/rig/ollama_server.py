"""A real Ollama from conda-forge, with its own port, home and models."""

from tests.rig.installs import conda_program
from tests.rig.models import model_folder
from tests.rig.servers import Server

VERSION = "0.24.0"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


class OllamaServer(Server):
    ready_path = "/api/version"

    def argv(self):
        return [conda_program("ollama", VERSION, "ollama", build="cpu*"), "serve"]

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
