"""The symbols that a range changed, and the code and tests that depend on them."""

import hashlib
from typing import NamedTuple

from palace.index.roles import Role
from palace.index.snapshot import FileEntry, Index
from palace.operations.change_set import ChangeSet
from palace.retrieval.definitions import definitions_in
from palace.retrieval.graph.impact import file_dependents, orphaned_importers
from palace.retrieval.testing.selection import Selection, select_tests
from palace.retrieval.uses.dependents import symbol_dependents
from palace.workspace.git.revisions import FileChange
from palace.workspace.workspace import Workspace
from palace_outputs.documents.code.change_signal import ChangedFile
from palace_outputs.documents.code.graph import Dependent
from palace_scanners.scanner import changed_symbols
from palace_scanners.time_limit import ParseTimeoutError, time_limit

LISTED_DEPTH = 3
"""How many steps of dependents to list. Beyond this, nearly everything depends on everything."""
_USED_ROLES = (Role.SOURCE, Role.GENERATED, Role.VENDORED)


class Affected(NamedTuple):
    dependents: list[Dependent]
    orphans: list[FileEntry]
    """The files that still import one that is gone."""
    unfollowed: int
    tests: Selection


def affected_by(index: Index, changed: list[ChangedFile]) -> Affected:
    by_path = index.catalog.by_path
    present = [by_path[c.path] for c in changed if c.path in by_path]
    gone = [path for c in changed for path in (c.path, c.old_path) if path and path not in by_path]
    orphans = orphaned_importers(index, gone) if gone else []
    edited = {(change.path, name) for change in changed for name in change.symbols}
    symbols = [d for d in definitions_in(index, present) if (d.file.path, d.symbol.qualified) in edited]
    users = symbol_dependents(index, [d for d in symbols if d.file.role in _USED_ROLES], depth=1)
    dependents = file_dependents(index, present, [*orphans, *(users.depths.keys() - users.possible)])
    possible = [
        file
        for file in users.depths
        if dependents.get(file, LISTED_DEPTH + 1) > LISTED_DEPTH and file not in present
    ]
    tests = select_tests(index, [*present, *orphans], dependents, symbols)
    listed = [
        *(Dependent(path=f.path, depth=d) for f, d in dependents.items() if d <= LISTED_DEPTH),
        *(Dependent(path=file.path, depth=1, resolved=False) for file in possible),
    ]
    return Affected(listed, orphans, users.unfollowed, tests)


def changed_file(workspace: Workspace, changes: ChangeSet, change: FileChange) -> ChangedFile:
    base, head = changes.range.base, changes.range.head
    data = None if change.status == "deleted" else changes.contents_at(head, change.path)
    before, after = changes.text_at(base, change.old_path or change.path), changes.text_at(head, change.path)
    try:
        with time_limit():
            symbols = changed_symbols(change.path, before, after, workspace.declared_language(change.path))
    except ParseTimeoutError as error:
        workspace.warn(f"No changed symbols are known for {change.path}: {error}.")
        symbols = []
    return ChangedFile(
        path=change.path,
        status=change.status,
        old_path=change.old_path,
        hash=None if data is None else hashlib.sha256(data).hexdigest(),
        editable=change.status != "deleted" and changes.editable(change.path),
        symbols=list(symbols),
    )
