"""What a project says about its files' roles, in the `roles` setting and in `.gitattributes`.

The hook before an edit loads this module, so it imports neither the index nor the languages.
"""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

from palace.workspace.files.generated import HEAD_LENGTH, has_generated_name, has_generated_notice
from palace.workspace.files.globs import Globs
from palace.workspace.files.safe_io import open_inside
from palace.workspace.git.attributes import FILE_NAME, attribute_rules, marked_roles
from palace.workspace.workspace import Workspace


class Declared(NamedTuple):
    role: str = ""
    origin: str = ""
    ruled_out: frozenset[str] = frozenset()
    """The roles that the file doesn't have, whatever its name or its header suggests."""


class RoleRules:
    """The setting and the attribute files as they are now. `paths` includes every attribute file to read."""

    def __init__(self, workspace: Workspace, paths: Iterable[str] = ()) -> None:
        self._workspace = workspace
        self._setting = list(workspace.config.roles.items())
        self._languages = workspace.language_rules
        self._attributes = attribute_rules(workspace, (p for p in paths if p.endswith(FILE_NAME)))

    @property
    def digest(self) -> bytes:
        """Changes whenever the rules do, or the `languages` setting, which can make a file source."""
        return hashlib.sha256(ascii((self._setting, self._attributes, self._languages)).encode()).digest()

    def declared(self, paths: list[str]) -> dict[str, Declared]:
        """Return what is declared about these files, leaving out those of which nothing is said."""
        found = {}
        if self._attributes and paths:
            for path, marks in marked_roles(self._workspace, paths).items():
                role = next((role for role, holds in marks.items() if holds), "")
                found[path] = Declared(role, FILE_NAME, frozenset(r for r in marks if not marks[r]))
        for glob, role in self._setting:
            found |= dict.fromkeys(filter(Globs([glob]).match, paths), Declared(role, "palace.jsonc"))
        return found


def why_generated(workspace: Workspace, path: str) -> str:
    """Name what shows that a file is generated, or return "". It needs no index, and the file may be new."""
    if workspace.guardrails.hidden(path):
        return ""
    folders = (path[: end + 1] for end, character in enumerate(path) if character == "/")
    rules = RoleRules(workspace, (folder + FILE_NAME for folder in folders))
    declared = rules.declared([path]).get(path, Declared())
    if declared.role == "generated":
        return declared.origin
    if declared.role or "generated" in declared.ruled_out:
        return ""
    if has_generated_name(path):
        return "its name"
    try:
        with open_inside(workspace.root, path) as file:
            head = file.read(4 * HEAD_LENGTH)
    except OSError:
        return ""
    # A notice is ASCII, so it can be read in any encoding without the cost of detecting which.
    return (
        "its header" if has_generated_notice(path, head.replace(b"\0", b"").decode("ascii", "ignore")) else ""
    )
