"""Plans: files that hold cards, as Markdown or JSON."""
