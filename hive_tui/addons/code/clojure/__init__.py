"""Clojure, through the project's own nREPL and clj-kondo."""
