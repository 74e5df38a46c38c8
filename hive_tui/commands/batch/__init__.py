"""`multi`: many commands in one call."""
