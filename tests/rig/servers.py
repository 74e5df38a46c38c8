"""A server program of a test's own, on a free loopback port."""

import contextlib
import socket
import subprocess
import sys
import urllib.request

import psutil

from tests.rig.waiting import until


def reserve_port():
    """A socket that keeps its port from every program but a server that is told to listen there."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    port = holder.getsockname()[1]
    if sys.platform != "linux":  # where no server could bind it meanwhile
        holder.close()
    return holder, port


class Server:
    """Subclasses give `argv()`, `environment()` and the path that answers once it is up."""

    ready_path = "/"

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self._reservation, self.port = reserve_port()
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
                with contextlib.suppress(psutil.NoSuchProcess):
                    child.kill()

    def close(self):
        self.stop()
        self._reservation.close()

    def _answers(self):
        try:
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            direct.open(self.url + self.ready_path, timeout=5).close()
        except OSError:
            return False
        return True
