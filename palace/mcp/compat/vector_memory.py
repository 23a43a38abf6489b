"""vector-memory's lessons. `palace serve --space global` is its global server."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Annotated, Literal

from msgspec import Meta

from palace.errors import PalaceError
from palace.mcp.call import Call
from palace.mcp.compat.answers import Answer, Limit, Offset, closeness, how_searched, stored_in
from palace.mcp.registry import tool
from palace.memory.memory import merged
from palace.memory.meta import LessonMeta, NoteMeta
from palace.memory.notes.decay import LONGEST_DAYS
from palace.memory.notes.personal import LEARNINGS_PATH
from palace.memory.records import PERSONAL, Record, Selection
from palace.memory.search import hybrid
from palace.operations.notes.anchored import KNOWLEDGE
from palace.operations.notes.recall import mark_used
from palace.workspace.clock import timestamp

Category = Literal[
    "code-solution",
    "bug-fix",
    "architecture",
    "learning",
    "tool-usage",
    "debugging",
    "performance",
    "security",
    "other",
]
LESSONS_PATH = "/project/lessons"
MemoryId = Annotated[str, "The id that storing or searching gave."]
RANKED = 200
"""How many matches a search ranks at least. It is the same for every page, so pages don't overlap."""
_MARK = LessonMeta.entries(protocol="vector-memory")
_LESSONS = Selection(live=True, meta=_MARK)
_CATEGORY_OF_KIND = {"decision": "architecture", "learning": "learning", "postmortem": "bug-fix"}


@tool("vector-memory", foreign=True)
def store_memory(
    call: Call,
    content: Annotated[str, "One idea."],
    category: Annotated[Category, "What sort of lesson it is."] = "other",
    tags: Annotated[Sequence[str], "Labels, which are searched too."] = (),
) -> Answer:
    """Store a lesson. The same one again gives the same id."""
    if not content.strip():
        raise PalaceError("The content is empty. Say what was learned.")
    store = call.project.memory.shared
    meta = _MARK | LessonMeta.entries(category=category, tags=list(tags))
    path = LEARNINGS_PATH if store.space == PERSONAL else LESSONS_PATH
    lesson = Record.new("decision" if category == "architecture" else "learning", path, content, meta=meta)
    with store.transaction():
        twins = [other for other in store.with_body(content, _LESSONS, 20) if other.meta == meta]
        lesson = twins[0] if twins else store.add(lesson)
    return {"success": True, "memory_id": lesson.id} | stored_in(lesson)


@tool("vector-memory", read_only=True, foreign=True)
def search_memories(
    call: Call,
    query: Annotated[str, "What you want to know."],
    limit: Limit = 10,
    category: Annotated[Category | None, "Only this category."] = None,
    offset: Offset = 0,
    tags: Annotated[Sequence[str], "Only memories with any of these tags."] = (),
) -> Answer:
    """Search this server's memory, whichever tool stored it."""
    stores, selection = call.project.memory.refreshed_stores(), KNOWLEDGE
    if category or tags:
        ids = [
            record.id
            for record in merged(stores, KNOWLEDGE, "newest")
            if category in (None, _category(record)) and (not tags or _tags(record).intersection(tags))
        ]
        selection = replace(KNOWLEDGE, ids=ids)
    found = hybrid.find(stores, query, selection, max(RANKED, offset + limit))
    hits = found.hits[offset : offset + limit]
    mark_used(call.project, [hit.record for hit in hits])
    results = [_shown(hit.record) | closeness(hit.closeness) for hit in hits]
    counts = {"total": len(found.hits), "count": len(results)}
    return {"success": True, "query": query, "results": results} | counts | how_searched(found)


@tool("vector-memory", read_only=True, foreign=True)
def get_by_memory_id(call: Call, memory_id: MemoryId) -> Answer:
    """Get a memory by its id."""
    return {"success": True, "memory": _shown(_known(call, memory_id))}


@tool("vector-memory", destructive=True, foreign=True)
def delete_by_memory_id(call: Call, memory_id: MemoryId) -> Answer:
    """Delete a memory, for good."""
    record = _known(call, memory_id)
    call.project.memory.delete([record])
    return {"success": True, "memory_id": record.id}


@tool("vector-memory", read_only=True, foreign=True)
def get_unique_tags(call: Call) -> Answer:
    """List the tags that a search can filter by."""
    tags = sorted({tag for record in call.project.memory.find(KNOWLEDGE) for tag in _tags(record)})
    return {"success": True, "tags": tags, "count": len(tags)}


@tool("vector-memory", read_only=True, foreign=True)
def list_recent_memories(
    call: Call, limit: Annotated[int, "Most results.", Meta(ge=1, le=10**9)] = 10
) -> Answer:
    """List the lessons that store_memory stored, the newest first."""
    memories = list(map(_shown, call.project.memory.shared.find(_LESSONS, "newest", limit)))
    return {"success": True, "memories": memories, "count": len(memories)}


@tool("vector-memory", read_only=True, foreign=True)
def get_memory_stats(call: Call) -> Answer:
    """Count the lessons that store_memory stored."""
    categories = Counter(map(_category, call.project.memory.shared.find(_LESSONS)))
    return {"success": True, "total_memories": categories.total(), "categories": categories}


@tool("vector-memory", destructive=True, foreign=True)
def clear_old_memories(
    call: Call,
    days_old: Annotated[int, "Keep what is newer than this.", Meta(ge=0, le=LONGEST_DAYS)] = 30,
    max_to_keep: Annotated[int, "Keep at least this many.", Meta(ge=0)] = 1000,
) -> Answer:
    """Archive old lessons beyond a number, the longest unused first. Other records are left alone."""
    store, cutoff = call.project.memory.shared, timestamp(timedelta(days=days_old))
    with store.transaction():
        lessons = store.find(_LESSONS, "oldest")
        old = sorted((each for each in lessons if each.created_at < cutoff), key=lambda each: each.used_at)
        archived = [
            store.update(each, status="archived") for each in old[: max(0, len(lessons) - max_to_keep)]
        ]
    return {"success": True, "deleted_count": len(archived), "remaining_count": len(lessons) - len(archived)}


def _known(call: Call, memory_id: str) -> Record:
    """The record with this id, among those that a search can find."""
    for record in call.project.memory.find(replace(KNOWLEDGE, ids=[memory_id.strip()])):
        return record
    raise PalaceError(
        f"There is no memory with the id {memory_id[:80]!r} on this server. Search for it again."
    )


def _tags(record: Record) -> set[str]:
    return set(NoteMeta.of(record).tags)


def _category(record: Record) -> str:
    return LessonMeta.of(record).category or _CATEGORY_OF_KIND.get(record.kind, "other")


def _shown(record: Record) -> Answer:
    return {
        "id": record.id,
        "content": record.body,
        "category": _category(record),
        "tags": LessonMeta.of(record).tags,
        "created_at": record.created_at,
        "updated_at": record.updated_at,
    }
