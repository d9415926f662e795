"""flocktui browse and flocktui fly: the commands that start the terminal UI."""

import os
import sys
from pathlib import Path
from typing import Any, NoReturn

from textual.screen import Screen

from flocktui.engine.store.discover import discover
from flocktui.engine.support.inputs import InputError

from ..data.catalog import Catalog
from ..data.shipped import names_a_study
from ..render.text import locale_is_utf8
from ..tui.app import FlockApp
from ..tui.screens.cells import CellsScreen


def browse(results: Path, settings: list[str], plugins: list[str], *, ascii_only: bool) -> None:
    if not results.is_dir() and names_a_study(str(results)):
        from ..data.study_file import StudyFile
        from .run import find_study

        if settings:
            raise InputError(
                f"{settings[0]} is not an option here. A study's settings go in its file."
            )
        study = StudyFile(find_study(str(results)))
        first = CellsScreen(Catalog(study.folder, is_to_come=True), study)
        _start(first, plugins, ascii_only=ascii_only)
    if settings or results.is_file():
        from ..tui.screens.player import PlayerScreen
        from .finding import find_tracks

        if tracks := find_tracks(results, settings):
            _start(PlayerScreen(tracks), plugins, ascii_only=ascii_only)
    if settings:
        raise InputError(
            f"{settings[0]} is not an option here. Those of real birds need their files, as in "
            "geese.csv --wingspan 1.4"
        )
    discover(results)
    _start(CellsScreen(Catalog(results)), plugins, ascii_only=ascii_only)


def fly(arguments: list[str], *, ascii_only: bool) -> None:
    from ..data.assignments import amended
    from ..tui.screens.player import PlayerScreen

    _start(
        PlayerScreen(amended(None, " ".join(arguments)), with_panel=True), [], ascii_only=ascii_only
    )


def _start(first: Screen[Any], plugins: list[str], *, ascii_only: bool) -> NoReturn:
    is_terminal = all(stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))
    if not is_terminal or os.environ.get("TERM") in ("dumb", "unknown"):
        raise InputError(
            "This needs a terminal that can move its cursor (try ssh -t, and look at TERM). For "
            "plain text, use `flocktui show`."
        )
    app = FlockApp(first, ascii_only=ascii_only or not locale_is_utf8(), plugins=plugins)
    app.run()
    # Skip Python's shutdown, which could unload a library that a background thread is still using.
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(1 if app.return_code is None else app.return_code)
