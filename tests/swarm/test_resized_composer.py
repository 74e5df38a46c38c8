"""The console resizes the pane that it shows, and a prompt may be pasted at that moment."""

import shlex

from tests.rig.puppets import Puppets
from tests.rig.waiting import until

PASTES_UNMARKED, DRAWN = b"\x1b[?2004l", b"hive:empty"


def test_a_resize_never_leaves_pastes_unmarked_so_that_each_line_would_be_a_prompt(hive):
    pane = f"={Puppets(hive).spawn('ada')['agent_id']}:"
    until(lambda: hive.tmux("display", "-p", "-t", pane, "#{pane_title}").strip() == DRAWN.decode())
    output = hive.root / "output"
    output.touch()
    hive.tmux("pipe-pane", "-t", pane, f"cat >> {shlex.quote(str(output))}")
    hive.tmux("resize-window", "-t", pane, "-x", "61")
    # The composer asks for marked pastes anew only when it has started its drawing afresh.
    until(lambda: DRAWN in output.read_bytes().partition(b"\x1b[?2004h")[2])
    assert PASTES_UNMARKED not in output.read_bytes()
