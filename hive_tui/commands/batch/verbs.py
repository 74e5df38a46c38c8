"""The short form of a batch."""

VERBS = {
    "m+": "memory add", "m?": "memory query", "m@": "memory get", "m/": "memory search",
    "k>": "kg edge", "k^": "kg traverse",
    "a+": "agent spawn", "a!": "agent dispatch", "a?": "agent status", "ax": "agent kill",
    "b+": "kanban create", "b>": "kanban update", "b?": "kanban list",
    "s~": "session wrap", "s<": "session catchup", "s.": "session complete",
    "g?": "git status", "g+": "git stage", "g!": "git commit", "g>": "git push",
    "h!": "hivemind shout", "h?": "hivemind ask",
    "p?": "preset list", "p@": "preset get", "p/": "preset search",
}  # fmt: skip
SHORT_KEYS = {
    "c": "content", "t": "type", "#": "tags", "d": "directory", "q": "query", "n": "name", "p": "prompt",
    "f": "files", "rel": "relation",
}  # fmt: skip
