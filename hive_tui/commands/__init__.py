"""One command, declared once: its schema, its help and its dispatch all come from the declaration."""
