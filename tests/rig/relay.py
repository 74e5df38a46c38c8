"""A TCP relay on loopback: a link that a test can cut, silence or slow down."""

import contextlib
import queue
import socket
import threading
import time


class Relay:
    def __init__(self, far_port):
        self.delay = 0.0
        """Seconds, each way."""
        self._far_port = far_port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._ends, self._silenced, self._open = [], set(), True
        self._switching = threading.Lock()
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self, silently=False):
        """Silently is as when a laptop sleeps: neither end is ever told."""
        with self._switching:  # or a connection that is being made would escape the cut
            self._open = False
        if silently:
            self._silenced.update(self._ends)
        else:
            for end in self._ends:
                _shut(end)

    def mend(self):
        self._open = True

    def close(self):
        self.cut()
        _shut(self._listener)
        for end in [self._listener, *self._ends]:
            end.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                with self._switching:
                    if not self._open:
                        near.close()
                        continue
                    far = socket.create_connection(("127.0.0.1", self._far_port))
                    self._ends += [near, far]
                for source, sink in ((near, far), (far, near)):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    under_way = queue.SimpleQueue()
                    threading.Thread(target=self._take, args=(source, under_way), daemon=True).start()
                    threading.Thread(target=self._give, args=(sink, under_way), daemon=True).start()

    def _take(self, source, under_way):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                under_way.put((time.monotonic() + self.delay, data))
        under_way.put(None)

    def _give(self, sink, under_way):
        with contextlib.suppress(OSError):
            for due, data in iter(under_way.get, None):
                time.sleep(max(0, due - time.monotonic()))
                if sink not in self._silenced:
                    sink.sendall(data)
        if sink not in self._silenced:
            _shut(sink)


def _shut(end):
    with contextlib.suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
