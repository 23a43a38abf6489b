"""A copy, in the user's data folder, of the memory of a project that is not in git.

That memory lies in the project's folder, so that it moves with the folder. There `git init` and then
`git clean -xfd` would delete it before Palace had a chance to take it under git's directory.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from palace.errors import PalaceError
from palace.memory.storage import locations
from palace.workspace.files.safe_io import write_atomically
from palace.workspace.workspace import Workspace

# A session's activities, which hooks log all the time, alter none of these numbers.
_PROGRESS = "SELECT (SELECT max(seq) FROM changes), max(rowid), count(*) FROM links"


@contextmanager
def keeping_spare(workspace: Workspace, connection: sqlite3.Connection) -> Iterator[None]:
    """Wrap the body of a write. The copy is saved under the write lock, so it never replaces a newer one."""
    spare, before = locations.spare_file(workspace), connection.execute(_PROGRESS).fetchall()
    yield
    if connection.execute(_PROGRESS).fetchall() != before or not spare.exists():
        try:
            write_atomically(spare, connection.serialize())
        except PalaceError as error:
            workspace.warn(f"Memory has no spare copy, so deleting .palace would lose it. {error}")
