"""Forgiving readers of project manifests. A broken one counts as empty: it must not stop a scan."""

from typing import Any


def read_json(text: str) -> dict[str, Any]:
    import pyjson5

    try:
        return table(pyjson5.decode(text))
    except pyjson5.Json5Exception:
        return {}


def read_toml(text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError):
        return {}


def read_yaml(text: str) -> dict[str, Any]:
    """Every value in the result is a string, a list or a table."""
    import yaml

    try:
        return table(yaml.load(text, yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError):
        return {}


def read_ini(text: str) -> dict[str, Any]:
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text)
    except configparser.Error:
        return {}
    return {name: dict(section) for name, section in parser.items()}


def at(value: object, *keys: str) -> Any:
    """Return what a nest of tables holds under these keys, or None."""
    for key in keys:
        value = table(value).get(key)
    return value


def items(value: object) -> list[Any]:
    """Return the value if it is a list, and otherwise an empty one."""
    return value if isinstance(value, list) else []


def table(value: object) -> dict[str, Any]:
    """Return the value if it is a mapping, and otherwise an empty one."""
    return value if isinstance(value, dict) else {}


def strings_in(value: object) -> list[str]:
    """Every string in a nest of lists and tables, in order."""
    if isinstance(value, str):
        return [value]
    if isinstance(value, dict):
        value = list(value.values())
    return [text for item in value for text in strings_in(item)] if isinstance(value, list) else []
