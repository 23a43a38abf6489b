"""Personal memory, which commands call the corridor: a person's own learnings, and the
projects they linked.
"""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from palace.errors import PalaceError
from palace.memory.access import Access
from palace.memory.meta import NoteMeta
from palace.memory.records import PROJECT, Record, Selection
from palace.memory.storage.databases import Databases
from palace.memory.storage.store import Store
from palace.workspace.clock import timestamp
from palace.workspace.workspace import Workspace

LEARNINGS_PATH = "/corridor/learnings"
WORKSPACES_PATH = "/corridor/workspaces"
_NAME = re.compile(r"\w[\w.-]{0,63}")


def promote(personal: Store, learning: Record, content: str) -> tuple[Record, bool]:
    """Copy a project's learning into personal memory. Returns the copy and whether it is new.

    Promoting the same learning again updates the wording of the earlier copy.
    """
    with personal.transaction():
        known = personal.find(Selection(under="/corridor", kinds=["learning"]))
        words = content.casefold().split()
        earlier = next((each for each in known if each.body.casefold().split() == words), None) or next(
            (each for each in known if NoteMeta.of(each).promoted_from == learning.id), None
        )
        if earlier is None:
            # Tags, rationale and anchors stay behind: they speak of the project.
            fields = {"confidence": learning.confidence, "meta": NoteMeta.entries(promoted_from=learning.id)}
            return personal.add(Record.new("learning", LEARNINGS_PATH, content, **fields)), True
        if earlier.body != content or not earlier.is_live:
            earlier = personal.update(earlier, body=content, status="active", used_at=timestamp())
        return earlier, False


def workspaces(personal: Store) -> list[Record]:
    """The linked workspaces. Each record's name is the workspace's name, and its body is the folder."""
    return personal.find(Selection(path=WORKSPACES_PATH, kinds=["workspace"]), "oldest")


def link(personal: Store, name: str, folder: str) -> None:
    if not _NAME.fullmatch(name):
        raise PalaceError(
            f"{name[:80]!r} can't name a workspace. Use up to 64 letters, digits, - _ and dots."
        )
    root = Path(folder).expanduser().resolve()
    if not root.is_dir():
        raise PalaceError(f"{folder} is not a folder. Give the root of the other project.")
    with personal.transaction():
        for other in workspaces(personal):
            if (other.name, other.body) == (name, str(root)):
                return
            if other.name == name or other.body == str(root):
                raise PalaceError(
                    f"{other.body} is linked as {other.name}. First run: palace corridor unlink {other.name}"
                )
        personal.add(Record.new("workspace", WORKSPACES_PATH, str(root), name=name))


def unlink(personal: Store, name: str) -> None:
    found = [each.id for each in workspaces(personal) if each.name == name]
    if not found:
        raise PalaceError(f"No workspace is linked as {name[:80]!r}. See `palace corridor links`.")
    personal.delete(found)


@contextmanager
def reading(workspace: Record) -> Iterator[Store]:
    """Open a linked workspace's shared store, read-only."""
    if not Path(workspace.body).is_dir():
        raise PalaceError(f"{workspace.body} is missing. Restore it, or unlink it.")
    with closing(Databases(Workspace.open(workspace.body))) as theirs:
        yield Store(theirs.shared, PROJECT, key=theirs.key_of(PROJECT), access=Access({"/": "read"}))
