"""The child process that holds the embedder and Chroma. The hub imports only `protocol` and `child`."""
