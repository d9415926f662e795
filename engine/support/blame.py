"""Says where in a user's own code something went wrong."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from .inputs import InputError
from .recording import Role, recording
from .sources import is_library


class PluginError(InputError):
    """Its message begins with a file and a line."""


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        path = Path(self.file)
        short = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        return f"{short}, line {self.line}"

    def error(self, words: str) -> PluginError:
        return PluginError(f"{self}: {words}")


def place_of(where: Any) -> Place:
    """Of a function, or of the line that a frame has reached."""
    if isinstance(where, FrameType):
        return Place(where.f_code.co_filename, where.f_lineno)
    code = getattr(where, "py_func", where).__code__
    return Place(code.co_filename, code.co_firstlineno)


@contextmanager
def users_code(place: Place, role: Role, doing: str) -> Iterator[None]:
    """Whatever is raised inside gets the last line of the user's that it passed, or `place`.

    Whatever is read inside is recorded.
    """
    try:
        with recording(place.file, role):
            yield
    except PluginError:
        raise
    except (Exception, SystemExit) as error:
        for frame in traceback.extract_tb(error.__traceback__):
            own = frame.filename == place.file or not is_library(frame.filename)
            if own and frame.filename.endswith(".py"):
                place = Place(frame.filename, frame.lineno or place.line)
        words = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and error.filename:
            place, words = Place(error.filename, error.lineno or 1), f"SyntaxError: {error.msg}"
        raise place.error(f"{doing}: {words}") from error
