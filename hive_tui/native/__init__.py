"""Agent programs of hive's own, and what they share. They run in a ling's pane, as clients of the hub."""
