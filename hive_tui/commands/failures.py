"""Any failure, as a sentence."""

import sqlite3

from hive_tui.core.home import Home
from hive_tui.link.errors import HiveError
from hive_tui.runtime import log


def explain(error: Exception, home: Home) -> str:
    if isinstance(error, HiveError):
        return str(error)
    if isinstance(error, UnicodeEncodeError) or "surrogates not allowed" in str(error):
        return "The text is not valid Unicode; send it as UTF-8."
    log.error("A call failed", exc_info=error)
    if isinstance(error, sqlite3.Error):
        return f"The store {home.store_file} failed ({error}), so nothing was changed; check its disk."
    if isinstance(error, OSError):
        return (
            f"The hub could not use {error.filename or 'a file'} ({error.strerror}); check it and try again."
        )
    return (
        f"hive hit a fault of its own ({type(error).__name__}); the details are in {home.logs / 'hub.log'}."
    )
