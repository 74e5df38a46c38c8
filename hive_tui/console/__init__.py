"""The Textual console. It reaches the hub through the link alone."""
