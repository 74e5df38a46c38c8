"""A screen as a PNG, to look at."""

import re
from pathlib import Path

import resvg_py


def save_png(app, path):
    """Textual's SVG names a web font, which is swapped for one that the machine has."""
    svg = re.sub(r"@font-face\s*\{.*?\}", "", app.export_screenshot(), flags=re.DOTALL)
    svg = svg.replace("Fira Code", "DejaVu Sans Mono").replace("arial", "DejaVu Sans")
    Path(path).write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=svg)))
    return path
