import asyncio
import threading

from hive_tui.link.place import Place
from hive_tui.workspace import processes
from hive_tui.workspace.hosts import Host


async def test_lings_that_are_slow_to_die_leave_threads_for_tmux(tmp_path, monkeypatch):
    dead = threading.Event()
    monkeypatch.setattr(processes, "end_tree", lambda *_: dead.wait(60))
    host = Host(Place(tmp_path))
    endings = [asyncio.ensure_future(host.end_tree(None, None, f"ling-{number}")) for number in range(100)]
    await asyncio.sleep(0)
    try:
        assert await asyncio.wait_for(asyncio.to_thread(str, "tmux"), 30) == "tmux"
    finally:
        dead.set()
        await asyncio.gather(*endings)
