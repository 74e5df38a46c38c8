"""How another program runs this very hive, with no shell, no PATH and none of our environment."""

import os
import sys

from hive_tui.core.home import Home


def command(module: str, *arguments: str) -> list[str]:
    # Without -P, a folder named hive_tui in the agent's directory would be run in our place.
    return [sys.executable, "-P", "-m", module, *arguments]


def variables(home: Home) -> dict[str, str]:
    """Those that lead to this home. HIVE_HOME would move the config too, so it is only for a home in one piece."""
    if home.config == home.data:
        return {"HIVE_HOME": str(home.data)}
    return {name: os.environ[name] for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME") if os.environ.get(name)}
