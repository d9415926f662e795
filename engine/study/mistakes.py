"""Finds the line of a study that an error message is about."""

import re
from collections.abc import Iterator
from contextlib import suppress

import yaml

_Path = tuple[yaml.ScalarNode, ...]
_SECTIONS = {"sweeps": "sweep", "analyses": "analysis", "candidates": "candidate", "cases": "case"}
"""How a message names one entry of a section."""


def line_of(content: bytes, message: str) -> int | None:
    """The line that the message names, or else that of the keys and value which it names most.

    `message` must not begin with the file's name.
    """
    if named := re.match(r"line (\d+)", message):
        return int(named[1])
    # A message ends with what would be right, which may stand in the study too.
    fault = re.split(r", but must be| is not |Did you mean|\. Use ", message.partition("\n")[0])[0]
    fault = re.sub(r"with \w+=[^:]*: ", "", fault)  # which only says what combination it was

    def place(node: yaml.ScalarNode) -> int:
        word = re.escape(_SECTIONS.get(node.value) or node.value)
        found = node.value and re.search(rf"(?<![\w.-]){word}(?![\w-]|\.\d)", fault, re.IGNORECASE)
        return found.start() if found else -1

    def rank(path: _Path) -> tuple[int, int]:
        return sum(place(node) >= 0 for node in path), -place(path[-1])

    with suppress(yaml.YAMLError, RecursionError):
        paths = [
            path
            for path in _paths(yaml.compose(content, yaml.SafeLoader), (), set())
            if place(path[-1]) >= 0
        ]
        return max(paths, key=rank)[-1].start_mark.line + 1 if paths else None
    return None


def _paths(node: yaml.Node | None, keys: _Path, seen: set[int]) -> Iterator[_Path]:
    """Every key and value, after the keys that lead to it. An alias is followed only once."""
    if id(node) in seen:
        return
    seen.add(id(node))
    if isinstance(node, yaml.ScalarNode):
        yield *keys, node
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _paths(item, keys, seen)
    elif isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            if isinstance(key, yaml.ScalarNode):
                yield *keys, key
                yield from _paths(value, (*keys, key), seen)
