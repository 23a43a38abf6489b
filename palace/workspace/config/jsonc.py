"""Parsing JSON with comments, and checking it against a Struct, with errors that say where to look."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, TypeVar

import msgspec

from palace.errors import PalaceError

Warn = Callable[[str], None]
Settings = TypeVar("Settings", bound=msgspec.Struct)

_BOOKKEEPING_KEYS = {"$schema", "schemaVersion", "kind", "provenance"}
_GO_PROGRAM_KEYS = {"neighbors", "monorepo", "dashboard", "artifacts", "capabilities", "steps"}
_QUIET_KEYS = _BOOKKEEPING_KEYS | _GO_PROGRAM_KEYS | {"project.language", "project.repository"}
_TOKEN = (
    r"""(?P<comment>//[^\r\n\u2028\u2029]*|/\*.*?(?:\*/|\Z))"""
    r"""|(?P<string>"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?)"""
    r"""|[{}\[\]:,]|[^\s\ufeff{}\[\]:,/"']+"""
)
_ESCAPE = re.compile(r"""\\(?:["'\\/bfnrt\n]|u[0-9a-fA-F]{4})""")
SYNTAX_REMEDY = "Look for a missing comma, quote or bracket."
SINGLE_BACKSLASH = "Write paths with /, as a single \\ starts an escape in JSON."


class JsonSyntaxError(PalaceError):
    """The text is not valid JSON. Callers word the message, from the problem and its line."""

    def __init__(self, problem: str, line: int) -> None:
        super().__init__(f"line {line}: not valid JSON, {problem}. {SYNTAX_REMEDY}")
        self.problem = problem
        self.line = line


def parse(text: str) -> Any:
    """Return the value that the text holds. Text that is empty, or all comments, is an empty object."""
    import pyjson5

    try:
        return pyjson5.decode(text)
    except pyjson5.Json5DecoderException as error:
        if str(error.message).startswith("No JSON data"):
            return {}
        raise _syntax_error(str(error.message), text) from error


def tokens(text: str) -> Iterator[re.Match[str]]:
    """Find each comment, string, bare word and punctuation mark. pyjson5 doesn't say where things are."""
    return re.finditer(_TOKEN, text, re.DOTALL)


def line_at(text: str, position: int) -> int:
    return len(re.findall(r"\r\n|\n|\r", text[:position])) + 1


def parse_object(text: str, origin: str) -> dict[str, Any]:
    """Parse one of Palace's own settings files, which `origin` names in errors."""
    text = text.removeprefix("\ufeff")
    _refuse_stray_backslashes(text, origin)
    try:
        value = parse(text)
    except JsonSyntaxError as error:
        raise PalaceError(f"{origin}, {error}") from error
    if not isinstance(value, dict):
        raise PalaceError(f"{origin}: expected an object. Write the settings between {{ and }}.")
    _refuse_repeated_keys(text, origin)
    return value


def convert(fields: dict[str, Any], into: type[Settings], origin: str, warn: Warn) -> Settings:
    """Build a Struct from parsed fields. An unknown key is a warning, and a wrong value is an error."""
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
    """The parser drops them, so a guardrail on a Windows path would silently guard nothing."""
    for token in tokens(text):
        if token["string"] and "\\" in _ESCAPE.sub("", token["string"]):
            place = f"{origin}, line {line_at(text, token.start())}"
            raise PalaceError(f"{place}: {token['string'][:80]} is not valid JSON. {SINGLE_BACKSLASH}")


def _refuse_repeated_keys(text: str, origin: str) -> None:
    """The parser would silently keep only the last value of a key."""
    open_objects: list[set[str]] = []
    for token, following in pairwise(token for token in tokens(text) if not token["comment"]):
        if token[0] == "{":
            open_objects.append(set())
        elif token[0] == "}":
            open_objects.pop()
        elif token["string"] and following[0] == ":":
            if (key := token["string"][1:-1]) in open_objects[-1]:
                place = f"{origin}, line {line_at(text, token.start())}"
                raise PalaceError(f"{place}: {key[:80]!r} is set twice. Merge the two, or remove one.")
            open_objects[-1].add(key)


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


def _syntax_error(message: str, text: str) -> JsonSyntaxError:
    """Reword one of pyjson5's messages, which give offsets and code points."""
    position = re.search(r"near (\d+)", message)
    if character := re.search(r"U\+([0-9a-fA-F]{4,6})", message):
        problem = f"unexpected {chr(int(character[1], 16))!r}"
    elif unclosed := re.match(r"Unclosed b?'?(\w+)", message):
        problem = f"this {unclosed[1]} is never closed"
    else:
        problem = message.partition(" near ")[0].lower()
    return JsonSyntaxError(problem, line_at(text, max(int(position[1]) - 1, 0)) if position else 1)
