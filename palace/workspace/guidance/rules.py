"""Instructions for agents that cover a folder, or the files that match some globs."""

import re
from typing import NamedTuple

from palace.errors import PalaceError
from palace.workspace.files.globs import Globs
from palace.workspace.guidance.markup import plain, scalar, sections, split_header

FOLDER_FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
"""Each of these covers the folder that it lies in."""
RULE_FOLDERS = {
    ".claude/rules": "paths",
    ".clinerules": "paths",
    ".cursor/rules": "globs",
    ".github/instructions": "applyto",
    ".kiro/steering": "filematchpattern",
    ".windsurf/rules": "globs",
}
"""Where each editor keeps its rules, and the key of the front matter that holds a rule's globs."""
RULE_SUFFIXES = (".md", ".mdc")

_GLOB = re.compile(r"(?:\{[^{}\n]*\}|[^,\n])+")
_EVERYTHING = frozenset({"*", "**", "**/*"})
_IMPORT = re.compile(r"^@\S+[ \t]*$", re.MULTILINE)
_TITLE = re.compile(r"\A.*\n(?:[=~-]{3,}[ \t]*\n)?\s*")


class Rule(NamedTuple):
    path: str
    title: str
    body: str
    outline: str
    """The headings below the title, or the start of the text if it has none."""


def folder_rule(path: str, text: str) -> Rule | None:
    return _rule(path, *split_header(text))


def editor_rule(path: str, text: str, key: str, spellings: list[str], *, is_nested: bool) -> Rule | None:
    """Return the rule if it covers a file, which is spelled from the root and from the rule's own project.

    At the root, a rule for every file is left out: it says nothing of this one, and its editor has loaded it.
    """
    fields, body = split_header(text)
    if scalar(fields.get("trigger") or fields.get("inclusion", "")).lower() == "manual":
        return None
    globs = _globs(fields.get(key, ""))
    if scalar(fields.get("alwaysapply", "")).lower() == "true" or _EVERYTHING.intersection(globs):
        return _rule(path, fields, body) if is_nested else None
    try:
        return _rule(path, fields, body) if any(map(Globs(globs).match, spellings)) else None
    except PalaceError as error:
        raise PalaceError(f"The rule in {path} was not applied. {error}") from error


def _globs(value: str) -> list[str]:
    """Read globs that are given as a list in either of YAML's styles, or in one string with commas."""
    value = re.sub(r"(?m)(?:^|[ \t])#.*|^[ \t]*- ", "", value).strip()
    if value.startswith("[") and value.endswith("]"):
        value = value[1:-1]
    return [glob for item in _GLOB.findall(value) if (glob := item.strip(" \t\"'“”‘’"))]


def _rule(path: str, fields: dict[str, str], body: str) -> Rule | None:
    # A CLAUDE.md often only imports the AGENTS.md beside it.
    if not (body := _IMPORT.sub("", body).strip()):
        return None
    (_, opening), *headed = sections(body)
    title = ""
    if headed and not opening.strip():
        (title, opening), *headed = headed
        body = _TITLE.sub("", body)
    outline = "; ".join(heading for heading, _ in headed) or plain(opening)
    return Rule(path, scalar(fields.get("description", "")) or title, body, outline)
