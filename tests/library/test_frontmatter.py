import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from hive_tui.core import frontmatter
from hive_tui.link.errors import HiveError

CLEAN = """---
name: scout
description: Maps a module
tags: [maps, scope:global]
---

# Scout

Look first.
"""


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace("scout", "\x1b[1mscout\x1b[0m"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "\n\n" + CLEAN.replace("\n", "  \n", 5) + "\n\n",
        CLEAN.replace("name:", "Name:").replace("tags:", "TAGS :").replace("description:", "Description:"),
        CLEAN.replace("[maps, scope:global]", "maps, scope:global,"),
        CLEAN.replace("[maps, scope:global]", "\n- maps\n- scope:global"),
        CLEAN.replace("Maps a module", ">\n  Maps a\n  module"),
        CLEAN.replace("Maps a module", "Maps a\n  module\n# a comment"),
        CLEAN.replace("name: scout", "# a comment\n\nname:'scout' # another"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    (path := tmp_path / "scout.md").write_bytes(saved.encode())
    document = frontmatter.read(path)
    assert (document.text("name"), document.text("description")) == ("scout", "Maps a module")
    assert document.words("tags") == ["maps", "scope:global"]
    assert document.body == "# Scout\n\nLook first."


@pytest.mark.parametrize(
    "description",
    [
        "Use it when: the build is red",
        "Closes ticket #12 and the like",
        '"Quick" checks, nothing more',
        "[beta] Sorts imports",
        'Bisects. <example>\nContext: a slow page\nuser: "Since when?"\nassistant: "On it."\n</example>',
    ],
)
def test_a_bare_description_is_kept_whole_and_swallows_no_field(description):
    document = frontmatter.parse(f"---\ndescription: {description}\nmaxTurns: 3\ntools: Read\n---\nGo.")
    assert document.text("description") == description
    assert (document.data("max_turns"), document.words("tools")) == (3, ["Read"])


def test_values_stay_what_they_look_like():
    document = frontmatter.parse(
        "---\nname: no\nmodel: 4.10\ntools: *\nallowed-tools: Bash(a, b), Read\ntags:\n---"
    )
    assert [document.text("name"), document.text("model"), document.words("tools")] == ["no", "4.10", ["*"]]
    assert document.words("allowedTools") == ["Bash(a, b)", "Read"]
    assert document.words("tags") is None


@pytest.mark.parametrize("text", ["# Plain\n\n---\n\nMore", "---\n\nAfter a rule.\n\n---\nMore"])
def test_markdown_without_front_matter_is_all_body(text):
    assert frontmatter.parse(text) == frontmatter.Document({}, text)


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"---\nname: a\nBody", "never ends"),
        (b"---\nname: a\ntags: [x, y\n---\n", "`tags` on line 3"),
        (b"---\nname: a\nNAME: b\n---\n", "Line 3 sets `NAME` a second time"),
        (b"---\nhooks:\n  a: &a [x]\n  b: [*a, *a]\n---\n", "aliases"),
        (CLEAN.encode("utf-16"), "save it as UTF-8"),
        (b"x" * (frontmatter.MAX_BYTES + 1), "1 MiB"),
    ],
    ids=range(6),
)
def test_a_broken_file_names_its_cause(tmp_path, saved, cause):
    (path := tmp_path / "broken.md").write_bytes(saved)
    with pytest.raises(HiveError, match=cause):
        frontmatter.read(path)


def test_files_are_found_at_any_depth_once_even_through_a_loop_of_links(tmp_path):
    for name in ["a.md", "deep/er/B.MD", ".git/c.md", "._a.md", "d.txt"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "deep/loop").symlink_to(tmp_path)
    assert frontmatter.markdown_files(tmp_path) == [tmp_path / "a.md", tmp_path / "deep/er/B.MD"]


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.text("ab :#'\"[-\né", min_size=1, max_size=120).filter(str.strip))
def test_what_yaml_writes_reads_back(text):
    written = yaml.safe_dump({"description": text, "name": text})
    document = frontmatter.parse(f"---\n{written}---\n")
    assert document.text("description") == document.text("name") == text.strip()


@pytest.mark.parametrize(
    "written",
    ["\xa0[a,\xa0b]", " #a #b", " [#a, #b]", " [“a”, “b”]", " “a, b”", ' "[a, b]"', " a，b", "\n\t- a\n\t- b",
     "\n\xa0\xa0- a\n\xa0\xa0- b"],
)  # fmt: skip
def test_a_list_reads_the_same_however_it_was_typed(written):
    assert frontmatter.parse(f"---\ntags:{written}\n---\n").words("tags") == ["a", "b"]


def test_spaces_separate_the_names_of_tools():
    document = frontmatter.parse("---\ndisallowedTools: Bash(git push, rm *) Write,Edit\n---\n")
    assert document.names("disallowedTools") == ["Bash(git push, rm *)", "Write", "Edit"]
