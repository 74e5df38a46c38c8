"""Drives the real console by its keys, and reads what is on its screen."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual import events
from textual._context import visible_screen_stack
from textual.geometry import Region

from hive_tui.console.app import HiveApp

SMALL, LARGE = (80, 24), (160, 45)


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    def strips(self):
        visible_screen_stack.set(self.app._background_screens)  # or what is behind a dialog is blank
        return self.app.screen._compositor.render_strips()

    @property
    def lines(self):
        return [strip.text for strip in self.strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    def text_of(self, selector):
        """What one widget shows, such as "LingList" or "#box"."""
        region: Region = self.app.screen.query_one(selector).region
        return "\n".join(
            strip.crop(region.x, region.right).text for strip in self.strips()[region.y : region.bottom]
        )

    async def until(self, condition, timeout=30):
        deadline = time.monotonic() + timeout
        while not (value := condition()):
            assert time.monotonic() < deadline, f"Still {value!r} after {timeout} s. The screen:\n{self.text}"
            assert self.app.is_running, "The console has ended."
            await asyncio.sleep(0.03)
        return value

    async def sees(self, *texts, within=None, timeout=30):
        def shown():
            if within and not self.app.screen.query(within):
                return False
            screen = self.text_of(within) if within else self.text
            return all(text in screen for text in texts)

        await self.until(shown, timeout)

    async def sees_no(self, text):
        await self.until(lambda: text not in self.text)

    async def press(self, *keys):
        """As a person would: once the ask queue has stopped ignoring keys."""
        for key in keys:
            await self.until(lambda: not self.app.guard.up)
            await self.pilot.press(key)

    async def type(self, text):
        """In one burst, as a terminal delivers fast typing."""
        await self.until(lambda: not self.app.guard.up)
        self.hammer(*text)
        await self.pilot.pause()

    def hammer(self, *keys):
        """Keys sent at once, whatever is on the screen."""
        for key in keys:
            event = events.Key({" ": "space"}.get(key, key), key if len(key) == 1 else None)
            self.app.post_message(event)

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)

    def png(self, path):
        from screenshots.camera import save_png

        save_png(self.strips(), path)


@asynccontextmanager
async def driving(home, client, size=LARGE, app_class=HiveApp):
    app = app_class(home, client)
    async with app.run_test(size=size, notifications=True) as pilot:
        driver = Driver(app, pilot)
        await driver.until(lambda: app.swarm.loaded)
        yield driver
