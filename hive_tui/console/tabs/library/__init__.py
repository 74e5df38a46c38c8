"""The Library tab: presets, roles and seeds."""
