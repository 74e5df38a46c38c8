"""Putting presets and definitions on disk."""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def write_role(base, name, fields="", body="You do the job."):
    """`base` is a project's root or the user's home."""
    return write(base / ".claude/agents" / f"{name}.md", f"---\nname: {name}\n{fields}\n---\n\n{body}\n")
