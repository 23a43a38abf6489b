"""Filing, reading, changing and deleting MemPalace's drawers."""

from collections.abc import Callable, Sequence
from typing import Annotated

from msgspec import Meta

from palace.errors import PalaceError
from palace.mcp.call import Call
from palace.mcp.compat.answers import Answer, Limit, Offset, stored_in
from palace.mcp.compat.mempalace.shown import (
    Before,
    InRoom,
    InWing,
    Since,
    filed_between,
    from_source,
    named,
    preview,
    written,
)
from palace.mcp.registry import tool
from palace.memory.memory import merged
from palace.memory.meta import DrawerMeta
from palace.memory.records import Record
from palace.memory.wings import WingRoom, Wings, text_of

SAMPLED_ROOMS = 5

DrawerId = Annotated[str, "The drawer's id."]
DrawerIds = Annotated[Sequence[str], "The drawers' ids.", Meta(min_length=1, max_length=500)]


@tool("mempalace", read_only=True, foreign=True)
def mempalace_list_drawers(
    call: Call,
    wing: InWing = None,
    room: InRoom = None,
    since: Since = None,
    before: Before = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Answer:
    """List drawers, the newest first."""
    wings = Wings(call.project.memory)
    stores, selection = wings.select(wing, room)
    selection = filed_between(stores, selection, since, before)
    drawers = merged(stores, selection, "newest", offset + limit)[offset:]
    return {
        "drawers": [
            named(wings, d) | {"content_preview": preview(d), "metadata": _filing(d)} for d in drawers
        ],
        "total": sum(store.count(selection) for store in stores),
        "count": len(drawers),
        "offset": offset,
        "limit": limit,
    }


@tool("mempalace", read_only=True, foreign=True)
def mempalace_get_drawer(call: Call, drawer_id: DrawerId) -> Answer:
    """Get a drawer, whole."""
    return _whole(Wings(call.project.memory), drawer_id)


@tool("mempalace", read_only=True, foreign=True)
def mempalace_get_drawers(call: Call, drawer_ids: DrawerIds) -> Answer:
    """Get several drawers, whole. An id that is not found has an error in its place."""
    return _for_each(Wings(call.project.memory), drawer_ids, _whole)


@tool("mempalace", foreign=True)
def mempalace_add_drawer(
    call: Call,
    wing: Annotated[str, "The project's name, or a personal wing."],
    room: Annotated[str, "The topic. task-handoff is the lane for tasks."],
    content: Annotated[str, "The text, which is kept as it is."],
    source_file: Annotated[str, "Where it came from."] = "",
    added_by: Annotated[str, "Your name."] = "",
) -> Answer:
    """File text in a room of a wing. The same text again gives the same drawer."""
    wings = Wings(call.project.memory)
    meta = DrawerMeta.entries(source_file=source_file.strip()) if source_file else {}
    drawer, is_new = wings.add(WingRoom(wing, room), content, meta, added_by)
    return written(wings, drawer) | ({"chunks": 1} if is_new else {"reason": "already_exists"})


@tool("mempalace", foreign=True)
def mempalace_update_drawer(
    call: Call,
    drawer_id: DrawerId,
    content: Annotated[str | None, "The new text."] = None,
    wing: Annotated[str | None, "Move it to this wing."] = None,
    room: Annotated[str | None, "Move it to this room."] = None,
) -> Answer:
    """Change or move a drawer. Its id stays, and the old text is kept as a revision."""
    wings = Wings(call.project.memory)
    old = wings.get(drawer_id)
    new = wings.update(old, content, wing, room)
    return written(wings, new) | ({"noop": True} if new == old else {})


@tool("mempalace", destructive=True, foreign=True)
def mempalace_delete_drawer(call: Call, drawer_id: DrawerId) -> Answer:
    """Delete a drawer and its revisions, for good."""
    return {"success": True} | _delete(Wings(call.project.memory), drawer_id)


@tool("mempalace", destructive=True, foreign=True)
def mempalace_delete_drawers(call: Call, drawer_ids: DrawerIds) -> Answer:
    """Delete several drawers, for good. One that fails has an error in its place, and the rest still go."""
    answer = _for_each(Wings(call.project.memory), drawer_ids, _delete)
    return answer | {"deleted": answer["count"] - answer["errors"]}


@tool("mempalace", destructive=True, foreign=True)
def mempalace_delete_by_source(
    call: Call,
    source_file: Annotated[str, "Exactly the source_file that they were filed with."],
    dry_run: Annotated[bool, "Only count."] = True,
) -> Answer:
    """Delete every drawer from one source, for good, all or nothing."""
    if not source_file.strip():
        raise PalaceError("The source_file is empty. Give the source_path of a search result.")
    wings = Wings(call.project.memory)
    stores, selection = wings.select(None, None)
    drawers = merged(stores, from_source(selection, source_file), "oldest")
    answer = {"success": True, "dry_run": dry_run, "source_file": source_file}
    if dry_run:
        places = list(dict.fromkeys(wings.wing_room_of(drawer.space, drawer.path) for drawer in drawers))
        return answer | {"match_count": len(drawers), "sample": [p._asdict() for p in places[:SAMPLED_ROOMS]]}
    wings.memory.delete(drawers)
    return answer | {"deleted": len(drawers)}


def _for_each(wings: Wings, ids: Sequence[str], act: Callable[[Wings, str], Answer]) -> Answer:
    results = []
    for drawer_id in ids:
        try:
            results.append(act(wings, drawer_id))
        except PalaceError as error:
            results.append({"drawer_id": drawer_id, "error": str(error)})
    return {"results": results, "count": len(results), "errors": sum("error" in each for each in results)}


def _whole(wings: Wings, drawer_id: str) -> Answer:
    drawer = wings.get(drawer_id)
    state = {
        "updated_at": drawer.updated_at,
        "version": drawer.version,
        "kind": drawer.kind,
        "status": drawer.status,
    }
    return named(wings, drawer) | {
        "content": text_of(drawer),
        "metadata": _filing(drawer) | state | stored_in(drawer),
    }


def _filing(drawer: Record) -> Answer:
    return {
        "added_by": drawer.author,
        "source_file": DrawerMeta.of(drawer).source_file,
        "filed_at": drawer.created_at,
    }


def _delete(wings: Wings, drawer_id: str) -> Answer:
    drawer = wings.get(drawer_id)
    wings.memory.delete([drawer])
    return {"drawer_id": drawer.id, "deleted_ids": [drawer.id], "chunks_deleted": 1}
