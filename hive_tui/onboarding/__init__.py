"""Setting hive up on a machine, and finding out what is wrong with it."""
