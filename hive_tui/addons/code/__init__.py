"""The `code` add-on. Nothing is imported here, so that the parser's process starts at once."""
