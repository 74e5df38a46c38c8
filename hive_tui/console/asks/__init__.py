"""The ask queue."""
