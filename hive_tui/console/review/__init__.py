"""The diff view: reading a ling's work, commenting on it and merging it."""
