"""What the hive knows: entries, their graph, notes and seeds, and the search over them."""
