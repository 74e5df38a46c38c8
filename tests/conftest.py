"""Every module in tests/fixtures/ is a plug-in, so its fixtures are at hand in every test."""

from pathlib import Path

pytest_plugins = [
    f"tests.fixtures.{path.stem}" for path in sorted((Path(__file__).parent / "fixtures").glob("*.py"))
]
