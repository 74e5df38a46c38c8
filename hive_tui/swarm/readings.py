"""What agents report of their usage, in words that belong to no agent."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Spent:
    """A running total so far: of one reply, or of a whole session. Reporting it twice counts it once."""

    key: str
    tokens: int | None = None
    cost_usd: float | None = None


@dataclass(frozen=True)
class Context:
    used: int | None
    """None when it is no longer known, as just after a compaction."""
    size: int


@dataclass(frozen=True)
class Log:
    """A file of JSON lines on the ling's host. Each new line goes to `Adapter.usage_in`."""

    path: str


Reading = Spent | Context | Log
