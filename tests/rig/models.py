"""Small public models, fetched once from Hugging Face."""

import subprocess
import sys

from tests.rig.installs import OUTER_ENVIRONMENT, installed

_FETCH = (
    "import sys, huggingface_hub as hub;"
    "hub.snapshot_download(sys.argv[1], local_dir=sys.argv[2], allow_patterns=sys.argv[3:])"
)


def model_folder(repository, *patterns):
    def fetch(folder):
        argv = [sys.executable, "-c", _FETCH, repository, folder, *patterns]
        subprocess.run(argv, env=OUTER_ENVIRONMENT | {"HF_HUB_DISABLE_TELEMETRY": "1"}, check=True)

    return installed(repository.replace("/", "--"), fetch)


def minilm_onnx():
    return model_folder("Xenova/all-MiniLM-L6-v2", "tokenizer.json", "onnx/model_quantized.onnx")
