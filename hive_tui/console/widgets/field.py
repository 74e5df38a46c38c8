"""A labelled row of a form, and a text field of one line."""

from textual.containers import HorizontalGroup
from textual.widget import Widget
from textual.widgets import Input, Label


class TextLine(Input):
    def __init__(
        self, value: str = "", placeholder: str = "", *, select_on_focus: bool = True, id: str | None = None
    ) -> None:
        super().__init__(value, placeholder, compact=True, select_on_focus=select_on_focus, id=id)
        self.cursor_blink = False


class Field(HorizontalGroup):
    def __init__(self, label: str, control: Widget) -> None:
        super().__init__(Label(label, markup=False), control)
