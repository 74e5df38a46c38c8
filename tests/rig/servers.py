"""A server program of a test's own, on a free loopback port."""

import socket
import subprocess
import urllib.request

import psutil

from tests.rig.waiting import until


class Server:
    """Subclasses give `argv()`, `environment()` and the path that answers once it is up."""

    ready_path = "/"

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self._process = None

    def environment(self):
        return {"HOME": str(self.folder), "PATH": "/usr/bin:/bin"}

    def start(self):
        log = self.folder / "server.log"
        with log.open("ab") as output:
            self._process = subprocess.Popen(
                self.argv(), env=self.environment(), cwd=self.folder, stdout=output, stderr=output
            )
        until(self._answers, timeout=90, explain=log.read_text)

    def stop(self):
        if self._process and self._process.poll() is None:
            children = psutil.Process(self._process.pid).children(recursive=True)
            self._process.kill()
            self._process.wait()
            for child in children:
                if child.is_running():
                    child.kill()

    def _answers(self):
        try:
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            direct.open(self.url + self.ready_path, timeout=5).close()
        except OSError:
            return False
        return True
