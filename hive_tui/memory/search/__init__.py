"""Ranking collections of texts by meaning and by keyword."""
