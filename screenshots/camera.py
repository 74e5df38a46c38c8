"""A terminal's screen as a PNG, cell by cell."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from rich.cells import split_graphemes
from rich.segment import Segment
from rich.style import Style

from screenshots.shapes import shape

Colour = tuple[int, int, int]

_WIDTH, _HEIGHT, _POINTS, _BASELINE, _MARGIN = 12, 26, 20, 20, 14
_FACES = {
    (False, False): "Regular",
    (True, False): "Bold",
    (False, True): "Italic",
    (True, True): "BoldItalic",
}
_SPARE_FONTS = ("DejaVuSansMono.ttf", "DejaVuSans.ttf", "wqy-microhei.ttc", "Symbola_hint.ttf")
_PACKAGES = "fonts-jetbrains-mono, fonts-dejavu-core, fonts-wqy-microhei and fonts-symbola"
_SHADES = 8


def save_png(lines: Sequence[Iterable[Segment]], path: Path) -> None:
    rows = [list(line) for line in lines]
    columns = max(sum(segment.cell_length for segment in row) for row in rows)
    size = columns * _WIDTH + 2 * _MARGIN, len(rows) * _HEIGHT + 2 * _MARGIN
    picture = Image.new("RGB", size, _colours(rows[0][0].style or Style())[1])
    for y, row in enumerate(rows):
        left, top = _MARGIN, _MARGIN + y * _HEIGHT
        for text, style, _ in row:
            style = style or Style()
            fore, back = _colours(style)
            for start, _, cells in split_graphemes(text)[0]:
                box = (left, top, left + cells * _WIDTH, top + _HEIGHT)
                picture.paste(back, box)
                if text[start] != " " and cells:
                    picture.paste(fore, box, _mask(text[start], cells, bool(style.bold), bool(style.italic)))
                if style.underline:
                    picture.paste(fore, (left, top + _BASELINE + 2, box[2], top + _BASELINE + 3))
                left = box[2]
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(path, optimize=True)


def _colours(style: Style) -> tuple[Colour, Colour]:
    fore = style.color.get_truecolor() if style.color else (220, 220, 220)
    back = style.bgcolor.get_truecolor(foreground=False) if style.bgcolor else (0, 0, 0)
    return (back, fore) if style.reverse else (fore, back)


@cache
def _mask(character: str, cells: int, bold: bool, italic: bool) -> Image.Image:
    size = cells * _WIDTH, _HEIGHT
    if drawn := shape(character, size):
        return drawn
    for name in (f"JetBrainsMono-{_FACES[bold, italic]}.ttf", *_SPARE_FONTS):
        # A font draws all that it lacks as the same box.
        if (font := _font(name)) and bytes(font.getmask(character)) != bytes(font.getmask("\U0010ffff")):
            fitted = font.font_variant(size=min(_POINTS, _POINTS * (size[0] + 1) / font.getlength(character)))
            mask = Image.new("L", size)
            ImageDraw.Draw(mask).text((size[0] / 2, _BASELINE), character, 255, fitted, anchor="ms")
            # Few shades of grey keep the picture within a palette, and so the file small.
            return mask.point(lambda grey: round(grey * (_SHADES - 1) / 255) * 255 // (_SHADES - 1))
    raise LookupError(f"No installed font has {character!r}; on Debian, install {_PACKAGES}.")


@cache
def _font(name: str) -> ImageFont.FreeTypeFont | None:
    try:
        return ImageFont.truetype(name, _POINTS, layout_engine=ImageFont.Layout.BASIC)
    except OSError:
        return None
