"""JSON with comments, checked against a Struct, with errors that say where to look."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

from palace.errors import PalaceError

Warn = Callable[[str], None]
Settings = TypeVar("Settings", bound=msgspec.Struct)

_BOOKKEEPING_KEYS = {"$schema", "schemaVersion", "kind", "provenance"}
_GO_PROGRAM_KEYS = {"neighbors", "monorepo", "dashboard", "artifacts", "capabilities", "steps"}
_QUIET_KEYS = _BOOKKEEPING_KEYS | _GO_PROGRAM_KEYS | {"project.language", "project.repository"}
_TOKEN = re.compile(
    r"""(?P<string>"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?)(?P<colon>\s*+:)?"""
    r"|//[^\n]*|/\*.*?(?:\*/|\Z)|[{}]",
    re.DOTALL,
)
_ESCAPE = re.compile(r"""\\(?:["'\\/bfnrt\n]|u[0-9a-fA-F]{4})""")
SINGLE_BACKSLASH = "Write paths with /, as a single \\ starts an escape in JSON."


def parse_object(text: str, origin: str) -> dict[str, Any]:
    """A file that is empty, or all comments, is an empty object."""
    import pyjson5

    text = text.removeprefix("\ufeff")
    _refuse_stray_backslashes(text, origin)
    try:
        value = pyjson5.decode(text)
    except pyjson5.Json5DecoderException as error:
        message = str(error.message)
        if message.startswith("No JSON data"):
            return {}
        raise PalaceError(f"{origin}, {_describe_syntax_error(message, text)}") from error
    if not isinstance(value, dict):
        raise PalaceError(f"{origin}: expected an object. Write the settings between {{ and }}.")
    _refuse_repeated_keys(text, origin)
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


def _refuse_stray_backslashes(text: str, origin: str) -> None:
    """JSON5 drops them, and a guardrail on a Windows path would silently guard nothing."""
    for token in _TOKEN.finditer(text):
        if token["string"] and "\\" in _ESCAPE.sub("", token["string"]):
            place = f"{origin}, line {_line_at(text, token.start())}"
            raise PalaceError(f"{place}: {token['string'][:80]} is not valid JSON. {SINGLE_BACKSLASH}")


def _refuse_repeated_keys(text: str, origin: str) -> None:
    """The parser would keep only the last."""
    open_objects: list[set[str]] = []
    for token in _TOKEN.finditer(text):
        if token[0] == "{":
            open_objects.append(set())
        elif token[0] == "}":
            del open_objects[-1:]
        elif token["colon"] and open_objects:
            if (key := token["string"][1:-1]) in open_objects[-1]:
                place = f"{origin}, line {_line_at(text, token.start())}"
                raise PalaceError(f"{place}: {key[:80]!r} is set twice. Merge the two, or remove one.")
            open_objects[-1].add(key)


def _line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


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
    line = _line_at(text, max(int(position[1]) - 1, 0)) if position else 1
    if character := re.search(r"U\+([0-9a-fA-F]{4,6})", message):
        problem = f"unexpected {chr(int(character[1], 16))!r}"
    elif unclosed := re.match(r"Unclosed b?'?(\w+)", message):
        problem = f"this {unclosed[1]} is never closed"
    else:
        problem = message.partition(" near ")[0].lower()
    return f"line {line}: not valid JSON, {problem}. Look for a missing comma, quote or bracket."
