"""Any file that a user writes is read, or refused in a sentence, and reads the same when Windows saved it."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hive_tui.board.plans import files as plans
from hive_tui.board.plans.references import References
from hive_tui.config import files as config
from hive_tui.console.look.palette import read_palette
from hive_tui.core import frontmatter
from hive_tui.core.data import shipped
from hive_tui.library import definitions, presets
from hive_tui.library.packs.manifest import MANIFEST, read_manifest
from hive_tui.link.errors import HiveError
from hive_tui.memory.seed_files import seed_of
from tests.rig.generating import as_windows_saves, seeded, strung


def outcome(read, path, text):
    def attempt(content):
        path.write_bytes(content)
        try:
            return read(path)
        except HiveError as error:
            return re.sub("depth exceeded[a-zA-Z ]*", "", str(error))

    clean = attempt(text.encode())
    assert attempt(as_windows_saves(text)) == clean
    return clean


def lines(keys, values, between, most=4):
    line = st.tuples(st.sampled_from(keys), values).map(between.join)
    return st.lists(line, max_size=most, unique_by=lambda each: each.partition(between)[0]).map("\n".join)


def linked_plan(path):
    cards = plans.read(path).cards
    ids = [f"card-{number}" for number in range(len(cards))]
    references = References(cards, ids, [])
    needs = [references.needs(position) for position in range(len(cards))]
    assert all(card.title.strip() for card in cards)
    assert {each for some in needs for each in some} <= set(ids)
    return cards, needs


STARTS = (
    *(
        "# ",
        "## ",
        "### Task 1: ",
        "## Phase 2 ",
        "- ",
        "- [ ] ",
        "  - [x] ",
        "1. ",
        "> ",
        "",
        "    ",
        "```",
        "---",
    ),
    *(
        "Depends on: ",
        "  - Files: ",
        "**Priority:** ",
        "Status: ",
        "| Task | Deps |\n|-|-|\n| ",
        "| ",
        "<!-- ",
    ),
)
WORDS = strung(
    *("A", "B", "1", "2", "-", " and ", ", ", "previous", "all", "high", "Done", "to"),
    *("`", "**", "(", ")", "#", "²", ":", " ", "|", "9999999999"),
    most=4,
)


@seeded
@given(st.lists(st.tuples(st.sampled_from(STARTS), WORDS).map("".join), max_size=7).map("\n".join))
def test_a_markdown_plan(tmp_path, text):
    outcome(linked_plan, tmp_path / "plan.md", text)


FIELDS = st.sampled_from(
    ["id", "name", "deps", "status", "priority", "files", "steps", "step", "done", "title"]
)
JSON = st.recursive(
    st.sampled_from([None, True, 1, 1.5, 10**30, "", " ", "A", "1-2", "done", "²", "\ud800", float("inf")]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(FIELDS, inner, max_size=2),
    max_leaves=3,
)


@seeded
@given(st.lists(st.dictionaries(FIELDS, JSON, max_size=3).map({"title": "A"}.__or__), max_size=3) | JSON)
def test_a_json_plan(tmp_path, value):
    outcome(linked_plan, tmp_path / "plan.json", json.dumps(value, indent=1))


YAML = strung(
    *(
        "a",
        "note",
        " ",
        ", ",
        "[",
        "]",
        "{",
        "}",
        ": ",
        '"',
        "'",
        "#",
        "\n",
        "\n  ",
        "\n  - ",
        "|",
        "~",
        "&a",
        "*a",
    ),
    *(
        "!!int ",
        "!!set ",
        "!!timestamp ",
        "!!bool ",
        "!!binary ",
        "? ",
        "2026-13-45",
        "0x_",
        "=",
        "<<",
        "scope:project:",
    ),
    most=5,
)
KEYS = [
    "name",
    "description",
    "title",
    "tools",
    "model",
    "hooks",
    "mcpServers",
    "tags",
    "duration",
    "project-id",
]
READERS = {
    "seed": lambda path: seed_of(path.name, path, frontmatter.read(path)),
    "definition": lambda path: definitions.build(frontmatter.read(path), "user", path),
    "preset": lambda path: presets.build(frontmatter.read(path), "user", path),
}


@pytest.mark.parametrize("kind", READERS)
@seeded
@given(lines(KEYS, YAML, ": ", most=2), strung("# ", "## ", "Rules", "\n", "- ", "```", " ", most=6))
def test_a_file_with_front_matter(tmp_path, kind, fields, body):
    outcome(READERS[kind], tmp_path / "some.md", f"---\ntype: note\n{fields}\n---\n{body}")


TOML = st.sampled_from(
    [
        *(
            "1",
            "-1",
            "1.5",
            "nan",
            "inf",
            "true",
            '""',
            '"a"',
            '"../a"',
            '"9.0"',
            '"#fff"',
            '"ansi_red"',
            '"\\u0000"',
        ),
        *(
            "[]",
            '["a"]',
            "[[1]]",
            "{}",
            '{a = "b"}',
            "{a = {b = 1}}",
            '[{paths = ["a/"]}]',
            '[{paths = ["/"]}]',
        ),
        *(
            "0001-01-01T00:00:00+23:00",
            "9999-12-31T23:59:59-23:00",
            "2020-01-01",
            "10:00:00",
            '"rgb(1.,2,3)"',
            '"hsl(1e999,1%,1%)"',
            '"rgb(-,.,3)"',
            '"',
            "",
        ),
        *("9" * 5000, "[" * 1000),
    ]
)
SETTINGS = [f"{name}.{key}" for name, each in config.sections().items() for key in [*each.model_fields, "a"]]


@seeded
@given(lines(SETTINGS, TOML, " = ", most=2))
def test_a_config(tmp_path, text):
    read = outcome(lambda path: repr(config.load(path)), tmp_path / "config.toml", text)
    assert read.startswith(("Config(", str(tmp_path / "config.toml")))


@seeded
@given(
    lines(["format", "description", "min_hive_version", "expires", "hashes", "targets"], TOML, " = ", most=2)
)
def test_a_packs_manifest(tmp_path, text):
    outcome(lambda path: read_manifest(path.parent), tmp_path / MANIFEST, text)


@seeded
@given(lines(["base", "description", "accent", "Text", "nothing"], TOML, " = ", most=2))
def test_a_theme(tmp_path, text):
    bases = {"honey": read_palette(shipped("themes") / "honey.toml", {})}
    outcome(lambda path: read_palette(path, bases), tmp_path / "mine.toml", text)
