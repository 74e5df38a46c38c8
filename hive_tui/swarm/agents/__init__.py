"""One module for each agent program. Nothing outside this package knows an agent by name."""
