"""A tool's arguments, read from its function's signature: their schema, spellings and validation."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import msgspec

from palace.errors import PalaceError

REQUIRED = inspect.Parameter.empty


@dataclass(frozen=True)
class Alias:
    """Inside `Annotated`, gives another name by which a caller may pass the argument."""

    name: str


@dataclass(frozen=True)
class Spelled:
    """Inside `Annotated`, gives the argument's advertised name, where another server's protocol fixes it."""

    name: str


@dataclass(frozen=True)
class Argument:
    parameter: str
    name: str
    """The name that clients see."""
    type: Any
    description: str
    default: Any = REQUIRED
    aliases: tuple[str, ...] = ()

    def schema(self) -> dict[str, Any]:
        schema = msgspec.json.schema(self.type)
        flat: dict[str, Any] = _flatten(schema, schema.pop("$defs", {}))
        if self.default not in (REQUIRED, None, False, "", ()):
            flat["default"] = self.default
        return {**flat, "description": self.description}

    def convert(self, value: object) -> Any:
        if isinstance(value, str) and self.schema().get("type") == "array":
            value = [value]
        try:
            # Not strict, because models often send numbers and booleans as strings.
            return msgspec.convert(value, self.type, strict=False)
        except msgspec.ValidationError as error:
            choices = self.schema().get("enum")
            remedy = f" Use one of: {', '.join(map(str, choices))}." if choices else ""
            raise PalaceError(f"Argument `{self.name}` is wrong: {error}.{remedy}") from error


def arguments_of(function: Callable[..., object], *, camel_case: bool) -> list[Argument]:
    """Every parameter after the call: `Annotated[type, "description", Alias(...), msgspec.Meta(...)]`."""
    _call, *parameters = inspect.signature(function, eval_str=True).parameters.values()
    return [_argument(parameter, camel_case) for parameter in parameters]


def bind(arguments: Sequence[Argument], given: Mapping[str, object]) -> dict[str, Any]:
    """Return the validated values by parameter name. An absent or null argument gets its default."""
    known = {_spelling(name): each for each in arguments for name in (each.name, *each.aliases)}
    values: dict[str, Any] = {}
    for key, value in given.items():
        if (argument := known.get(_spelling(key))) is None:
            names = [each.name for each in arguments]
            raise PalaceError(f"Unknown argument `{key}`.{nearest(key, names)} Known: {', '.join(names)}.")
        if value is not None:
            converted = argument.convert(value)
            if values.setdefault(argument.parameter, converted) != converted:
                raise PalaceError(
                    f"Argument `{argument.name}` was given twice, once as `{key}`. Give it once."
                )
    for argument in arguments:
        if values.setdefault(argument.parameter, argument.default) is REQUIRED:
            raise PalaceError(f"Argument `{argument.name}` is required. {argument.description}")
    return values


def is_given(name: str, given: Mapping[str, object]) -> bool:
    """Tell whether the caller gave a value for an argument, in any spelling."""
    return any(_spelling(key) == _spelling(name) and value is not None for key, value in given.items())


def nearest(word: str, known: Iterable[str]) -> str:
    return "".join(f" Did you mean `{match}`?" for match in get_close_matches(word, list(known), 1, 0.5))


def _spelling(name: str) -> str:
    """Normalise a name, so that its camelCase and snake_case forms compare equal."""
    return name.replace("_", "").lower()


def _argument(parameter: inspect.Parameter, camel_case: bool) -> Argument:
    annotated = get_origin(parameter.annotation) is Annotated
    kind, *notes = get_args(parameter.annotation) if annotated else [parameter.annotation]
    if get_origin(kind) in (Union, UnionType):
        # Null means absent, so `X | None` is advertised as X. Other unions break some clients.
        kind, *others = (member for member in get_args(kind) if member is not NoneType)
        if others:
            raise TypeError(f"the type of `{parameter.name}` is a union, which has no flat schema")
    for limits in (note for note in notes if isinstance(note, msgspec.Meta)):
        kind = Annotated[kind, limits]
    name = next((note.name for note in notes if isinstance(note, Spelled)), parameter.name.rstrip("_"))
    return Argument(
        parameter=parameter.name,
        name=re.sub("_(.)", lambda found: found[1].upper(), name) if camel_case else name,
        type=kind,
        description=next((note for note in notes if isinstance(note, str)), ""),
        default=parameter.default,
        aliases=tuple(note.name for note in notes if isinstance(note, Alias)),
    )


def _flatten(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Remove references, nullable unions and titles from a schema, and give every enum and array item a
    type.
    """
    if "$ref" in schema:
        return _flatten(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "anyOf" in schema:
        (only,) = (member for member in schema["anyOf"] if member != {"type": "null"})
        return _flatten(only, definitions)
    flat = {key: value for key, value in schema.items() if key != "title"}
    if "enum" in flat:
        flat["type"] = "string" if isinstance(flat["enum"][0], str) else "integer"
    if flat.get("type") == "array":
        flat["items"] = _flatten(flat.get("items", {}), definitions)
    if "properties" in flat:
        flat["properties"] = {key: _flatten(each, definitions) for key, each in flat["properties"].items()}
    return flat
