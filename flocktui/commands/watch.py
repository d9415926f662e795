"""flocktui browse and flocktui fly."""

import os
import sys
import threading
from pathlib import Path

from engine.inputs import InputError
from engine.store.discover import discover

from ..app import FlockApp
from ..assignments import amended
from ..library import Library
from ..screens.cells import CellsScreen
from ..screens.player import PlayerScreen
from ..sources import Fresh
from ..text import locale_is_utf8


def browse(results: Path, *, ascii_only: bool) -> None:
    discover(results)
    _start(FlockApp(CellsScreen(Library(results)), ascii_only=ascii_only or not locale_is_utf8()))


def fly(arguments: list[str], *, ascii_only: bool) -> None:
    source = Fresh(amended(None, " ".join(arguments)))
    _start(FlockApp(PlayerScreen(source), ascii_only=ascii_only or not locale_is_utf8()))


def _start(app: FlockApp) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError(
            "This needs a terminal (try ssh -t). For plain text, use `flocktui show FILE`."
        )
    app.run()
    if threading.active_count() > 1:
        # Python's shutdown could pull a library from under a thread that is still reading or
        # compiling. Nothing here writes, so nothing is lost.
        sys.stdout.flush()
        os._exit(app.return_code or 0)
    sys.exit(app.return_code)
