"""Lings: their state, their prompts and their panes."""
