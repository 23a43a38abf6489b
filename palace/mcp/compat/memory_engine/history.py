"""Memory Engine's history, put together from the records' revisions and the log of changes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from palace.errors import PalaceError
from palace.mcp.arguments import Spelled
from palace.mcp.call import Call
from palace.mcp.compat.answers import Answer
from palace.mcp.compat.memory_engine.fields import SNAPSHOT, Format, Projection, Select, formatted, shown
from palace.mcp.compat.memory_engine.tree import MEMORIES, Trees, tree_labels, version_hash, written
from palace.mcp.registry import tool
from palace.memory.meta import NoteMeta
from palace.memory.records import COPIES, UNSEARCHED_KINDS, Record
from palace.memory.search.tree_patterns import labels_of
from palace.memory.storage.store import Change, Store
from palace.workspace.clock import instant

PAGE = 20
_OPERATIONS = {"create": "insert", "update": "update", "delete": "delete"}
_RESTORED = ("body", "meta", "name", "valid_from", "valid_to")
_NOT_MEMORIES = tuple(f"{kind[0]}_" for kind in UNSEARCHED_KINDS)
"""How the ids of sessions and the like begin. Once a record is deleted, nothing else tells its kind."""

NamedPath = Annotated[str | None, "Its tree, a slash and its name."]


class Event(NamedTuple):
    at: str
    id: str
    memory_id: str
    cause: str
    actor: str
    labels: list[str] | None
    """Its tree. That is not known for a version from before a move between stores, or before an import."""
    state: Record | None
    """The version that the change made. A deleted memory has none left."""


@tool("memory-engine", read_only=True, foreign=True)
def me_memory_history(
    call: Call,
    id_: Annotated[str | None, "Only this memory, which may be deleted.", Spelled("memoryId")] = None,
    path: NamedPath = None,
    tree: Annotated[str | None, "Only changes in this subtree."] = None,
    operation: Annotated[Literal["insert", "update", "delete"] | None, "Only this sort of change."] = None,
    operation_id: Annotated[str | None, "Only this change.", Spelled("operationId")] = None,
    since: Annotated[str | None, "Only changes at or after this time."] = None,
    until: Annotated[str | None, "Only changes before this time."] = None,
    cursor: Annotated[str | None, "The nextCursor of the page before."] = None,
    limit: Annotated[int, "Most events.", Meta(ge=0, le=1000)] = PAGE,
    order: Annotated[Literal["asc", "desc"], "By time."] = "desc",
    select: Select = None,
    format_: Format = "json",
) -> Answer:
    """List who changed memories and when, each with the version that the change made."""
    if not (id_ or path or tree or operation_id or since):
        raise PalaceError("Say whose history you want. Give memoryId, path, tree, operationId or since.")
    projection, limit = Projection(select), limit or PAGE
    memory_id = Trees(call.project).at(path).id if path else id_ and id_.strip()
    start, end, top = (
        instant(since) if since else "",
        instant(until) if until else None,
        labels_of(tree or ""),
    )
    memory = call.project.memory
    events = [
        e for store in dict.fromkeys([memory.shared, memory.personal]) for e in _events(store, memory_id)
    ]
    # A memory that moved to the other store was deleted from the first, but its versions went with it.
    existing = {event.memory_id for event in events if event.state}
    events = [
        event
        for event in events
        if (event.state or event.memory_id not in existing)
        and start <= event.at
        and (end is None or event.at < end)
        and (event.labels or [])[: len(top)] == top
        and operation in (None, _OPERATIONS[event.cause])
        and operation_id in (None, "", event.id)
    ]
    events.sort(key=_position, reverse=order == "desc")
    if cursor:
        time, _, event_id = cursor.partition(" ")
        if not event_id:
            raise PalaceError(f"{cursor[:80]!r} is not a cursor. Give the nextCursor of the page before.")
        last = instant(time), event_id
        events = [e for e in events if (_position(e) < last if order == "desc" else _position(e) > last)]
    page = [_shown(event, projection) for event in events[:limit]]
    following = " ".join(_position(events[limit - 1])) if len(events) > limit else None
    return formatted({"events": page, "limit": limit, "nextCursor": following}, format_)


@tool("memory-engine", foreign=True)
def me_memory_revert(
    call: Call,
    version: Annotated[int, "The version to restore.", Meta(ge=1)],
    id_: Annotated[str | None, "The memory's id."] = None,
    path: NamedPath = None,
    expected: Annotated[
        str | None, "Only if this is its versionHash now.", Spelled("expectedVersionHash")
    ] = None,
) -> Answer:
    """Restore an earlier version's content, meta, name, tree and time, as a new version."""
    if not (path or id_):
        raise PalaceError("Say which memory to revert. Give its id or its path.")
    trees = Trees(call.project)
    record = trees.at(path) if path else trees.get(id_ or "")
    if record.space == COPIES:
        raise PalaceError(f"{record.id} is the file {NoteMeta.of(record).source}. Restore that instead.")
    for event in _events(call.project.memory.store_of(record), record.id):
        if event.state and event.state.version == version:
            old = {field: getattr(event.state, field) for field in _RESTORED}
            changes = {field: value for field, value in old.items() if value != getattr(record, field)}
            tree = None if event.labels is None else written(event.labels)
            return shown(trees.update(record.id, expected or version_hash(record), tree, **changes))
    raise PalaceError(
        f"{record.id} has no version {version} that you can read. me_memory_history lists them."
    )


