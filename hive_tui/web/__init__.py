"""The console in a browser. Only `hive web` imports this, since it needs the `web` extra."""
