"""Telling the hub of turns, as other agents' hooks do. The `Native` adapter reads these payloads."""

import os
import uuid
from typing import Any

from hive_tui.core.home import Home
from hive_tui.link.reporting import report


def tell(event: str, **fields: Any) -> None:
    report(Home.find(), os.environ["HIVE_TOKEN"], {"event": event, **fields})


def refusal(question: str, detail: str, rule: str) -> str | None:
    """Waits for the human's permission. None if it is given, or else what to tell the model."""
    payload = {
        "event": "permission",
        "key": uuid.uuid4().hex,
        "question": question,
        "detail": detail,
        "rule": rule,
    }
    verdict = report(Home.find(), os.environ["HIVE_TOKEN"], payload, wait=True) or {}
    return None if verdict.get("allowed") else verdict.get("message") or "The human did not allow this."
