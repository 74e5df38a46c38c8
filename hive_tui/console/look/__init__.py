"""Themes, and the colours and glyphs that widgets draw with."""
