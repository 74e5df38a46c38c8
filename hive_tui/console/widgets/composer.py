"""A text field that grows with its text. Unlike `Input`, it keeps every line of a paste."""

from textual.strip import Strip
from textual.widgets import TextArea


class Composer(TextArea):
    """Enter is left to the dialog, which binds it with priority."""

    def __init__(self, text: str = "", *, placeholder: str = "", id: str | None = None) -> None:
        super().__init__(text, placeholder=placeholder, id=id, compact=True, highlight_cursor_line=False)
        self.cursor_blink = False
        self.move_cursor(self.document.end)

    def render_line(self, y: int) -> Strip:
        """Textual crashes on wrapping a placeholder to no width."""
        return super().render_line(y) if self.content_size.width else Strip.blank(0)

    def new_line(self) -> None:
        self.replace("\n", *self.selection, maintain_selection_offset=False)
