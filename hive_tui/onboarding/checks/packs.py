"""Packs, their context and their destinations, as far as can be told without the network."""

from collections.abc import Iterator
from pathlib import Path

from hive_tui.library.packs import context, journal, sources
from hive_tui.library.packs.cache import Active
from hive_tui.library.packs.contents import Contents
from hive_tui.library.packs.flaws import flaws
from hive_tui.library.packs.ledger import Ledger
from hive_tui.library.packs.plan import Action, plan_for
from hive_tui.library.packs.registry import Destination, Registry
from hive_tui.library.packs.stored import state_of
from hive_tui.link.errors import HiveError
from hive_tui.onboarding.doctor import Finding, Setting, refused

ORDER = 60


def check(setting: Setting) -> Iterator[Finding]:
    state = state_of(setting.home)
    if journal.interrupted(state):
        yield Finding("packs", "error", "A sync has not finished.", "Run `hive sync`, which rolls it back.")
        return
    registry, active = Registry.read(state), Active.read(state)
    if not registry.packs:
        yield Finding("packs", "ok", "none; `hive pack add NAME SOURCE` adds one")
    local: dict[str, Contents] = {}
    for pack in registry.packs:
        try:
            local[pack.name] = sources.as_last_fetched(state, pack)
        except HiveError as error:
            yield refused("packs", error)
            continue
        for flaw in flaws(local[pack.name]):
            yield Finding("packs", "warning", f"{pack.name}: {flaw}", f"Mend it in {pack.source}, and sync.")
        if copy := active.packs.get(pack.name):
            yield Finding("packs", "ok", f"{pack.name}, at {copy.revision[:10]}")
        else:
            yield Finding(
                "packs", "warning", f"{pack.name} has never been synced.", "Run `hive sync --all --apply`."
            )
    context.check_cache(state, registry, active)
    for destination in registry.destinations:
        names = [pack.name for pack in registry.packs_in(destination.workspace)]
        if local.keys() >= set(names):
            yield _destination(state, destination, [local[name] for name in names])


def _destination(state: Path, destination: Destination, packs: list[Contents]) -> Finding:
    plan = plan_for(destination, Ledger.of(state, destination), packs)
    name, sync = f"Destination {destination.name}", f"hive sync --destination {destination.name}"
    if conflicts := [change for change in plan.changes if change.action is Action.CONFLICT]:
        problem = f"{name} has a conflict at {conflicts[0].path}: {conflicts[0].reason}."
        return Finding("packs", "warning", problem, f"`{sync}` lists them; move your own files aside.")
    if plan.changes:
        return Finding("packs", "warning", f"{name} differs from its packs.", f"Run `{sync} --apply`.")
    return Finding("packs", "ok", f"{destination.name}: {destination.root} is in step")
