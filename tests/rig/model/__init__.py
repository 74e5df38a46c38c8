"""A scripted model for real agent programs: `model.on("fix it", Call("Bash", {...}), Say("Fixed."))`."""

from tests.rig.model.script import Call, Fail, Hold, Request, Say
from tests.rig.model.server import Model

__all__ = ["Call", "Fail", "Hold", "Model", "Request", "Say"]
