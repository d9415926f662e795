"""What a plugin may read from outside its code, and a hash of what that is now."""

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
    """Something outside a plugin's code that its numbers may depend on."""

    kind: Literal["file", "listing", "existence", "variable", "package"]
    name: str
    pattern: str = ""
    """Of a listing: which names in the folder count."""

    @property
    def path(self) -> str:
        """Of one that is on the disk, however it was named."""
        return "" if self.kind in ("variable", "package") else os.path.abspath(self.name)  # noqa: PTH100

    def state(self) -> str:
        """A hash of what it is now."""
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
