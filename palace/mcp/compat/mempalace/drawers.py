"""MemPalace's drawers and diaries."""

from dataclasses import replace
from typing import Annotated

from msgspec import Meta

from palace.errors import PalaceError
from palace.mcp.call import Call
from palace.mcp.compat.answers import Answer, Limit, how_searched, stored_in
from palace.mcp.registry import tool
from palace.memory.memory import merged
from palace.memory.meta import DrawerMeta
from palace.memory.records import Record
from palace.memory.search import hybrid
from palace.memory.sessions import handoffs, task_text
from palace.memory.wings import WingRoom, Wings, text_of
from palace_scanners.terms import terms_of

PREVIEW_CHARACTERS = 200
COMPARED = 5
DIARY_ROOM = "diary"

DrawerId = Annotated[str, "The drawer's id."]
InWing = Annotated[str | None, "Only this wing."]
InRoom = Annotated[str | None, "Only this room."]
Agent = Annotated[str, "Your name."]


@tool("mempalace", read_only=True, foreign=True)
def mempalace_list_drawers(
    call: Call,
    wing: InWing = None,
    room: InRoom = None,
    limit: Limit = 20,
    offset: Annotated[int, "How many to skip.", Meta(ge=0, le=10**9)] = 0,
) -> Answer:
    """List drawers, the newest first."""
    wings = Wings(call.project.memory)
    stores, selection = wings.select(wing, room)
    drawers = merged(stores, selection, "newest", offset + limit)[offset:]
    return {
        "drawers": [_named(wings, d) | {"content_preview": text_of(d)[:PREVIEW_CHARACTERS]} for d in drawers],
        "total": sum(store.count(selection) for store in stores),
    }


@tool("mempalace", read_only=True, foreign=True)
def mempalace_get_drawer(call: Call, drawer_id: DrawerId) -> Answer:
    """Get a drawer, whole."""
    wings = Wings(call.project.memory)
    drawer = wings.get(drawer_id)
    metadata = {
        "added_by": drawer.author,
        "source_file": DrawerMeta.of(drawer).source_file,
        "filed_at": drawer.created_at,
        "updated_at": drawer.updated_at,
        "version": drawer.version,
        "kind": drawer.kind,
        "status": drawer.status,
    }
    return _named(wings, drawer) | {"content": text_of(drawer), "metadata": metadata | stored_in(drawer)}


@tool("mempalace", read_only=True, foreign=True)
def mempalace_search(
    call: Call,
    query: Annotated[str, "What to find. [TASK:ongoing] gives every unfinished task."],
    limit: Limit = 5,
    wing: InWing = None,
    room: InRoom = None,
) -> Answer:
    """Search drawers. Transcript wings are searched only when named."""
    wings = Wings(call.project.memory)
    stores, selection = wings.searchable(wing, room)

    def result(drawer: Record, similarity: float) -> Answer:
        return _named(wings, drawer) | {"text": text_of(drawer), "similarity": round(similarity, 3)}

    if stage := task_text.stage_in(query):
        is_done = stage == task_text.DONE
        statuses = [handoffs.COMPLETED] if is_done else [handoffs.OPEN, handoffs.ACCEPTED]
        selection = replace(selection, kinds=[handoffs.HANDOFF], statuses=statuses)
        tasks = merged(stores, selection, "updated", limit if is_done else -1)
        wanted = (task for task in tasks if stage in (task_text.ONGOING, task_text.stage_of(task)))
        return {"results": [result(task, 1.0) for task in wanted], "search_mode": "filter"}
    found = hybrid.find(stores, query, selection, limit)
    results = [result(hit.record, hit.closeness) for hit in found.hits[:limit]]
    return {"results": results} | how_searched(found)


@tool("mempalace", read_only=True, foreign=True)
def mempalace_check_duplicate(
    call: Call,
    content: Annotated[str, "The text that you mean to file."],
    threshold: Annotated[float, "The similarity that counts.", Meta(ge=0, le=1)] = 0.9,
) -> Answer:
    """Check whether something very like this text is filed already."""
    wings = Wings(call.project.memory)
    stores, selection = wings.searchable(None, None)
    found, words = hybrid.find(stores, content, selection, COMPARED), set(terms_of(content))
    matches = []
    for hit in found.hits[:COMPARED]:
        theirs = set(terms_of(text := text_of(hit.record)))
        similarity = round(max(hit.similarity, len(words & theirs) / max(1, len(words | theirs))), 3)
        if similarity >= threshold:
            matches.append(_named(wings, hit.record) | {"content": text, "similarity": similarity})
    return {"is_duplicate": bool(matches), "matches": matches} | how_searched(found)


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
    meta = DrawerMeta.entries(source_file=source_file) if source_file else {}
    drawer, is_new = wings.add(WingRoom(wing, room), content, meta, added_by)
    return _written(wings, drawer) | ({} if is_new else {"reason": "already_exists"})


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
    return _written(wings, wings.update(wings.get(drawer_id), content, wing, room))


@tool("mempalace", destructive=True, foreign=True)
def mempalace_delete_drawer(call: Call, drawer_id: DrawerId) -> Answer:
    """Delete a drawer and its revisions, for good."""
    drawer = Wings(call.project.memory).get(drawer_id)
    call.project.memory.delete([drawer])
    return {"success": True, "drawer_id": drawer.id}


@tool("mempalace", foreign=True)
def mempalace_diary_write(
    call: Call,
    agent_name: Agent,
    entry: Annotated[str, "What happened, and what you learned."],
    topic: Annotated[str, "What it is about."] = "general",
) -> Answer:
    """Add to your own diary, which all projects share."""
    wings, place = Wings(call.project.memory), diary_of(agent_name)
    drawer, _ = wings.add(place, entry, DrawerMeta.entries(topic=topic), agent_name, may_repeat=True)
    return {"success": True, "entry_id": drawer.id, "timestamp": drawer.created_at} | stored_in(drawer)


@tool("mempalace", read_only=True, foreign=True)
def mempalace_diary_read(call: Call, agent_name: Agent, last_n: Limit = 10) -> Answer:
    """Read your diary, the newest entry first."""
    stores, selection = Wings(call.project.memory).select(*diary_of(agent_name))
    entries = [
        {"timestamp": entry.created_at, "topic": DrawerMeta.of(entry).topic, "content": entry.body}
        for entry in merged(stores, selection, "newest", last_n)
    ]
    return {"agent": agent_name, "entries": entries, "total": sum(s.count(selection) for s in stores)}


def diary_of(agent: str) -> WingRoom:
    if not agent.strip():
        raise PalaceError("The agent's name is empty. Give a name such as claude-code.")
    return WingRoom(f"wing_{'_'.join(agent.lower().split())}", DIARY_ROOM)


def _named(wings: Wings, drawer: Record) -> Answer:
    return {"drawer_id": drawer.id, **wings.wing_room_of(drawer.space, drawer.path)._asdict()}


def _written(wings: Wings, drawer: Record) -> Answer:
    return {"success": True} | _named(wings, drawer) | stored_in(drawer)
