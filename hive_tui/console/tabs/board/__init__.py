"""The Board tab: cards in four columns, and the run that works through them."""
