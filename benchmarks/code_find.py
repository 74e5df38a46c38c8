"""`code find` on 100,000 lines of Python's standard library, beside `git grep`, in one run.

    python -m benchmarks.code_find [--keyword]

The hub is a process of its own. While it first reads the code, another client keeps calling it.
`--keyword` leaves out the embedding, which takes minutes.
"""

import shutil
import statistics
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from tests.rig.isolation import isolated_user
from tests.rig.models import minilm_onnx

LINES = 100_000
QUERIES = (
    "parse command line options",
    "wait for a socket",
    "copy a folder",
    "round a decimal",
    "cancel a task",
)


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def report(name: str, times: list[float]) -> None:
    print(
        f"{name:44} median {statistics.median(times):6.0f} ms, worst {max(times):6.0f} ms, of {len(times)}",
        flush=True,
    )


def fill(repo: Path) -> list[Path]:
    library, lines, copies = Path(sysconfig.get_path("stdlib")), 0, []
    for file in sorted(library.glob("*.py")) + sorted(library.glob("asyncio/*.py")):
        if lines < LINES:
            lines += file.read_bytes().count(b"\n")
            copies.append(Path(shutil.copy(file, repo)))
    print(f"{lines:,} lines in {len(copies)} files")
    return copies


def main() -> None:
    model = None if "--keyword" in sys.argv else minilm_onnx()
    with tempfile.TemporaryDirectory() as folder, isolated_user(Path(folder)) as user:
        if model:
            user.configure(memory={"embedder": "local", "local_model": str(model)})
        copies, other = fill(user.repo), user.connect()
        user.git("add", ".")

        def find(query: str) -> dict:
            return user.call("code", "find", query=query)

        def finds() -> list[float]:
            return [timed(partial(find, query)) for query in QUERIES * 4]

        def edit_and_find(file: Path) -> float:
            file.write_text(f"{file.read_text()}\ndef added_to_{file.stem}(): pass\n")
            return timed(partial(find, f"added_to_{file.stem}"))

        status = partial(other.call, "hivemind", "status", {})
        status()
        with ThreadPoolExecutor(1) as pool:
            first, meanwhile = pool.submit(timed, partial(find, QUERIES[0])), []
            while not first.done():
                meanwhile.append(timed(status))
                time.sleep(0.02)
        report("the first find", [first.result()])
        report("another call meanwhile", meanwhile)
        report("find, while embedding" if model else "find, by keyword", finds())
        if model:
            start = time.monotonic()
            while (answer := find(QUERIES[0]))["note"] or answer["mode"] != "hybrid":
                if time.monotonic() > start + 1800:
                    raise SystemExit(answer["note"])
                time.sleep(5)
            print(f"embedded after {time.monotonic() - start:.0f} s more")
            report("find, indexed", finds())
        report("find, after an edit", [edit_and_find(file) for file in copies[::10]])
        report("git grep for one word", [timed(partial(user.git, "grep", "-i", "socket")) for _ in range(10)])


if __name__ == "__main__":
    main()
