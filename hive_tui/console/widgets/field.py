"""A labelled row of a form."""

from textual.containers import HorizontalGroup
from textual.widget import Widget
from textual.widgets import Label


class Field(HorizontalGroup):
    def __init__(self, label: str, control: Widget) -> None:
        super().__init__(Label(label, markup=False), control)
