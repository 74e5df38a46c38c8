"""The indexer's environment."""

import os

from hive_tui.runtime import Hive
from hive_tui.swarm.environments import Environments
from hive_tui.workspace.projects import Projects

_PREFIXES = ("OLLAMA_", "HF_", "SSL_CERT_")


async def indexer_variables(hive: Hive) -> dict[str, str]:
    """The hub's own, with what the user's shell says about where models are.

    A hub that a ling's bridge started has a stripped environment, and one that has run for days an old one.
    """
    variables = dict(os.environ)
    for project in hive.get(Projects).all():
        for name, value in (await hive.get(Environments).latest(project.id)).items():
            if (name.startswith(_PREFIXES) or name.upper().endswith("_PROXY")) and value != os.environ.get(
                name
            ):
                variables[name] = value
    return variables
