"""Packs have no tool of their own: they add to what `agent`, `preset` and `memory` offer."""

from hive_tui.library.packs.service import Packs
from hive_tui.tools.agent import tool

tool.services.append(Packs)
