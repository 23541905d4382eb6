"""What an activity's Python says, found by parsing it. Nothing here runs a script."""

import ast
import warnings
from collections.abc import Iterator
from functools import lru_cache


@lru_cache(maxsize=16)
def parse(script: str) -> tuple[ast.AST, ...] | SyntaxError:
    """Every node of a script, or the reason that it does not compile."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(script, "<script>", "exec", dont_inherit=True)
            return tuple(ast.walk(ast.parse(script)))
    except SyntaxError as error:
        return error
    except (RecursionError, MemoryError):
        return SyntaxError("it is nested too deeply")


def nodes(script: str) -> tuple[ast.AST, ...]:
    parsed = parse(script)
    return () if isinstance(parsed, SyntaxError) else parsed


def _text(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def keys_assigned(script: str) -> set[str]:
    """Keys set by `metadata["k"] = ...` or returned as `{"metadata": {"k": ...}}`."""
    keys: list[ast.AST | None] = []
    for node in nodes(script):
        match node:
            case ast.Subscript(value=ast.Name(id="metadata"), ctx=ast.Store()):
                keys.append(node.slice)
            case ast.Dict():
                for key, value in zip(node.keys, node.values, strict=True):
                    if _text(key) == "metadata" and isinstance(value, ast.Dict):
                        keys += value.keys
    return {text for key in keys if (text := _text(key))}


def names_mentioned(script: str) -> Iterator[str]:
    """Every piece of quoted text and every keyword argument: whatever might end up as a key or a target."""
    for node in nodes(script):
        if name := node.arg if isinstance(node, ast.keyword) else _text(node):
            yield name
