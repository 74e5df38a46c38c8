"""The tests' own installs of outside programs and models, kept between runs."""

import fcntl
import os
import shutil
from pathlib import Path

import platformdirs

# Read at import, before any test swaps the environment for its own.
OUTER_ENVIRONMENT = dict(os.environ)
CACHE = Path(os.environ.get("HIVE_TEST_CACHE") or platformdirs.user_cache_dir("hive-tests"))


def installed(name, install):
    """The folder that `install(folder)` has filled. Put the version in `name`. Safe across workers."""
    CACHE.mkdir(parents=True, exist_ok=True)
    folder, done = CACHE / name, CACHE / f"{name}.done"
    with (CACHE / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (done.exists() and folder.exists()):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            install(folder)
            done.touch()
    return folder
