"""Finds the files that a tool call edits, whichever client's tool it is."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

_PATH_KEYS = ("notebook_path", "file_path", "filePath", "path")
_OLD_KEYS = ("old_string", "oldString", "old_str")
_NEW_KEYS = ("new_string", "newString", "new_str")
_CONTENT_KEYS = ("content", "file_text")
_LIST_KEYS = ("edits", "replacements")
_PATCH_KEYS = ("command", "input", "patch")
_PATCH_HEADER = re.compile(r"\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)")


class Edit(NamedTuple):
    file: str
    """The absolute path."""
    passages: tuple[str, ...] = ()
    """The text that the edit touches, as the file has it now: the old text before the edit, and the new text
    after it. There is none if the whole file is written, or if the client doesn't say.
    """
    counterparts: tuple[str, ...] = ()
    """Each passage as it is on the other side of the edit, which shows the lines that are only quoted."""
    content: str = ""
    """The file's new text, if all of it is written."""


def edits_in(arguments: Any, folder: str, *, is_done: bool) -> tuple[Edit, ...]:
    """Return one edit for each file. Relative paths start at `folder`."""
    passages: dict[str, list[tuple[str, str]]] = {}
    sides = zip(_pieces(arguments, is_done), _pieces(arguments, not is_done), strict=True)
    for (path, passage), (_, counterpart) in sides:
        passages.setdefault(os.path.join(folder, path), []).extend(
            [(passage, counterpart)] if passage else []
        )
    content = first_text(arguments, _CONTENT_KEYS) if isinstance(arguments, dict) else ""
    return tuple(
        Edit(file, tuple(now for now, _ in pairs), tuple(other for _, other in pairs), content)
        for file, pairs in passages.items()
    )


def decoded(arguments: Any) -> Any:
    """Copilot CLI may give a tool's arguments as JSON in a string. Any other string is a patch."""
    if isinstance(arguments, str):
        with suppress(ValueError):
            return json.loads(arguments)
    return arguments


def first_text(fields: dict[str, Any], keys: tuple[str, ...]) -> str:
    return next((value for key in keys if isinstance(value := fields.get(key), str) and value), "")


def _pieces(arguments: Any, is_done: bool, outer_path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(arguments, str):
        yield from _patch_pieces(arguments, is_done)
    elif isinstance(arguments, dict):
        if path := first_text(arguments, _PATH_KEYS) or outer_path:
            yield path, first_text(arguments, _NEW_KEYS if is_done else _OLD_KEYS)
        else:
            yield from _patch_pieces(first_text(arguments, _PATCH_KEYS), is_done)
        for key in _LIST_KEYS:
            for each in arguments[key] if isinstance(arguments.get(key), list) else ():
                yield from _pieces(each, is_done, path)


def _patch_pieces(patch: str, is_done: bool) -> Iterator[tuple[str, str]]:
    """Yield each file that an `apply_patch` names, and one side of each of its hunks, with their context."""
    marks = (" ", "+" if is_done else "-")
    path = ""
    lines: list[str] = []
    for line in [*re.split(r"\r?\n", patch), "@@"]:
        # An indented header is a header only before the first file. Later it is a line of context.
        header = _PATCH_HEADER.match(line if path else line.lstrip())
        if header or line.startswith("@@"):
            if path:
                yield path, "\n".join(lines).strip("\n")
            path, lines = header[1].strip() if header else path, []
        elif not line or line.startswith(marks):
            lines.append(line[1:])
