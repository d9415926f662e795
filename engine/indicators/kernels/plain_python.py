"""Runs a process's first small frames as plain Python, which is faster than loading a kernel."""

from typing import Any

_MOST_PAIRS = 10_000
_pairs_so_far = 0


def compiled_if_worthwhile(kernel: Any, pairs: int) -> Any:
    """The compiled kernel or its plain Python function, for a task with `pairs` pairs of birds."""
    global _pairs_so_far
    _pairs_so_far += pairs + 100
    return kernel if kernel.signatures or _pairs_so_far > _MOST_PAIRS else kernel.py_func


def always_compile() -> None:
    global _pairs_so_far
    _pairs_so_far = _MOST_PAIRS
