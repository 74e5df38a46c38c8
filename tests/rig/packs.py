"""A team's pack to publish changes to, and a look at a folder's every byte."""

import os
import subprocess

GIT = ["git", "-c", "user.name=Team", "-c", "user.email=team@example.com", "-c", "commit.gpgsign=false"]


def write(folder, files):
    """None deletes a file."""
    for name, content in files.items():
        path = folder / name
        if content is None:
            path.unlink()
            if not any(path.parent.iterdir()):
                path.parent.rmdir()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def skill(name, description="Reviews a change", body="Read the diff.\n"):
    return {f"skills/{name}/SKILL.md": f"---\nname: {name}\ndescription: {description}\n---\n{body}"}


def texts(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def picture(*folders, leave_out=()):
    """Every file's bytes and mode, and every folder."""
    paths = [path for folder in folders for path in folder.rglob("*") if not set(leave_out) & set(path.parts)]
    return {path: (path.read_bytes(), path.stat().st_mode) if path.is_file() else "folder" for path in paths}


def stamps(*folders):
    """Any write, even of the same bytes or of a file that is gone again, changes these."""
    paths = [path for folder in folders for path in (folder, *folder.rglob("*"))]
    return {path: (path.lstat().st_ino, path.lstat().st_ctime_ns) for path in paths}


class Team:
    """A real git repository."""

    def __init__(self, folder, files):
        self.folder = folder
        folder.mkdir(parents=True)
        self.git("init", "--quiet", "--initial-branch=main")
        self.publish(files)

    def git(self, *arguments):
        environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        done = subprocess.run(
            [*GIT, *arguments], cwd=self.folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def publish(self, files):
        write(self.folder, files)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message=Update")
        return self.git("rev-parse", "HEAD")


class Machine:
    """One user's packs, driven in this process."""

    def __init__(self, folder, state=None):
        self.folder = folder
        self.state = state or folder / "hive-home" / "packs"

    def add(self, name, source, **options):
        from hive_tui.library.packs import manage

        return manage.add_pack(self.state, name, str(getattr(source, "folder", source)), **options)

    def team(self, files, name="team", **options):
        team = Team(self.folder / "sources" / name, files)
        self.add(name, team, **options)
        return team

    def destination(self, name, agent="claude", scope="workspace", path=None):
        """The root that it installs into."""
        from hive_tui.library.packs import manage
        from hive_tui.library.packs.clients import Client, Scope

        if scope != "root" and path is None:
            path = self.workspace(name)
        return manage.add_destination(self.state, name, Client(agent), Scope(scope), path).root

    def workspace(self, name):
        (path := self.folder / "work" / name).mkdir(parents=True, exist_ok=True)
        return path

    def sync(self, apply=True, adopt=False, place=None, names=()):
        from hive_tui.library.packs.sync import Selection, sync

        return sync(self.state, Selection(place or self.folder, not (place or names), names), apply, adopt)

    def context(self, place=None, agent="claude"):
        from hive_tui.library.packs.context import always_on

        return always_on(self.state, place or self.folder, agent)

    def picture(self):
        return picture(self.folder / "work", self.state, leave_out=["clones"])


def actions(synced):
    return {change.path: change.action for plan in synced.plans for change in plan.changes}
