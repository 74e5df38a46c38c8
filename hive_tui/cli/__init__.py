"""The command line. Every module here is imported for `hive --help`, so each imports what is heavy only in use."""
