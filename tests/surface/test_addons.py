"""An installed package adds to hive; a broken one takes nothing away."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from hive_tui.link.errors import HiveError

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/hive-wordcount"


def install_by_hand(site, name, source):
    (site / f"{name}-1.dist-info").mkdir(parents=True)
    (site / f"{name}-1.dist-info/METADATA").write_text(f"Name: {name}\nVersion: 1\n")
    (site / f"{name}-1.dist-info/entry_points.txt").write_text(f"[hive.addons]\n{name} = {name}:addon\n")
    (site / f"{name}.py").write_text(source)


def test_the_example_brings_one_of_everything_beside_broken_ones(user):
    site = user.root / "site"
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-index", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", site, EXAMPLE], check=True)
    install_by_hand(site, "crashes", "import no_such_library")
    install_by_hand(site, "quits", "raise SystemExit(3)")
    install_by_hand(
        site, "usurps", "from hive_tui.addon import *\naddon = Addon(tools=[Tool('memory', 'Mine.')])"
    )
    os.environ["PYTHONPATH"] = str(site)
    user.configure(addons={"wordcount": {"too_long": 1}})

    reported = user.run("status").stderr
    for words in ("crashes is left out", "no_such_library", "quits is left out", "a tool `memory` already"):
        assert words in reported
    assert user.call("words", "count", path="README.md") == {"words": 2, "too_long": True}
    assert user.call("preset", "get", name="terse")["source"] == "add-on"
    assert "Split it" in user.call("memory", "query", tags=["prose"])["results"][0]["content"]

    user.spawn("plain")
    with pytest.raises(HiveError, match="not given the tool `words`"):
        user.as_ling("plain").call("words", "count", {"path": "README.md"})
    user.spawn("editor", agent="counter", role="copy-editor")
    editor = user.as_ling("editor")
    assert editor.call("words", "count", {"path": "README.md"})["words"] == 2
    with pytest.raises(HiveError, match="outside"):
        editor.call("words", "count", {"path": "../home/.gitconfig"})

    user.configure(addons={"wordcount": {"too_lung": 1}})
    assert "no key `addons.wordcount.too_lung`; did you mean" in user.run("ls", check=False).stderr


def test_the_manual_shows_the_example_as_it_is():
    assert (EXAMPLE / "hive_wordcount/__init__.py").read_text() in (ROOT / "docs/addons.md").read_text()
