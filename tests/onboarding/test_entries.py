"""hive's entry goes into the user's own config files, and comes out again without a trace."""

import json
import re
import stat
import sys
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hive_tui.core.home import Home
from hive_tui.library.packs.clients import Client
from hive_tui.link.errors import HiveError
from hive_tui.onboarding import json_text
from hive_tui.onboarding.entries import HookEntry, ServerEntry
from tests.rig.packs import stamps, write

TOML = """\
# My settings
model = "o3"   # the good one

[mcp_servers.docs]
command = 'docs-server'  # keep

# Trusted places
[projects."/work/api"]
trust_level = "trusted"
"""
JSON = """\
{
    "numStartups": 1.50,
    "tips": {"caf\\u00e9": [1,2], "url": "https://example.com/*"},
    "mcpServers": {
        "docs": {"command": "docs-server"} // keep
    }
    /* the end */
}
"""
SAVED_AS = {
    "plain": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "no final newline": str.rstrip,
    "blank lines": lambda text: text.replace("\n", "\n\n"),
}


@pytest.fixture
def entry(machine):
    def entry(client, text=None, workspace=None, kind=ServerEntry, home="hive-home"):
        made = kind(Home(machine.folder / home), Client(client), *([workspace] if workspace else []))
        if text is not None:
            write(made.path.parent, {made.path.name: text})
        return made

    return entry


def read(entry):
    text = entry.path.read_text("utf-8-sig")
    return tomllib.loads(text) if entry.path.suffix == ".toml" else json_text.load(text)


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize(
    ("client", "text", "table"),
    [
        ("codex", TOML, "mcp_servers"),
        ("codex", "# Nothing yet\n", "mcp_servers"),
        ("codex", 'mcp_servers.docs.command = "d" # dotted\nmodel = "o3"\n', "mcp_servers"),
        ("claude", JSON, "mcpServers"),
        ("claude", '{"a":1}\n', "mcpServers"),
        ("claude", '{\n\t"a": 1\n}\n', "mcpServers"),
    ],
)
def test_install_adds_only_hives_entry_and_remove_gives_the_same_bytes_back(
    entry, client, text, table, saved_as
):
    text = SAVED_AS[saved_as](text)
    server = entry(client, text)
    server.path.chmod(0o640)
    before = read(server)

    assert (server.state(), server.install(), server.state()) == ("absent", True, "installed")
    after = read(server)
    assert after[table].pop("hive")["command"] == sys.executable
    assert after == {table: {}} | before
    assert len(set(re.findall(rb"\r?\n", server.path.read_bytes()))) <= 1
    untouched = stamps(server.path)
    assert not server.install()
    assert stamps(server.path) == untouched

    assert server.remove()
    assert server.path.read_bytes() == text.encode()
    assert stat.S_IMODE(server.path.stat().st_mode) == 0o640


@pytest.mark.parametrize(
    "text",
    [
        'mcp_servers.hive.command = "hive"\nmcp_servers.hive.args = ["mcp"]\nmodel = "o3" # mine\n',
        'model = "o3" # mine\n[mcp_servers]\nhive = { command = "hive", args = ["mcp"] }\n',
        'model = "o3" # mine\n[ mcp_servers."hive" ]\ncommand = "hive"\nargs = [\n  "mcp",\n]',
        'model = "o3" # mine\r\n[mcp_servers.hive]\r\n'
        + "# off\r\n" * 50
        + 'command = "hive"\r\nargs = ["mcp"]',
    ],
    ids=["dotted", "inline", "quoted", "commented"],
)
def test_an_entry_written_by_hand_in_any_form_is_renewed_and_removed(entry, text):
    server = entry("codex", text)
    assert (server.install(), server.state(), server.remove()) == (True, "installed", True)
    assert {"mcp_servers": {}} | read(server) == {"mcp_servers": {}, "model": "o3"}
    assert "# mine" in server.path.read_text()


def test_an_entry_in_an_inline_table_comes_and_goes(entry):
    server = entry("codex", 'mcp_servers = { docs = { command = "d" } } # inline\n')
    server.install()
    assert (server.state(), list(read(server)["mcp_servers"])) == ("installed", ["docs", "hive"])
    server.remove()
    assert read(server) == {"mcp_servers": {"docs": {"command": "d"}}}
    assert "# inline" in server.path.read_text()


