"""SQLite: the record, its migrations and the event log."""
