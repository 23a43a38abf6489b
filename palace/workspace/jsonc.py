"""JSON with comments, checked against a Struct, with errors that say where to look."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

from palace.workspace.errors import PalaceError

Warn = Callable[[str], None]
Settings = TypeVar("Settings", bound=msgspec.Struct)

_BOOKKEEPING_KEYS = {"$schema", "schemaVersion", "kind", "provenance"}
_GO_PROGRAM_KEYS = {"neighbors", "monorepo", "dashboard", "artifacts", "capabilities", "steps"}
_QUIET_KEYS = _BOOKKEEPING_KEYS | _GO_PROGRAM_KEYS | {"project.language", "project.repository"}


def parse_object(text: str, origin: str) -> dict[str, Any]:
    """A file that is empty, or all comments, is an empty object."""
    import pyjson5

    text = text.removeprefix("\ufeff")
    try:
        value = pyjson5.decode(text)
    except pyjson5.Json5DecoderException as error:
        message = str(error.message)
        if message.startswith("No JSON data"):
            return {}
        raise PalaceError(f"{origin}, {_describe_syntax_error(message, text)}") from error
    if not isinstance(value, dict):
        raise PalaceError(f"{origin}: expected an object. Write the settings between {{ and }}.")
    return value


def convert(fields: dict[str, Any], into: type[Settings], origin: str, warn: Warn) -> Settings:
    known = _known_fields(fields, into, "", lambda message: warn(f"{origin}: {message}"))
    try:
        # The round trip finds lone surrogates, which JSON can spell but no output can carry.
        msgspec.json.encode(known)
        return msgspec.convert(known, into)
    except msgspec.ValidationError as error:
        problem, _, key = str(error).partition(" - at `$.")
        raise PalaceError(f"{origin}: wrong value for `{key.rstrip('`')}`. {problem}.") from error
    except UnicodeError as error:
        raise PalaceError(f"{origin}: a \\u escape is half of a pair. Write the character itself.") from error


def _known_fields(fields: dict[str, Any], into: type[msgspec.Struct], at: str, warn: Warn) -> dict[str, Any]:
    types = {field.encode_name: field.type for field in msgspec.structs.fields(into)}
    known = {}
    for key, value in fields.items():
        expected = types.get(key)
        if expected is None:
            if at + key not in _QUIET_KEYS:
                warn(f"unknown key {at + key!r} is ignored.{_suggestion(key, types)}")
        elif isinstance(value, dict) and isinstance(expected, type) and issubclass(expected, msgspec.Struct):
            known[key] = _known_fields(value, expected, f"{at}{key}.", warn)
        elif value is not None:  # Go writes an empty list as null.
            known[key] = value
    return known


def _suggestion(key: str, types: dict[str, Any]) -> str:
    from difflib import get_close_matches

    by_lowercase = {name.lower(): name for name in types}
    if nearest := get_close_matches(key.lower(), by_lowercase, n=1):
        return f" Did you mean {by_lowercase[nearest[0]]!r}?"
    return f" The known keys are {', '.join(types)}."


def _describe_syntax_error(message: str, text: str) -> str:
    position = re.search(r"near (\d+)", message)
    line = text.count("\n", 0, max(int(position[1]) - 1, 0)) + 1 if position else 1
    if character := re.search(r"U\+([0-9a-fA-F]{4,6})", message):
        problem = f"unexpected {chr(int(character[1], 16))!r}"
    elif unclosed := re.match(r"Unclosed b?'?(\w+)", message):
        problem = f"this {unclosed[1]} is never closed"
    else:
        problem = message.partition(" near ")[0].lower()
    return f"line {line}: not valid JSON, {problem}. Look for a missing comma, quote or bracket."
