"""Reads a study's YAML."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any, ClassVar

import yaml

from ..inputs import InputError, shown


class _Loader(yaml.SafeLoader):
    """Leaves each value as text, for its parameter to read: to YAML, 010 is 8 and 1e3 is a word."""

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
                    f"line {line}: {shown(key.value)} is given twice (also on line {first})."
                )
            lines[str(key.value)] = line
        return node


def read_document(path: Path) -> Any:
    try:
        return yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise InputError(f"{error.strerror}.") from None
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
    advice = " Indent with spaces, not tabs." if "\\t" in str(error.problem) else ""
    if problem and "\N{NO-BREAK SPACE}" in (problem.buffer or ""):
        advice += " The file has non-breaking spaces: type plain ones in their place."
    return f"{where}not valid YAML: {error.problem}{begun}.{advice}"
