"""A progress bar for long work. It shows only on a terminal, and leaves nothing behind."""

import sys
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.progress import track


def with_progress(numbers: Sequence[int], heading: str) -> Iterable[int]:
    console = Console(stderr=True)
    return track(numbers, heading, console=console, transient=True, disable=not sys.stderr.isatty())
