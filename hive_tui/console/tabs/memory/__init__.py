"""The Memory tab: what the hive knows."""
