"""The `ollama` ling: a small agent loop on a local model."""
