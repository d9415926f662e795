"""The external inputs that a plugin may read, and hashes of their current state."""

import ast
import os
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Literal, NamedTuple

from .files import checksum
from .sources import canonical_ast, digest


class Input(NamedTuple):
    """Something outside a plugin's code on which the plugin's results may depend."""

    kind: Literal["file", "listing", "existence", "variable", "package"]
    name: str
    pattern: str = ""
    """For a listing, the glob pattern of the names that count."""

    @property
    def path(self) -> str:
        """The absolute path of an input on disk, or "" for a variable or a package."""
        return "" if self.kind in ("variable", "package") else os.path.abspath(self.name)  # noqa: PTH100

    def state(self) -> str:
        """A string that changes when the input changes, such as a hash of a file's content."""
        try:
            match self.kind:
                case "file":
                    status = Path(self.name).stat()
                    return _content_hash(
                        self.name, status.st_ino, status.st_size, status.st_ctime_ns
                    )
                case "listing":
                    paths = Path(self.name).glob(self.pattern or "*")
                    names = (path.relative_to(self.name) for path in paths)
                    return digest(*sorted(str(name) for name in names if not _is_hidden(name)))
                case "existence":
                    return str(Path(self.name).exists())
                case "variable":
                    return digest(ascii(os.environ.get(self.name)))
            return version(self.name)
        except (OSError, ValueError, NotImplementedError, PackageNotFoundError):
            return "missing"


def _is_hidden(name: Path) -> bool:
    return any(part.startswith((".", "__pycache__")) and part != ".." for part in name.parts)


@cache
def _content_hash(file: str, *stamp: int) -> str:
    if not Path(file).is_file():  # reading a pipe would take the data away
        return "no file"
    if file.endswith(".py"):
        with suppress(SyntaxError):
            return digest(canonical_ast(ast.parse(Path(file).read_bytes())))
    return checksum(Path(file))
