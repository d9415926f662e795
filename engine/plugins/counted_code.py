"""Selects the code that goes into the fingerprint of a user's model or indicator.

All code counts, except other indicators that no counted code refers to.
"""

import ast
import dis
from collections.abc import Iterable, Iterator
from functools import cache
from types import CodeType

from ..indicators.registry import INDICATORS
from ..support.sources import is_docstring
from .snapshot import Module

_LOOK_UP_GLOBALS = {"eval", "exec", "globals", "locals", "vars", "__dict__", "__globals__"}


def counted_code(modules: Iterable[Module], indicator: str = "") -> dict[Module, list[ast.stmt]]:
    """The top-level statements that count for this indicator, or for a model if none is given."""
    code = {module: [node for node in module.tree.body if _can_run(node)] for module in modules}
    excluded = {
        node: node.name
        for module, body in code.items()
        for node in body
        if isinstance(node, ast.FunctionDef) and node.name != indicator
        if _is_only_an_indicator(node, module.file)
    }
    while True:
        counted = {
            module: [node for node in body if node not in excluded] for module, body in code.items()
        }
        named = names_in(counted)
        if named & _LOOK_UP_GLOBALS:
            return code
        if named.isdisjoint(excluded.values()):
            return counted
        excluded = {node: name for node, name in excluded.items() if name not in named}


def _can_run(node: ast.stmt) -> bool:
    is_for_scripts = (
        isinstance(node, ast.If)
        and ast.unparse(node.test) == "__name__ == '__main__'"
        and not node.orelse
    )
    return not (is_for_scripts or is_docstring(node))


def _is_only_an_indicator(node: ast.FunctionDef, file: str) -> bool:
    """Whether a function's only decorator is `flocktui.indicator`.

    Any other decorator could pass the function on to other code.
    """
    location = INDICATORS[node.name].location if node.name in INDICATORS else None
    return (
        location is not None
        and location.file == file
        and len(node.decorator_list) == 1
        and node.decorator_list[0].lineno <= location.line < node.lineno
    )


def names_in(code: dict[Module, list[ast.stmt]]) -> set[str]:
    """The globals, attributes, imports and strings that the code uses. Locals are left out."""
    return {name for body in code.values() for node in body for name in _names(node)}


@cache
def _names(node: ast.stmt) -> set[str]:
    # From bytecode, because only the compiler knows every rule of scope.
    return set(_loaded_names(compile(ast.Module([node], []), "plugin", "exec"))) | {
        inner.value
        for outer in ast.walk(node)
        for inner in ast.iter_child_nodes(outer)
        if isinstance(inner, ast.Constant) and isinstance(inner.value, str)
        if not is_docstring(outer)
    }


def _loaded_names(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if isinstance(instruction.argval, CodeType):
            yield from _loaded_names(instruction.argval)
        elif instruction.opcode in dis.hasname and not instruction.opname.startswith("STORE"):
            yield instruction.argval
