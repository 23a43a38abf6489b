"""Starts the anchors of notes that were written before their file or symbol existed."""

import os
from contextlib import suppress

from palace.errors import PalaceError
from palace.memory.anchors.anchor import Anchor
from palace.memory.memory import Memory
from palace.memory.records import Link
from palace.memory.storage.store import Store
from palace.workspace.workspace import Workspace


def start_pending_anchors(memory: Memory) -> None:
    """Start every pending anchor whose code now exists. A scan succeeds even if memory can't be read."""
    try:
        for link in memory.shared.pending_links():
            started_anchor(memory, link, memory.shared)
    except PalaceError as error:
        warn_memory_unavailable(memory.workspace, error)


def started_anchor(memory: Memory, link: Link, store: Store) -> Anchor:
    """Return a link's anchor. If it was pending and its code has appeared, first start it in `store`."""
    if link.hash or not os.path.isfile(memory.workspace.root / link.target):
        return Anchor.from_link(link)
    try:
        anchor = memory.tracker.capture(link.target, link.symbol)
    except PalaceError:  # The file exists, but the symbol doesn't yet.
        return Anchor.from_link(link)
    if anchor.hash:
        # A reader who may not write gets the started anchor, but it isn't saved.
        with suppress(PalaceError), store.transaction():
            store.unlink(link)
            store.link(anchor.to_link(link.source))
    return anchor


def warn_memory_unavailable(workspace: Workspace, error: PalaceError) -> None:
    workspace.warn(f"Memory is unavailable, so this answer has no notes. {error}")
