"""Reads a study's YAML."""

import re
from collections.abc import Hashable
from itertools import pairwise
from pathlib import Path
from typing import Any, ClassVar

import yaml

from ..support.inputs import (
    NO_THOUSANDS,
    InputError,
    error_context,
    format_value,
    invalid_value_message,
)
from ..support.names import study_name

EXAMPLE = "such as  sweeps: {mine: {birds: [15, 25]}}"


class _Loader(yaml.SafeLoader):
    """A YAML loader that leaves scalars as text, for each parameter to parse.

    YAML itself would read 010 as 8, and 1e3 as a string.
    """

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        lines: dict[Hashable, int] = {}
        for key, _ in node.value:
            line = key.start_mark.line + 1
            if isinstance(key, yaml.ScalarNode) and key.value in lines:
                first = lines[key.value]
                raise InputError(
                    f"line {line}: {format_value(key.value)} is given twice (also on line {first})."
                )
            lines[str(key.value)] = line
        _require_no_thousands([part for pair in node.value for part in pair])
        return node

    def compose_sequence_node(self, anchor: Any) -> yaml.SequenceNode:
        node = super().compose_sequence_node(anchor)
        _require_no_thousands(node.value)
        return node


def _require_no_thousands(nodes: list[yaml.Node]) -> None:
    """Refuse thousands separators, as YAML reads [1,000] as two numbers.

    A list such as [90,120] is allowed, as its author does mean two numbers.
    """
    scalars = [
        pair for pair in pairwise(nodes) if all(isinstance(n, yaml.ScalarNode) for n in pair)
    ]
    touching = [pair for pair in scalars if pair[1].start_mark.index - pair[0].end_mark.index == 1]
    for before, after in touching:
        typed = f"{before.value},{after.value}"
        others_are_spaced = len(touching) < len(scalars)
        if re.fullmatch(r"\d{1,3},0\d\d", typed) or (
            others_are_spaced and re.fullmatch(r"\d,\d{3}", typed)
        ):
            raise InputError(
                f"line {after.start_mark.line + 1}: {typed} reads as two numbers. {NO_THOUSANDS} "
                "If two are meant, put a space after the comma."
            )


def read_document(path: Path) -> tuple[bytes, dict[str, Any]]:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{error.strerror}.") from None
    document = parse_document(content)
    if not isinstance(document, dict):
        raise InputError(f"a study is a mapping of keys to values, {EXAMPLE}")
    return content, document


def name_in(document: dict[str, Any], path: Path, override: object = None) -> str:
    return study_name(document.get("name", path.stem) if override is None else str(override))


def name_of_study(path: Path, override: object = None) -> str:
    """A study's name, which is that of its results folder. No plugin is imported to find it."""
    with error_context(path):
        return name_in(read_document(path)[1], path, override)


def plugin_names(given: object) -> list[str]:
    names = [given] if isinstance(given, str) else given or []
    if not isinstance(names, list) or not all(isinstance(name, str) and name for name in names):
        raise InputError(
            invalid_value_message("plugins", given, "a list of files or modules, such as [mine.py]")
        )
    return list(dict.fromkeys(names))


def parse_document(content: bytes) -> Any:
    try:
        return yaml.load(content, _Loader)
    except yaml.MarkedYAMLError as error:
        raise InputError(_syntax_message(error)) from None
    except InputError:
        raise
    except ValueError as error:  # from a tag such as !!int
        raise InputError(f"not valid YAML: {error}.") from None
    except yaml.YAMLError:
        raise InputError("not text that YAML can read. Save it as plain text in UTF-8.") from None


def _syntax_message(error: yaml.MarkedYAMLError) -> str:
    problem, context = error.problem_mark, error.context_mark
    where = f"line {problem.line + 1}: " if problem else ""
    begun = f" ({error.context}, from line {context.line + 1})" if context else ""
    advice = ""
    if problem and "\\t" in str(error.problem):
        before = (problem.buffer or "")[: problem.pointer].rpartition("\n")[2]
        advice = " Delete the tab, or type a space." if before.strip() else " Indent with spaces."
    if problem and "\N{NO-BREAK SPACE}" in (problem.buffer or ""):
        advice += " The file has non-breaking spaces: type plain ones in their place."
    return f"{where}not valid YAML: {error.problem}{begun}.{advice}"
