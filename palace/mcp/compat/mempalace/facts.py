"""MemPalace's temporal knowledge graph."""

from typing import Annotated, Literal

from palace.mcp.call import Call
from palace.mcp.compat.answers import Answer, stored_in
from palace.mcp.compat.mempalace.drawers import diary_of
from palace.mcp.registry import tool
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
    source_closet: Annotated[str, "Accepted, and not used."] = "",
) -> Answer:
    """Add a fact. One about an agent that keeps a diary is personal, and any other is the project's."""
    memory = call.project.memory
    is_agent = bool(subject.strip()) and bool(Wings(call.project.memory).counts(diary_of(subject).wing))
    store = memory.personal if is_agent else memory.shared
    fact = facts.add(store, _stores(call), Triple(subject, predicate, object_), valid_from, valid_to)
    return {"success": True, "triple_id": fact.id} | stored_in(fact)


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
    return {"success": True, "triple_id": fact.id, "ended": plain(fact.valid_to)}


@tool("mempalace", read_only=True, foreign=True)
def mempalace_kg_query(
    call: Call,
    entity: Annotated[str, "A subject or an object."],
    as_of: Annotated[str | None, "Only what held then."] = None,
    direction: Annotated[Literal["both", "outgoing", "incoming"], "Which end the entity is at."] = "both",
) -> Answer:
    """Get the facts about an entity, ended ones too."""
    found, moment = _about(call, entity, direction), instant(as_of) if as_of else None
    shown = [_shown(fact) for fact in found if moment is None or facts.holds_at(fact, moment)]
    return {"entity": entity, "facts": shown, "count": len(shown)}


@tool("mempalace", read_only=True, foreign=True)
def mempalace_kg_timeline(call: Call, entity: Annotated[str | None, "Only this entity."] = None) -> Answer:
    """List facts, the oldest first."""
    timeline = list(map(_shown, _about(call, entity, "both")))
    return {"timeline": timeline, "count": len(timeline)}


@tool("mempalace", read_only=True, foreign=True)
def mempalace_kg_stats(call: Call, entity: Annotated[str | None, "Only this entity."] = None) -> Answer:
    """Count entities and facts."""
    found, now = _about(call, entity, "both"), timestamp()
    return {
        "entities": len({facts.key_of(name) for s, _, o in map(Triple.of, found) for name in (s, o)}),
        "triples": len(found),
        "current_facts": sum(facts.holds_at(fact, now) for fact in found),
        "expired_facts": sum(fact.valid_to is not None and fact.valid_to <= now for fact in found),
    }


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
