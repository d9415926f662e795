"""Drives the terminal UI, and reads what is on its screen."""

import asyncio
import functools
import re
import threading
import time
from contextlib import asynccontextmanager

from textual.events import Key
from textual.geometry import Region

from flocktui.data.catalog import Catalog
from flocktui.tui.app import FlockApp
from flocktui.tui.background import THREAD_NAME
from flocktui.tui.screens.cells import CellsScreen

PATIENCE = 90  # seconds. It only ends a test that would hang; a first run has to compile.


def asynchronous(test):
    return functools.wraps(test)(lambda *args, **kwargs: asyncio.run(test(*args, **kwargs)))


class Terminal:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def text(self):
        strips = self.app.screen._compositor.render_strips()
        return "\n".join(strip.text for strip in strips)

    @property
    def lines(self):
        return self.text.split("\n")

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.pilot.pause()

    async def type(self, text):
        await self.press(*("space" if letter == " " else letter for letter in text), "enter")

    def burst(self, text):
        """As keys come over a slow link: all at once."""
        for letter in text:
            self.app.post_message(Key({"\r": "enter", "/": "slash"}.get(letter, letter), letter))

    async def shows(self, pattern):
        deadline = time.monotonic() + PATIENCE
        while not (found := re.search(pattern, self.text, re.MULTILINE)):
            assert time.monotonic() < deadline, f"{pattern!r} is not in\n{self.text}"
            await self.pilot.pause(0.02)
        return found

    async def click(self, words):
        row = next(row for row, line in enumerate(self.lines) if words in line)
        await self.pilot.click(offset=(self.lines[row].index(words), row))
        await self.pilot.pause()

    def sky(self, pane=0):
        region: Region = self.app.screen.panes[pane].picture.region
        return "\n".join(
            line[region.x : region.right] for line in self.lines[region.y : region.bottom]
        )

    async def play(self, cell=0, run=0):
        """From the first screen to a run, paused where it ends."""
        await self.shows("^>[a-z]")
        await self.press(*"j" * cell, "enter")
        await self.shows(r" of [\d,]+ runs")
        await self.press(*"j" * run, "enter")
        await self.shows(r"random lines(.|\n)*^ step +\d+/")
        await self.press("f")


@asynccontextmanager
async def running(screen, size=(80, 24), **options):
    async with FlockApp(screen, **options).run_test(size=size, notifications=True) as pilot:
        yield Terminal(pilot)
    for thread in threading.enumerate():  # the next test may use NetCDF, which is not thread-safe
        if thread.name == THREAD_NAME:
            thread.join()


def browsing(results, size=(80, 24), **options):
    return running(CellsScreen(Catalog(results)), size, **options)
