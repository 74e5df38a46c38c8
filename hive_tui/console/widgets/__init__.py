"""Parts that several tabs and dialogs share."""
