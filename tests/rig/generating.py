"""For property tests: the same few examples at each run, and texts made of a format's own pieces."""

import os

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

seeded = settings(
    derandomize=True,
    max_examples=int(os.environ.get("HIVE_EXAMPLES", "60")),
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def strung(*pieces, most=12, between=""):
    """Random letters would never get past a parser's first line."""
    return st.lists(st.sampled_from(pieces), max_size=most).map(between.join)


def as_windows_saves(text):
    return ("\ufeff" + text.replace("\n", "\r\n")).encode()