def _events(store: Store, memory_id: str | None) -> Iterator[Event]:
    """The events in one store that the caller may read, each judged by the tree in which it happened."""
    whole, log = store.unrestricted(), defaultdict[str, list[Change]](list)
    for change in reversed(whole.changes(-1)):
        if change.action in _OPERATIONS and memory_id in (None, "", change.id):
            log[change.id].append(change)
    records = whole.find(replace(MEMORIES, live=False, ids=[memory_id] if memory_id else None))
    versions = defaultdict[str, list[Record]](list)
    for version in (*whole.revisions([record.id for record in records]), *records):
        versions[version.id].append(version)

    def is_readable(path: str) -> bool:
        return not store.access or store.access.allows(path, "read")

    for record_id, states in versions.items():
        for event in _versions(store, states, log[record_id]):
            # A version from another store may be someone's private draft, so it needs every right.
            if event.state and (
                is_readable(event.state.path) if event.labels is not None else not store.access
            ):
                yield event
    for record_id in log.keys() - versions.keys():
        for change in log[record_id]:
            if is_readable(change.path) and not record_id.startswith(_NOT_MEMORIES):
                labels = tree_labels(store.space, change.path)
                yield Event(
                    change.at,
                    f"{record_id}@{change.at}",
                    record_id,
                    change.action,
                    change.actor,
                    labels,
                    None,
                )


def _versions(store: Store, states: list[Record], changes: list[Change]) -> Iterator[Event]:
    """One event for each version of a record. The log says who made it."""
    arrived = max((change.at for change in changes if change.action == "create"), default="")
    for state, successor in zip(states, [*states[1:], None], strict=True):
        is_from_elsewhere = successor is not None and successor.updated_at <= arrived
        logged = (
            change.actor
            for change in changes
            if state.updated_at <= change.at and (successor is None or change.at < successor.updated_at)
        )
        yield Event(
            at=state.updated_at,
            id=f"{state.id}@{state.version}",
            memory_id=state.id,
            cause="create" if state.version == 1 else "update",
            actor=next(logged, ""),
            labels=None if is_from_elsewhere else tree_labels(store.space, state.path),
            state=state,
        )


def _position(event: Event) -> tuple[str, str]:
    return event.at, event.id


def _shown(event: Event, projection: Projection) -> Answer:
    snapshot = (
        {name: value for name, value in shown(event.state).items() if name in SNAPSHOT} if event.state else {}
    )
    return {
        "eventId": event.id,
        "at": event.at,
        "operation": _OPERATIONS[event.cause],
        "operationId": event.id,
        "cause": event.cause,
        "actor": {"principalName": event.actor or None},
        "memoryId": event.memory_id,
    } | projection.of(snapshot | {"tree": None if event.labels is None else written(event.labels)})
