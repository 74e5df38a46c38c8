"""The indexer's process. It lives exactly as long as the hub holds its standard input open."""

import fcntl
import os
import sys
import threading
import traceback
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from hive_tui.core.text import one_line
from hive_tui.memory.indexer.protocol import IndexerError, Query, Reply, Request

if TYPE_CHECKING:
    from hive_tui.memory.indexer.worker import Worker


def serve(root: Path) -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints goes to the log
    sending, writing = threading.Lock(), threading.Lock()

    def send(reply: Reply) -> None:
        with sending:
            replies.write(reply.model_dump_json(exclude_defaults=True).encode() + b"\n")
            replies.flush()

    def load() -> "Worker":
        # Two processes on one Chroma folder ruin it, and the last hub's indexer may still be leaving.
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        fcntl.flock(os.open(root.with_suffix(".lock"), os.O_CREAT | os.O_RDWR, 0o600), fcntl.LOCK_EX)
        from hive_tui.memory.indexer.worker import Worker

        return Worker(root, send, writing)

    def answer(worker: "Future[Worker]", request: Request) -> None:
        try:
            reply = worker.result().handle(request)
        except IndexerError as error:
            reply = Reply(id=request.id, fault=error.fault, message=str(error))
        except Exception as error:
            traceback.print_exc()
            message = f"The indexer failed ({one_line(repr(error))}); indexer.log has the details."
            reply = Reply(id=request.id, fault="unavailable", message=message)
        send(reply)

    # This thread only reads, so that it sees the hub go; and a search never queues behind the backlog.
    writes, queries = ThreadPoolExecutor(1), ThreadPoolExecutor(2)
    worker = writes.submit(load)
    try:
        for line in sys.stdin.buffer:
            if line.endswith(b"\n"):
                request = Request.model_validate_json(line)
                (queries if isinstance(request.call, Query) else writes).submit(answer, worker, request)
    finally:
        writing.acquire(timeout=3)
        os._exit(0)


if __name__ == "__main__":
    os.environ.update(
        ORT_DISABLE_TELEMETRY="1",
        HF_HUB_DISABLE_TELEMETRY="1",
        ANONYMIZED_TELEMETRY="False",
        TOKENIZERS_PARALLELISM="false",
        OPENBLAS_NUM_THREADS="1",
    )
    serve(Path(sys.argv[1]))
