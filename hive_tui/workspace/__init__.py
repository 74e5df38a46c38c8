"""Projects, the hosts that they are on, and git."""
