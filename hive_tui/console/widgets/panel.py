"""Titles in a panel's border."""

from textual.content import Content
from textual.widget import Widget

from hive_tui.core.text import one_line


def entitle(panel: Widget, title: str, detail: str = "", *, below: str = "") -> None:
    """`detail` follows the title, muted; `below` goes in the bottom border. Any text is safe here."""
    above = Content.assemble(
        (one_line(title), "bold"), (f" · {one_line(detail)}" if detail else "", "not bold $text-muted")
    )
    under = Content(one_line(below))
    # Setting a title repaints the whole panel, even when it is the same.
    if (panel.border_title or "") != above.markup:
        panel.border_title = above
    if (panel.border_subtitle or "") != under.markup:
        panel.border_subtitle = under if below else None
