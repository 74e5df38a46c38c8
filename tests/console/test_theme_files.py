import pytest
from textual.color import Color

from hive_tui.console.look.catalogue import Catalogue
from hive_tui.console.look.contrast import AA, contrast, is_dark
from hive_tui.console.look.filters import nearest
from hive_tui.core.data import shipped

NAMES = sorted(path.stem for path in shipped("themes").glob("*.toml"))
INKS = ["text", "muted", "accent", "red", "green", "yellow", "blue", "magenta", "cyan"]


def test_contrast_is_measured_as_wcag_does():
    white = Color.parse("white")
    assert contrast(Color.parse("black"), white) == pytest.approx(21)
    assert contrast(Color.parse("#777777"), white) < AA < contrast(Color.parse("#767676"), white)


def test_there_are_dark_and_light_themes_to_choose_from(tmp_path):
    palettes = Catalogue(tmp_path).palettes
    assert len(palettes) >= 6
    assert is_dark(palettes["honey"].background)
    assert not is_dark(palettes["daylight"].background)


def in_256(colour):
    return Color(*nearest(colour.rich_color).get_truecolor())


@pytest.mark.parametrize("shown", [lambda colour: colour, in_256], ids=["true", "256"])
@pytest.mark.parametrize("name", NAMES)
def test_every_text_colour_can_be_read_on_every_ground(tmp_path, name, shown):
    palette, least = Catalogue(tmp_path).palettes[name], 7 if name == "contrast" else AA
    faint = {
        (ink, ground): round(ratio, 2)
        for ink in INKS
        for ground in ("background", "surface", "selection")
        if (ratio := contrast(shown(getattr(palette, ink)), shown(getattr(palette, ground)))) < least
    }
    assert faint == {}


@pytest.mark.parametrize(
    "saved",
    [
        b'base = "frost"\naccent = "#aa0055"\n',
        b'\xef\xbb\xbfbase = "frost"\r\n\r\naccent = "#aa0055"\r\n',
        b'Base = "Frost"\nACCENT = " #AA0055 "',
    ],
)
def test_a_users_theme_changes_what_it_names_and_keeps_the_rest(tmp_path, saved):
    (tmp_path / "Mine.TOML").write_bytes(saved)
    palettes = Catalogue(tmp_path).palettes
    assert palettes["mine"].accent.hex == "#AA0055"
    assert palettes["mine"].background == palettes["frost"].background


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        (b'acent = "#ffffff"', "no field `acent`; use accent"),
        (b'accent = "goldish"', "`accent` is 'goldish'"),
        (b"accent = 12", "`accent` is '12'"),
        (b'base = "nope"', "`base` is 'nope'"),
        (b"accent = #ffffff", "line 1"),
        ('accent = "red"'.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_bad_theme_is_named_with_its_fault_and_the_others_load(tmp_path, saved, said):
    (tmp_path / "bad.toml").write_bytes(saved)
    (tmp_path / "good.toml").write_text('accent = "gold"')
    catalogue = Catalogue(tmp_path)
    [problem] = catalogue.problems
    assert "bad.toml" in problem
    assert said in problem
    assert "good" in catalogue.palettes
    assert "bad" not in catalogue.palettes
