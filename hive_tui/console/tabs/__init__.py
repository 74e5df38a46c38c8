"""Each module here that defines a `Tab` adds it to the console."""
