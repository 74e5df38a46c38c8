"""A ling with a worktree, whose edits the test makes for it."""

from pathlib import Path


class Worker:
    def __init__(self, user, name="ada", *argv, **params):
        self.user, self.name = user, name
        self.row = user.spawn(name, *argv, worktree=True, **params)
        self.path = Path(self.row["worktree"])

    def git(self, *arguments):
        return self.user.git(*arguments, cwd=self.path)

    def write(self, name, text="text\n"):
        write(self.path, name, text)

    def commit(self, name, text="text\n", subject=None):
        return commit(self.user, name, text, subject, self.path)

    def do(self, command, **params):
        return self.user.call("agent", command, agent_id=self.name, **params)

    def changed(self):
        return [file["path"] for file in self.do("diff")["files"]]

    def remove(self, **params):
        self.do("kill")
        return self.do("remove", **params)


def write(folder, name, text="text\n"):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)


def commit(user, name, text="text\n", subject=None, folder=None):
    write(folder or user.repo, name, text)
    user.git("add", "--", name, cwd=folder)
    user.git("commit", "-qm", subject or f"Write {name}", cwd=folder)
    return user.git("rev-parse", "HEAD", cwd=folder)


def hook(user, name, body):
    write(user.repo, f".git/hooks/{name}", f"#!/bin/sh\n{body}\n")
    (user.repo / ".git/hooks" / name).chmod(0o755)


def traces(user):
    """All that a ling could leave behind."""
    return {
        "refs": user.git("for-each-ref"),
        "worktrees": user.git("worktree", "list"),
        "status": user.git("status", "--porcelain", "--ignored"),
        "folders": sorted(user.home.data.glob("worktrees/*")) + sorted(user.home.data.glob("lings/*")),
        "lings": user.call("agent", "status")["agents"],
    }


def events(user, kind):
    newest, found = user.client.hello()["cursor"], []
    for event in user.connect().events(0):
        if event["kind"] == kind:
            found.append(event["data"])
        if event["id"] >= newest:
            return found
    raise AssertionError("The events ended early.")
