"""Contrast as WCAG 2 defines it."""

from textual.color import BLACK, WHITE, Color

AA = 4.5


def luminance(colour: Color) -> float:
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in colour.normalized
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(one: Color, other: Color) -> float:
    darker, lighter = sorted((luminance(one), luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def is_dark(colour: Color) -> bool:
    return contrast(colour, WHITE) > contrast(colour, BLACK)


def readable(colour: Color, behind: Color) -> Color:
    """The colour, moved towards white or black just far enough to be read."""
    pole = WHITE if is_dark(behind) else BLACK
    steps = (colour.blend(pole, tenth / 10) for tenth in range(10))
    return next((step for step in steps if contrast(step, behind) >= AA), pole)
