"""The way to the hub. Standard library and relative imports only, so the folder also runs alone."""
