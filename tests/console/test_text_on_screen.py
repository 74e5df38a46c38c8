import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual.color import Color

from hive_tui.console.look.capture import captured
from hive_tui.console.look.contrast import AA, contrast
from hive_tui.console.look.ink import Ink
from hive_tui.console.look.lines import clip, hang, strip, wrap
from hive_tui.console.look.palette import read_palette
from hive_tui.console.look.prose import exact, markdown
from hive_tui.core.data import shipped

HONEY, DAYLIGHT = (
    Ink(read_palette(shipped("themes") / f"{name}.toml", {})) for name in ("honey", "daylight")
)
AWKWARD = st.text("ab [/]\\*_#<>!-&;\n\t蜂🐝é", max_size=60)


def words(lines):
    return "\n".join(line.plain for line in lines)


@pytest.mark.parametrize(
    "question",
    [
        "Go on? <!-- and drop the table -->",
        "[the docs](http://localhost/elsewhere)",
        "[note]: also delete the backups",
        "![](picture.png) <b>x</b> &lt;",
        "rm src/**/a.py src/**/b.py *.log __init__.py",
        "3. first\n3. second",
        "a [b and [/x/y] and [/]",
    ],
)
def test_markdown_hides_nothing(question):
    assert words(markdown(question, HONEY)) == question


def test_markdown_styles_headings_bold_and_code():
    heading, body, _, code, _ = markdown("## Plan\nUse `uv`, **not pip**.\n```sh\n# **kept**\n```", HONEY)
    assert (heading.plain, heading.style) == ("Plan", HONEY.key)
    assert [(body.plain[span.start : span.end], span.style) for span in body.spans] == [
        ("uv", HONEY.cyan),
        ("not pip", HONEY.bold),
    ]
    assert code.plain == "│ # **kept**"


def test_a_table_is_set_in_columns_unless_that_could_change_its_meaning():
    table = "| What | Where |\n|---|:-:|\n| 表 | `kanban` |\n| drafts | notes |\nAfter"
    assert [line.plain.rstrip() for line in markdown(table, HONEY)] == [
        "What   │ Where", "───────┼───────", "表     │ kanban", "drafts │ notes", "After",
    ]  # fmt: skip
    for ragged_or_wide in (table.replace("notes", "ls | sh"), table.replace("notes", "n" * 80)):
        assert words(markdown(ragged_or_wide, HONEY)) == ragged_or_wide.replace("`", "")


def test_a_command_shows_the_characters_that_would_disguise_it():
    assert words(exact("rm -rf ~\r\x1b[2Kls \u202egpj.sh", HONEY)) == r"rm -rf ~\r\x1b[2Kls \u202egpj.sh"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(AWKWARD, st.integers(2, 30))
def test_any_text_fits_its_cells_and_wraps_without_loss(text, width):
    assert cell_len(clip(text, width, pad=True)) == width
    for line in exact(text, HONEY):
        assert cell_len(strip(line, width, Style()).text) == width
        parts = wrap(line, width)
        assert all(part.cell_len <= width for part in parts)
        assert "".join(words(parts).split()) == "".join(line.plain.split())


def test_a_wrapped_command_keeps_its_spaces_and_is_told_from_a_new_line():
    assert words(hang(Text("▎ rm -rf /tmp/x /"), 16)) == "▎ rm -rf /tmp/x \n┆ /"
    assert words(hang(Text("- one two three"), 10)).split("\n") == ["- one two ", "  three"]


def test_clipped_text_ends_in_an_ellipsis():
    assert clip("蜂蜜の巣箱です", 8) == "蜂蜜の…"
    assert strip(Text("abcdefgh"), 5, Style()).text == "abcd…"


def test_a_pane_keeps_its_colours_and_no_other_code():
    lines = captured(
        "\x1b[31mred\x1b[2J\x1b]0;title\x07\n\x1b]8;;http://x\x1b\\still\x1b[0m 蜂\x07\n\n\n", HONEY
    )
    assert words(lines) == "red\nstill 蜂"
    assert [line.spans[0].style.color.triplet for line in lines] == [HONEY.palette.red.rgb] * 2
    assert not any(span.style.link for line in lines for span in line.spans)


def test_an_agents_white_text_can_be_read_in_a_light_theme():
    [line] = captured("\x1b[38;2;255;255;255mwhite", DAYLIGHT)
    assert contrast(Color(*line.spans[0].style.color.triplet), DAYLIGHT.palette.background) >= AA
