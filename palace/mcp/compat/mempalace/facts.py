"""MemPalace's temporal knowledge graph."""

from typing import Annotated, Literal

from palace.mcp.call import Call
from palace.mcp.compat.answers import Answer, Limit, Offset, stored_in
from palace.mcp.compat.mempalace.diaries import diary_of
from palace.mcp.registry import tool
from palace.memory.meta import FactMeta
from palace.memory.notes import facts
from palace.memory.notes.facts import Triple
from palace.memory.records import Record
from palace.memory.storage.store import Store
from palace.memory.wings import Wings
from palace.workspace.clock import instant, plain, timestamp

Subject = Annotated[str, "What the fact is about."]
Predicate = Annotated[str, "The relation, such as uses."]
Object = Annotated[str, "What it relates to."]


@tool("mempalace", foreign=True)
def mempalace_kg_add(
    call: Call,
    subject: Subject,
    predicate: Predicate,
    object_: Object,
    valid_from: Annotated[str | None, "When it began, such as 2026-04-09."] = None,
    valid_to: Annotated[str | None, "When it stopped holding."] = None,
    source_closet: Annotated[str, "The closet that it came from."] = "",
    source_file: Annotated[str, "The file that it came from."] = "",
    source_drawer_id: Annotated[str, "The drawer that it came from."] = "",
) -> Answer:
    """Add a fact. One about an agent that keeps a diary is personal, and any other is the project's."""
    sources = {
        "source_closet": source_closet,
        "source_file": source_file,
        "source_drawer_id": source_drawer_id,
    }
    store, triple = _store_for(call, subject), Triple(subject, predicate, object_)
    fact = facts.add(store, _stores(call), triple, valid_from, valid_to, **_given(sources))
    return _written(fact) | stored_in(fact)


@tool("mempalace", foreign=True)
def mempalace_kg_invalidate(
    call: Call,
    subject: Subject,
    predicate: Predicate,
    object_: Object,
    ended: Annotated[str | None, "When it stopped holding. Default: today."] = None,
) -> Answer:
    """End a fact. It stays in the timeline."""
    fact = facts.invalidate(_stores(call), Triple(subject, predicate, object_), ended)
    return _written(fact) | {"ended": plain(fact.valid_to)}


@tool("mempalace", foreign=True)
def mempalace_kg_supersede(
    call: Call,
    subject: Subject,
    predicate: Predicate,
    old_object: Annotated[str, "The value that ends."],
    new_object: Annotated[str, "The value that begins."],
    at: Annotated[str | None, "When it changed. Default: now."] = None,
) -> Answer:
    """End a fact and start its successor at the same instant, all or nothing."""
    stores, old, store = _stores(call), Triple(subject, predicate, old_object), _store_for(call, subject)
    with call.project.memory.transactions(stores):
        now = timestamp()
        boundary = instant(at) if at else now
        is_open = any(f.valid_to is None or f.valid_to > now for f in facts.matching(stores, **old.keys()))
        if is_open:
            facts.invalidate(stores, old, boundary)
        fact = facts.add(store, stores, old._replace(object=new_object), boundary, None)
    return _written(fact) | {"superseded": old_object if is_open else None} | stored_in(fact)


@tool("mempalace", read_only=True, foreign=True)
def mempalace_kg_query(
    call: Call,
    entity: Annotated[str, "A subject or an object."],
    as_of: Annotated[str | None, "Only what held then."] = None,
    direction: Annotated[Literal["both", "outgoing", "incoming"], "Which end the entity is at."] = "both",
) -> Answer:
    """Get the facts about an entity, ended ones too."""
    moment = instant(as_of) if as_of else timestamp()
    found = [f for f in _about(call, entity, direction) if not as_of or facts.holds_at(f, moment)]
    groups: dict[str, list[Answer]] = {"active_facts": [], "historical_facts": [], "future_facts": []}
    shown = [_in_detail(fact, entity) for fact in found]
    for fact, detail in zip(found, shown, strict=True):
        lapsed = "future_facts" if (fact.valid_from or "") > moment else "historical_facts"
        groups["active_facts" if facts.holds_at(fact, moment) else lapsed].append(detail)
    return {"entity": entity, "as_of": as_of, "facts": shown, "count": len(shown), **groups}


@tool("mempalace", read_only=True, foreign=True)
def mempalace_kg_timeline(
    call: Call,
    entity: Annotated[str | None, "Only this entity."] = None,
    limit: Limit = 100,
    offset: Offset = 0,
) -> Answer:
    """List facts, the oldest first."""
    found = _about(call, entity, "both")
    page = list(map(_shown, found[offset : offset + limit]))
    return {
        "entity": entity or "all",
        "timeline": page,
        "count": len(page),
        "total": len(found),
        "offset": offset,
        "limit": limit,
    }


@tool("mempalace", read_only=True, foreign=True)
def mempalace_kg_stats(call: Call, entity: Annotated[str | None, "Only this entity."] = None) -> Answer:
    """Count entities and facts."""
    found, now = _about(call, entity, "both"), timestamp()
    return {
        "entities": len({facts.key_of(name) for s, _, o in map(Triple.of, found) for name in (s, o)}),
        "triples": len(found),
        "current_facts": sum(facts.holds_at(fact, now) for fact in found),
        "expired_facts": sum(fact.valid_to is not None and fact.valid_to <= now for fact in found),
        "relationship_types": sorted({FactMeta.of(fact).predicate_key for fact in found}),
    }


def _store_for(call: Call, subject: str) -> Store:
    memory = call.project.memory
    is_agent = bool(subject.strip()) and bool(Wings(memory).counts(diary_of(subject).wing))
    return memory.personal if is_agent else memory.shared


def _written(fact: Record) -> Answer:
    return {"success": True, "triple_id": fact.id, "fact": " → ".join(Triple.of(fact))}


def _in_detail(fact: Record, entity: str) -> Answer:
    meta = FactMeta.of(fact)
    sources = {"source_file": meta.source_file, "source_drawer_id": meta.source_drawer_id}
    return {
        "direction": "outgoing" if meta.subject_key == facts.key_of(entity) else "incoming",
        **_shown(fact),
        "confidence": fact.confidence,
        "source_closet": meta.source_closet or None,
        **_given(sources),
    }


def _given(fields: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in fields.items() if value}


def _stores(call: Call) -> list[Store]:
    return list(dict.fromkeys([call.project.memory.shared, call.project.memory.personal]))


def _about(call: Call, entity: str | None, direction: str) -> list[Record]:
    if entity is None:
        return facts.matching(_stores(call))
    ends = {"outgoing": ["subject_key"], "incoming": ["object_key"]}.get(
        direction, ["subject_key", "object_key"]
    )
    found = {f.id: f for end in ends for f in facts.matching(_stores(call), **{end: facts.key_of(entity)})}
    return sorted(found.values(), key=facts.start_of)


def _shown(fact: Record) -> Answer:
    times = {"valid_from": plain(fact.valid_from), "valid_to": plain(fact.valid_to)}
    return Triple.of(fact)._asdict() | times | {"current": facts.holds_at(fact, timestamp())}