@pytest.mark.parametrize(
    "env",
    ['\n[mcp_servers.hive.env]\nGH_HOST = "corp"\nXDG_DATA_HOME = "/old"\n', 'env = { GH_HOST = "corp" }\n'],
)
def test_an_older_entry_is_renewed_in_place_and_keeps_what_the_user_added(entry, env):
    ours = '[mcp_servers.hive]\ncommand = "hive"\nargs = ["mcp"]\nenabled = false # later\n' + env + "\n"
    server = entry("codex", TOML.replace("# Trusted", ours + "# Trusted"))

    assert (server.state(), server.install(), server.state()) == ("outdated", True, "installed")
    assert "enabled = false # later" in server.path.read_text()
    assert read(server)["mcp_servers"]["hive"]["env"] == {
        "GH_HOST": "corp",
        "HIVE_HOME": str(server.home.data),
    }
    assert entry("codex", home="another").state() == "outdated"

    server.remove()
    assert server.path.read_text() == TOML


def test_a_workspaces_entry_is_private_for_claude_and_in_the_workspace_for_codex(entry, machine):
    api = machine.workspace("api")
    claude, codex = entry("claude", workspace=api), entry("codex", workspace=api)
    claude.install()
    codex.install()

    assert list(read(claude)["projects"][str(api)]["mcpServers"]) == ["hive"]
    assert stat.S_IMODE(claude.path.stat().st_mode) == 0o600
    assert [path for path in api.rglob("*") if path.is_file()] == [api / ".codex/config.toml"]
    assert entry("claude").state() == entry("codex").state() == "absent"


@pytest.mark.parametrize(
    ("client", "text", "message"),
    [
        ("claude", '{"mcpServers": {"hive": {"command": "clojure"}}}', "another program's server"),
        ("codex", '[mcp_servers.hive]\nurl = "http://localhost/hive"', "another program's server"),
        ("claude", '{\n"a": 1,\n}', "not valid JSON .*line 3"),
        ("claude", '{"mcpServers": []}', "mcpServers should be a table"),
        ("claude", "[]", "the top level should be"),
        ("codex", "model = ", "not valid TOML"),
        ("codex", "# é".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_file_that_hive_cannot_safely_change_is_left_as_it_is(entry, client, text, message):
    server = entry(client, text)
    before = stamps(server.path)
    for change in (server.install, server.remove):
        with pytest.raises(HiveError, match=message):
            change()
    assert stamps(server.path) == before


def test_the_users_link_stays_a_link_but_a_repositorys_link_is_not_followed(entry, machine):
    dotfiles = write(machine.folder / "dotfiles", {"claude.json": "{}", "config.toml": TOML})
    server = entry("claude")
    server.path.symlink_to(dotfiles / "claude.json")
    server.install()
    assert server.path.is_symlink()
    assert "hive_tui" in (dotfiles / "claude.json").read_text()

    (machine.workspace("api") / ".codex").symlink_to(dotfiles)
    with pytest.raises(HiveError, match="through a link"):
        entry("codex", workspace=machine.workspace("api")).install()


def test_the_hook_joins_the_users_own_hooks_once_and_leaves_them_as_they_were(entry):
    theirs = {"hooks": [{"type": "command", "command": "say hello"}]}
    text = json.dumps({"hooks": {"SessionStart": [theirs], "Stop": [theirs]}, "model": "opus"}, indent=2)
    entry("claude", text, kind=HookEntry, home="old home").install()
    hook = entry("claude", kind=HookEntry)

    assert (hook.state(), hook.install(), hook.state()) == ("outdated", True, "installed")
    first, second = read(hook)["hooks"]["SessionStart"]
    assert (first, second["matcher"]) == (theirs, "startup|resume|clear|compact")

    hook.remove()
    assert hook.path.read_text() == text


TEXT = st.text('ab"\\/*,:{}[] \né', max_size=5)
VALUES = st.recursive(
    st.none() | st.integers() | TEXT,
    lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner),
    max_leaves=6,
)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.dictionaries(TEXT, VALUES, max_size=4), VALUES, st.sampled_from([None, 2, "\t"]))
def test_any_json_means_the_same_but_for_the_one_value(document, value, indent):
    text = json.dumps(document, indent=indent)
    added = json_text.put(text, ["new", "inner"], value)
    assert json.loads(added) == document | {"new": {"inner": value}}
    assert json_text.drop(added, ["new"]) == text
    for key in document:
        assert json.loads(json_text.put(text, [key], value)) == document | {key: value}
        assert json.loads(json_text.drop(text, [key])) == {k: v for k, v in document.items() if k != key}
