"""Packs: a team's skills, agents, presets, seeds and context, kept in sync from git or a folder."""
