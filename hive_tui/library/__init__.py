"""Presets, agent definitions and packs."""
