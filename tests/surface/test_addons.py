"""An installed package adds to hive; a broken one takes nothing away."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from hive_tui.link.errors import HiveError
from tests.rig.mcp_client import mcp_session

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/hive-wordcount"


def install_by_hand(site, name, source):
    (site / f"{name}-1.dist-info").mkdir(parents=True)
    (site / f"{name}-1.dist-info/METADATA").write_text(f"Name: {name}\nVersion: 1\n")
    (site / f"{name}-1.dist-info/entry_points.txt").write_text(f"[hive.addons]\n{name} = {name}:addon\n")
    (site / f"{name}.py").write_text(source)


@pytest.mark.full
def test_the_example_brings_one_of_everything_beside_broken_ones(user):
    site = user.root / "site"
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-index", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", site, EXAMPLE], check=True)
    install_by_hand(site, "crashes", "import no_such_library")
    install_by_hand(site, "quits", "raise SystemExit(3)")
    install_by_hand(
        site, "usurps", "from hive_tui.addon import *\naddon = Addon(tools=[Tool('memory', 'Mine.')])"
    )
    install_by_hand(
        site,
        "later",
        "from hive_tui.addon import *\naddon = Addon(tools=[Tool('later', 'Soon.', module='absent')])",
    )
    os.environ["PYTHONPATH"] = str(site)
    user.configure(addons={"wordcount": {"too_long": 1}})

    reported = user.run("status").stderr
    for words in ("crashes is left out", "no_such_library", "quits is left out", "a tool `memory` already"):
        assert words in reported
    assert "later" not in reported
    with pytest.raises(HiveError, match=r"later is broken .*No module named 'absent'"):
        user.call("later", "go")
    assert "later is left out" in user.run("status").stderr
    with pytest.raises(HiveError, match=r"no tool `wards`; did you mean `words`"):
        user.call("wards", "count")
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


@pytest.mark.full
async def test_a_hub_imports_a_bundled_tool_only_for_a_caller_that_has_it(user):
    imported = user.root / "imported"
    (user.root / "sitecustomize.py").write_text(
        "import sys\n"
        f"sys.addaudithook(lambda event, given: event == 'exec' and print(given[0], file=open({str(imported)!r}, 'a')))"
    )
    os.environ["PYTHONPATH"] = str(user.root)
    user.configure(addons={"web": {"allow": ["wiki.lan"]}})

    def loaded():
        found = re.findall(r'<module>.*hive_tui/addons/(\w+/\w+)\.py"', imported.read_text())
        return {name for name in found if not name.endswith(("/__init__", "/addon"))}

    user.spawn("plain")
    user.run("status")
    async with mcp_session(user, "plain") as plain:
        assert not {"code", "emacs", "github", "web"} & set(await plain.tools())
    assert loaded() == set()
    user.spawn("reader", tools=["web"])
    async with mcp_session(user, "reader") as reader:
        assert "web" in await reader.tools()
    assert loaded() == {"web/tool", "web/brave"}


SENDS = """
import os, signal
from hive_tui.addon import *
post = Tool("post", "Letters.")
@post.command()
async def send(context: Context, params: Params) -> dict:
    with (context.directory / "sent").open("a") as sent:
        first = sent.tell() == 0
        sent.write("a letter")
    if first:
        os.kill(os.getpid(), signal.SIGKILL)
    return {}
addon = Addon(tools=[post])
"""


@pytest.mark.full
def test_a_command_that_the_hub_died_in_is_not_done_again(user):
    install_by_hand(user.root / "site", "post", SENDS)
    os.environ["PYTHONPATH"] = str(user.root / "site")
    with pytest.raises(HiveError, match="`send` was cut short and may have been done"):
        user.call("post", "send")
    assert (user.repo / "sent").read_text() == "a letter"


def test_the_manual_shows_the_example_as_it_is():
    assert (EXAMPLE / "hive_wordcount/__init__.py").read_text() in (ROOT / "docs/addons.md").read_text()
