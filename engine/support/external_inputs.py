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

    def state(self) -> str:
        """A hash of what it is now."""
        try:
            match self.kind:
                case "file":
                    status = Path(self.name).stat()
                    return _content(self.name, status.st_ino, status.st_size, status.st_ctime_ns)
                case "listing":
                    names = (path.name for path in Path(self.name).iterdir())
                    return digest(*sorted(name for name in names if name[0] not in "._"))
                case "existence":
                    return str(Path(self.name).exists())
                case "variable":
                    return digest(ascii(os.environ.get(self.name)))
            return version(self.name)
        except (OSError, ValueError, PackageNotFoundError):
            return "missing"


@cache
def _content(file: str, *stamp: int) -> str:
    if not Path(file).is_file():  # reading a pipe would take the data away
        return "no file"
    if file.endswith(".py"):
        with suppress(SyntaxError):
            return digest(canonical_ast(ast.parse(Path(file).read_bytes())))
    return checksum(Path(file))
