"""One module for each table of the config file."""
