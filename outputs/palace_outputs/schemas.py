"""A JSON Schema for every kind of document in this package."""

import ast
import importlib
import inspect
import pkgutil
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import msgspec

import palace_outputs
from palace_outputs.document import Document, Part, Trimmable

_WARNINGS = {
    "type": "array",
    "items": {"type": "string"},
    "description": "Any warnings, in answers from MCP and Python. Commands print them on stderr.",
}


def schemas() -> dict[str, dict[str, Any]]:
    """Each schema by the name of its file."""
    parts = {part.__name__: part for part in _parts()}
    return {
        f"{re.sub('(?<=.)(?=[A-Z])', '-', name).lower()}.schema.json": _schema(part, parts)
        for name, part in sorted(parts.items())
        if issubclass(part, Document) and part not in (Document, Trimmable)
    }


def _parts() -> Iterator[type[Part]]:
    for found in pkgutil.walk_packages(palace_outputs.__path__, "palace_outputs."):
        for value in vars(importlib.import_module(found.name)).values():
            if isinstance(value, type) and issubclass(value, Part):
                yield value


def _schema(document: type[Part], parts: dict[str, type[Part]]) -> dict[str, Any]:
    definitions = msgspec.json.schema(document)["$defs"]
    for name, definition in definitions.items():
        for key, description in _field_docs(parts[name]) if name in parts else ():
            definition["properties"][key]["description"] = description
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **definitions.pop(document.__name__)}
    schema["properties"]["warnings"] = _WARNINGS
    return {**schema, "$defs": definitions} if definitions else schema


def _field_docs(part: type[Part]) -> Iterator[tuple[str, str]]:
    """Yield each field's docstring. Python discards these, so they are read from the source."""
    keys = dict(zip(part.__struct_fields__, part.__struct_encode_fields__, strict=True))
    for owner in reversed(part.__mro__):
        if not issubclass(owner, Part):
            continue
        for pair in pairwise(ast.iter_child_nodes(ast.parse(inspect.getsource(owner)).body[0])):
            match pair:
                case ast.AnnAssign(target=ast.Name(id=field)), ast.Expr(value=ast.Constant(value=str(text))):
                    yield keys[field], " ".join(text.split())
