"""The doctor's checks. Each module has `check(setting)`, which yields findings, and may have an `ORDER`."""
