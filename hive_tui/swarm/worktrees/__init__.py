"""A branch and a folder for each ling: making them, reviewing and merging the work, and clearing up."""
