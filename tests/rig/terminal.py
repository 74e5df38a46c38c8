"""A real terminal, played by a tmux server of the test's own."""

import os
import subprocess

from tests.rig.waiting import until


class Terminal:
    def __init__(self, user, size=(100, 30), name="terminal"):
        self._socket = user.home.runtime / f"{name}.sock"
        width, height = map(str, size)
        self.tmux(
            "-f", "/dev/null", "new-session", "-d", "-x", width, "-y", height, "-c", str(user.repo), "sh"
        )

    def tmux(self, *arguments, check=True):
        command = ["tmux", "-u", "-S", str(self._socket), *arguments]
        # Given outright, since readline puts a LINES and a COLUMNS in the inherited one.
        done = subprocess.run(
            command, env=os.environ, capture_output=True, text=True, timeout=30, check=check
        )
        return done.stdout

    @property
    def text(self):
        return self.tmux("capture-pane", "-p")

    @property
    def title(self):
        return self.tmux("display", "-p", "#{pane_title}").strip()

    def press(self, *keys):
        """By tmux's names: "Enter", "C-q", "F2"."""
        self.tmux("send-keys", *keys)

    def type(self, text):
        self.tmux("send-keys", "-l", "--", text)

    def run(self, command):
        self.type(command)
        self.press("Enter")

    def sees(self, *texts, timeout=40):
        until(
            lambda: all(text in shown for shown in [self.text] for text in texts), timeout, lambda: self.text
        )

    def sees_no(self, text):
        until(lambda: text not in self.text, explain=lambda: self.text)

    def close(self):
        self.tmux("kill-server", check=False)
