"""Identifiers that are short enough to type."""

import secrets

_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"


def new_id(kind: str) -> str:
    """For example `ask-7kq2mx9d4e`."""
    return f"{kind}-{''.join(secrets.choice(_LETTERS) for _ in range(10))}"
