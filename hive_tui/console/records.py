"""The hub's rows, as far as the console reads them."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from hive_tui.core.caller import LOCAL, link_is_down

SHELL, COMMAND = "shell", "command"
_STUCK = {("dispatched", "unconfirmed"), ("error", "undeliverable")}


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Event(Record):
    id: int
    at: float
    project: str | None
    kind: str
    agent_id: str | None
    data: dict[str, Any]


class Project(Record):
    id: str
    name: str
    root: str


class Ling(Record):
    agent_id: str
    name: str
    agent: str
    project: str
    state: str
    created: float
    cwd: str = ""
    host: str = ""
    reason: str | None = None
    attention: str | None = None
    exit_code: int | None = None
    parent_id: str | None = None
    model: str | None = None
    branch: str | None = None
    task: str | None = None
    queued: int = 0
    context_fill: float | None = None
    worktree: str | None = None
    tokens: int | None = None
    cost_usd: float | None = None

    @property
    def kind(self) -> str:
        """Its agent, and its host unless that is this machine."""
        return self.agent if self.host in ("", LOCAL) else f"{self.agent}@{self.host}"

    @property
    def cut_off(self) -> bool:
        return self.state == "blocked" and self.reason == link_is_down(self.host)

    @property
    def alive(self) -> bool:
        return self.state not in ("exited", "lost")

    @property
    def needs_you(self) -> bool:
        return self.state in ("asking", "blocked") or bool(self.attention)


class Task(Record):
    task_id: str
    agent_id: str
    preview: str
    status: str
    delivery: str
    created: float
    note: str | None = None

    @property
    def undelivered(self) -> bool:
        """Still the human's to cancel or to send again."""
        return self.status == "queued" or (self.status, self.delivery) in _STUCK


class Ask(Record):
    ask_id: str
    agent_id: str
    agent_name: str
    project: str
    kind: str
    question: str
    options: list[str]
    created: float
    detail: str | None = None
    rule: str | None = None
    status: str = "pending"
    decision: str | None = None
    message: str | None = None
    closed: float | None = None

    @property
    def outcome(self) -> str:
        return ": ".join(filter(None, [self.decision, self.message]))

    @property
    def is_permission(self) -> bool:
        return self.kind == "permission"


class Shout(Record):
    id: int
    at: float
    project: str
    agent_id: str
    agent_name: str
    event_type: str
    message: str
    to_name: str | None = None


class Kind(Record):
    """An agent that lings can be made of."""

    name: str
    installed: bool
    built_in: bool = False
    permission_modes: list[str] = []
    models: list[str] = []


class Kinds(Record):
    kinds: list[Kind] = []
    default: str | None = None
    hosts: dict[str, list[str]] = {}
    """Other machines, each with the agents that it has."""

    @property
    def host_choices(self) -> list[str]:
        return [LOCAL, *self.hosts, *["any"] * (len(self.hosts) > 1)]

    @property
    def agents(self) -> list[Kind]:
        """The coding agents that are installed, here or on another host."""
        elsewhere = {name for names in self.hosts.values() for name in names}
        found = [kind for kind in self.kinds if kind.installed or kind.name in elsewhere]
        return [kind for kind in found if kind.name not in (SHELL, COMMAND)]

    @property
    def likely(self) -> str | None:
        """The agent to offer first. hive's own is always there, which says nothing of what the user has."""
        return self.default or next((kind.name for kind in self.agents if not kind.built_in), None)
