"""The one kind of failure that users are meant to see."""


class HiveError(Exception):
    """A sentence that names the cause and the way out. It is shown as it is, never as a traceback."""
