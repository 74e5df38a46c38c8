import pytest
from textual.color import Color

from hive_tui.console.look.contrast import AA, contrast


def ground(ui):
    return Color.from_rich_color(next(iter(ui.strips()[3])).style.bgcolor).hex


def faint_text(ui, selector):
    region = ui.app.screen.query_one(selector).region
    return {
        segment.text
        for strip in ui.strips()[region.y : region.bottom]
        for segment in strip.crop(region.x, region.right)
        if any(character.isalnum() for character in segment.text)
        and contrast(*map(Color.from_rich_color, (segment.style.color, segment.style.bgcolor))) < AA
    }


@pytest.mark.full
async def test_a_theme_is_previewed_and_remembered_without_touching_the_rest_of_the_config(hive, console):
    mine = "# my settings\n[spawn]\nmax_depth = 2  # shallow\n"
    hive.home.config_file.write_text(mine)
    async with console() as ui:
        for last_key, kept in (("escape", "#14120F"), ("enter", "#FCF9F2")):
            await ui.press("T")
            await ui.type("daylight")
            await ui.until(lambda: ground(ui) == "#FCF9F2")
            await ui.press(last_key)
            await ui.until(lambda kept=kept: "Theme" not in ui.text and ground(ui) == kept)
        await ui.until(lambda: "daylight" in hive.home.config_file.read_text())
    assert hive.home.config_file.read_text().startswith(mine)
    async with console() as ui:
        assert ground(ui) == "#FCF9F2"


@pytest.mark.full
async def test_the_console_follows_a_theme_file_as_it_is_saved(hive, console):
    file = hive.home.config / "themes" / "mine.toml"
    file.parent.mkdir()
    file.write_text('background = "#101020"')
    hive.configure(console={"theme": "mine"})
    async with console() as ui:
        assert ground(ui) == "#101020"
        file.write_text('background = "#201010"')
        await ui.until(lambda: ground(ui) == "#201010")
        file.write_text('backgrund = "#000000"')
        await ui.sees("`backgrund`")
        assert ground(ui) == "#201010"


@pytest.mark.parametrize("theme", ["honey", "daylight"])
async def test_all_the_text_that_is_drawn_can_be_read(hive, console, theme):
    hive.configure(console={"theme": theme, "open_asks": False})
    hive.spawn("ada", "sh", "-c", r"printf '\033[97mwhite \033[30mblack \033[0;2mdim'; exec cat")
    hive.call("hivemind", "shout", event_type="error", message="oh")
    async with console() as ui:
        await ui.sees("white black dim", "oh")
        assert faint_text(ui, "#tabs") | faint_text(ui, "TopBar") | faint_text(ui, "KeyBar") == set()
        for key, title in (("n", "New ling"), ("m", "Message")):
            await ui.press(key)
            await ui.sees(title)
            assert faint_text(ui, "#box") == set()
            await ui.press("escape")
        hive.call("hivemind", "ask", question="Use `uv`?", options=["yes"], timeout_ms=0)
        await ui.sees("1 waiting")
        await ui.press("a")
        await ui.sees("Use uv?")
        assert faint_text(ui, "#box") == set()
