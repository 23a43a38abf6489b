"""Holds emitted documents to the committed schemas."""

import json
from functools import cache
from pathlib import Path
from typing import Any

SCHEMAS = Path(__file__).parents[2] / "schemas"


@cache
def committed_schemas() -> list[dict[str, Any]]:
    return [json.loads(path.read_text(encoding="utf-8")) for path in sorted(SCHEMAS.glob("*.schema.json"))]


def validated(text: str) -> dict[str, Any]:
    """Parse one JSON document, and validate it against the schema that has exactly its fields."""
    import jsonschema

    document: dict[str, Any] = json.loads(text)
    matching = [
        schema for schema in committed_schemas() if set(schema["properties"]) == {*document, "warnings"}
    ]
    assert matching, f"no schema has the fields {sorted(document)}; run scripts/generate.py"
    errors = [list(jsonschema.Draft202012Validator(schema).iter_errors(document)) for schema in matching]
    assert not all(errors), errors[0][0]
    return document
