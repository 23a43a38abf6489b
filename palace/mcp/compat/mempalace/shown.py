"""The arguments and answer fields that MemPalace's tools for drawers share."""

from dataclasses import replace
from typing import Annotated

from palace.mcp.compat.answers import Answer, stored_in
from palace.memory.meta import DrawerMeta
from palace.memory.records import Record, Selection
from palace.memory.storage.store import Store
from palace.memory.wings import Wings, text_of
from palace.workspace.clock import instant

PREVIEW_CHARACTERS = 200

InWing = Annotated[str | None, "Only this wing."]
InRoom = Annotated[str | None, "Only this room."]
Since = Annotated[str | None, "Only what was filed at or after this time."]
Before = Annotated[str | None, "Only what was filed before this time."]


def filed_between(
    stores: list[Store], selection: Selection, since: str | None, before: str | None
) -> Selection:
    if not (since or before):
        return selection
    start, end = instant(since) if since else "", instant(before) if before else None
    drawers = (drawer for store in stores for drawer in store.find(selection))
    ids = [d.id for d in drawers if start <= d.created_at and (end is None or d.created_at < end)]
    return replace(selection, ids=ids)


def from_source(selection: Selection, source_file: str) -> Selection:
    return replace(selection, meta=DrawerMeta.entries(source_file=source_file.strip()))


def named(wings: Wings, drawer: Record) -> Answer:
    return {"drawer_id": drawer.id, **wings.wing_room_of(drawer.space, drawer.path)._asdict()}


def written(wings: Wings, drawer: Record) -> Answer:
    return {"success": True} | named(wings, drawer) | stored_in(drawer)


def preview(drawer: Record) -> str:
    return text_of(drawer)[:PREVIEW_CHARACTERS]
