"""Named profiles: an agent with a model, presets and flags."""

from hive_tui.config.live import LiveConfig
from hive_tui.config.sections.agents import Profile, Profiles
from hive_tui.config.sections.spawn import SpawnSettings
from hive_tui.core.caller import Caller, Project
from hive_tui.link.errors import HiveError
from hive_tui.swarm.order import Order


def named(config: LiveConfig) -> dict[str, Profile]:
    return {name.lower(): profile for name, profile in config.get(Profiles).named().items()}


def is_human_only(profile: Profile) -> bool:
    """It may loosen the agent's permission checks."""
    return bool(profile.permission_mode or profile.flags)


def applied(config: LiveConfig, caller: Caller, project: Project, order: Order) -> Order:
    """The order with the configured default filled in, and a profile's name replaced by what it stands for."""
    name = order.agent or (None if order.argv else config.get(SpawnSettings, project).agent)
    profile = named(config).get((name or "").lower())
    if profile is None:
        return order.model_copy(update={"agent": name})
    if is_human_only(profile):
        if not caller.is_human:
            raise HiveError(
                f"The profile {name} is the human's alone; name the agent `{profile.agent}` instead."
            )
        if not order.agent and name != config.get(SpawnSettings).agent:
            raise HiveError(
                f"A project may not choose the profile {name} for you; name it yourself with `--agent`."
            )
    return order.model_copy(
        update={
            "agent": profile.agent,
            "model": order.model or profile.model,
            "role": order.role or profile.role,
            "presets": [*profile.presets, *(order.presets or ())] or None,
            "tools": profile.tools if order.tools is None else order.tools,
            "permission_mode": order.permission_mode or profile.permission_mode,
            "argv": [*profile.flags, *(order.argv or ())] or None,
        }
    )
