"""Run as `offline.py PORT SOCKET PROGRAM...` in a new network namespace: becomes the program, for which
the only thing on the network is PORT on loopback, leading to the Unix socket."""

import contextlib
import ctypes
import fcntl
import os
import signal
import socket
import struct
import sys
import threading

SIOCSIFFLAGS, IFF_UP, PR_SET_PDEATHSIG = 0x8914, 1, 1


def pour(source, sink):
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)


def carry(near, path):
    with near, socket.socket(socket.AF_UNIX) as far:
        far.connect(path)
        threading.Thread(target=pour, args=(far, near), daemon=True).start()
        pour(near, far)


def forward(listener, path, parent):
    """Never returns. Leaves the program's terminal and pipes alone, and dies with it."""
    os.setsid()
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    while os.getppid() == parent:
        threading.Thread(target=carry, args=(listener.accept()[0], path), daemon=True).start()
    os._exit(0)


def main(port, path, *argv):
    with socket.socket() as control:
        fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    listener, parent = socket.create_server(("127.0.0.1", int(port))), os.getpid()
    if os.fork() == 0:
        forward(listener, path, parent)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(argv[0], argv)


if __name__ == "__main__":
    main(*sys.argv[1:])
