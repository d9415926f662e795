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
    """An error in a user's code. The message begins with the file and the line."""


class SourceLocation(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        path = Path(self.file)
        short = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        return f"{short}, line {self.line}"

    def error(self, words: str) -> PluginError:
        return PluginError(f"{self}: {words}")


def location_of(where: Any) -> SourceLocation:
    """The location of a function's definition, or of the line that a stack frame is running."""
    if isinstance(where, FrameType):
        return SourceLocation(where.f_code.co_filename, where.f_lineno)
    code = getattr(where, "py_func", where).__code__
    return SourceLocation(code.co_filename, code.co_firstlineno)


@contextmanager
def users_code(location: SourceLocation, role: Role, doing: str) -> Iterator[None]:
    """A context for running a user's code, which records what the code reads.

    An exception becomes a PluginError at the innermost line of the user's code in the traceback, or
    at `location` if there is none.
    """
    try:
        with recording(location.file, role):
            yield
    except PluginError:
        raise
    except (Exception, SystemExit) as error:
        for frame in traceback.extract_tb(error.__traceback__):
            is_users = frame.filename == location.file or not is_library(frame.filename)
            if is_users and frame.filename.endswith(".py"):
                location = SourceLocation(frame.filename, frame.lineno or location.line)
        words = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and error.filename:
            location, words = (
                SourceLocation(error.filename, error.lineno or 1),
                f"SyntaxError: {error.msg}",
            )
        raise location.error(f"{doing}: {words}") from error
