"""Box-drawing and block characters, drawn to the cell's edges as a terminal does. A font's leave gaps."""

from PIL import Image, ImageDraw

_FINE = 8
_ARMS = {
    **dict(
        zip(
            "─│┌┐└┘├┤┬┴┼",
            ["lr", "ud", "rd", "ld", "ru", "lu", "udr", "udl", "lrd", "lru", "lrud"],
            strict=True,
        )
    ),
    **dict(zip("━┃┏┓┗┛", ["LR", "UD", "RD", "LD", "RU", "LU"], strict=True)),
}
_CORNERS = {"╭": (1, 1), "╮": (-1, 1), "╰": (1, -1), "╯": (-1, -1)}
_LOWER, _LEFT = "▁▂▃▄▅▆▇█", "▏▎▍▌▋▊▉"


def shape(character: str, size: tuple[int, int]) -> Image.Image | None:
    """Its mask, or None if it is for a font to draw."""
    width, height = (side * _FINE for side in size)
    mask = Image.new("L", (width, height))
    pen, thin = ImageDraw.Draw(mask), max(1, size[0] // 7) * _FINE
    # A thin line's top left corner, on a whole pixel so that it stays sharp.
    x, y = ((side - thin) // 2 // _FINE * _FINE for side in (width, height))
    if character in _ARMS:
        for arm in _ARMS[character]:
            more = _FINE if arm.isupper() else 0
            box = [x - more, y - more, x + thin + more - 1, y + thin + more - 1]
            box[side] = (0, 0, width, height)[side := "lurd".index(arm.lower())]
            pen.rectangle(box, 255)
    elif character in _CORNERS:
        across, down = _CORNERS[character]
        left, right = (x, 3 * width) if across > 0 else (-3 * width, x + thin - 1)
        top, bottom = (y, 3 * height) if down > 0 else (-3 * height, y + thin - 1)
        pen.rounded_rectangle((left, top, right, bottom), width // 2, outline=255, width=thin)
    elif character == "╌":
        for start in (0, width // 2):
            pen.rectangle((start + _FINE, y, start + width // 2 - _FINE - 1, y + thin - 1), 255)
    elif character in _LOWER:
        pen.rectangle((0, height * (7 - _LOWER.index(character)) // 8, width, height), 255)
    elif character in _LEFT:
        pen.rectangle((0, 0, width * (1 + _LEFT.index(character)) // 8 - 1, height), 255)
    else:
        return None
    return mask.reduce(_FINE)
