"""Whatever an agent's pane shows, at any size and with the cursor anywhere, is read as a hint."""

import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hive_tui.swarm.agents import claude_screen, codex_screen, gemini_screen, opencode_screen
from hive_tui.swarm.panes import Pane
from tests.rig.generating import seeded, strung

BLANK = Pane.parse("ling-x\t%1\t7\t0\t\t\t0\t0\t1\t0\t0\t80\t24\t/dev/pts/1\t\t")
RULE = "─" * 9
ODD = ("", "  words", "\x1b[2m", "\x1b]0;title", "\r", "蜂")
# A reader, the lines that its agent draws, and a composer that is empty with the cursor in it.
AGENTS = {
    "claude": (
        lambda pane: claude_screen.read(pane.screen, pane.title),
        (
            RULE,
            "❯\xa0",
            "❯\xa0draft",
            "❯ 1. Yes",
            "esc to interrupt",
            "Enter to confirm",
            "trust this folder",
        ),
        ([RULE, "❯\xa0", RULE], (2, 1)),
    ),
    "codex": (
        codex_screen.read,
        (
            RULE,
            "›",
            "› draft",
            "› 1. Yes",
            "■ usage limit",
            "• Working (1s • esc to interrupt)",
            "? for shortcuts",
        ),
        ([RULE, "›", RULE], (2, 1)),
    ),
    "gemini": (
        gemini_screen.read,
        (" > draft", "╭──", "│ ● Allow once", "✕ failed", "✦ said", " ⠋ Thinking", "? for shortcuts"),
        ([" >   Type your message or @path/to/file"], (3, 0)),
    ),
    "opencode": (
        opencode_screen.read,
        (" ┃", " ┃  draft", " ╹▀▀▀▀▀▀▀▀▀", "  ╹", "esc interrupt", " ┃ enter confirm", "△ Permission"),
        ([" ┃", " ┃", " ┃", " ┃  Build", " ╹▀▀▀▀▀▀▀▀▀"], (4, 1)),
    ),
}


@pytest.mark.parametrize("agent", AGENTS)
@seeded
@given(st.data())
def test_no_screen_breaks_a_reader_and_no_dialog_has_a_composer(agent, data):
    read, drawn, _ = AGENTS[agent]
    screen = data.draw(strung(*drawn * 2, *ODD, most=8, between="\n"))
    cursor = data.draw(st.tuples(st.integers(0, 5), st.integers(0, 9)))
    title = data.draw(st.sampled_from(["", "✋", "✦", "◐ a", "⠋ a"]))
    hint = read(dataclasses.replace(BLANK, screen=screen, cursor=cursor, title=title))
    assert not hint.dialog or hint.composer == "absent"


@pytest.mark.parametrize("agent", AGENTS)
@seeded
@given(st.data())
def test_what_the_model_quotes_above_the_composer_means_nothing(agent, data):
    read, drawn, (composer, (column, row)) = AGENTS[agent]
    quoted = [f"     {line}" for line in data.draw(st.lists(st.sampled_from(drawn), max_size=6))]
    screen = "\n".join([*quoted, *composer])
    hint = read(dataclasses.replace(BLANK, screen=screen, cursor=(column, row + len(quoted))))
    assert (hint.composer, hint.busy, hint.dialog, hint.ending) == ("empty", False, None, None)
