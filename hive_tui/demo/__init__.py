"""`hive demo`: scripted lings on a throwaway project, in real panes and on the real MCP path."""
