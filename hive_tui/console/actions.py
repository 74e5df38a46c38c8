"""The action table. Keys, the footer, help, the palette, rebinding and the keys page all come from it."""

import pkgutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from textual.binding import Binding, BindingType


@dataclass(frozen=True)
class Action:
    name: str
    """Runs the method `action_<name>` of the widget that has the bindings."""
    keys: str
    """Textual's key names, separated by commas. The first is the one shown."""
    summary: str
    footer: str = ""
    """A word or two, for an action that earns a place in the footer."""
    priority: bool = False
    """Whether it takes its key before a focused text field can."""
    runs: str = ""
    """A Textual action string, in place of the method."""


class Group:
    """The actions of one part of the console. Making one enters it in the table."""

    def __init__(self, name: str, title: str, *actions: Action, order: int = 50, modal: bool = False) -> None:
        self.name, self.title, self.order = name, title, order
        self.modal = modal
        """In a dialog the main screen's keys are off, so its own cannot clash with them."""
        self.actions = {f"{name}.{action.name}": action for action in actions}
        _GROUPS[name] = self

    def bindings(self) -> list[BindingType]:
        return [
            Binding(action.keys, action.runs or action.name, action.summary, priority=action.priority, id=id_)
            for id_, action in self.actions.items()
        ]


_GROUPS: dict[str, Group] = {}


def modules() -> Iterator[str]:
    """Groups enter themselves when their modules are imported."""
    package = import_module("hive_tui.console")
    return (module.name for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."))


@cache
def groups() -> list[Group]:
    for name in modules():
        import_module(name)
    return _entered()


def _entered() -> list[Group]:
    return sorted(_GROUPS.values(), key=lambda group: (group.order, group.name))


def entered() -> dict[str, Action]:
    """The table as far as it has been imported, which covers all that is on the screen."""
    return {id_: action for group in _entered() for id_, action in group.actions.items()}


def action_of(id_: str) -> Action:
    group = _GROUPS.get(id_.partition(".")[0])
    return (group.actions if group else table())[id_]


@cache
def table() -> dict[str, Action]:
    return {id_: action for group in groups() for id_, action in group.actions.items()}
