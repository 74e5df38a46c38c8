"""The server: start and stop, identity, MCP, the event stream and hook intake."""
