"""The kanban board: cards, plans, and the run that hands cards to lings."""
