"""MemPalace's overviews: what wings and rooms there are, and the room names that wings share."""

from collections import Counter
from typing import Annotated

from msgspec import Meta

from palace.errors import PalaceError
from palace.mcp.call import Call
from palace.mcp.compat.answers import Answer
from palace.mcp.compat.mempalace.shown import InWing
from palace.mcp.compat.mempalace.tunnels import tunnels_of, wing_called
from palace.mcp.registry import tool
from palace.memory.wings import WingRoom, Wings

PROTOCOL = (
    "1. On waking, read this status, search [TASK:ongoing] in the project's task-handoff room, and read your "
    "diary. 2. Before you state something about a person, a project or past work, look it up with "
    "mempalace_kg_query or mempalace_search. 3. If you are unsure, say so and look. 4. When a fact changes, "
    "call mempalace_kg_supersede. 5. Before you stop, file what you learned and write your diary."
)
AAAK = (
    "AAAK is a shorthand that you write and read yourself; it is stored as it is. Put | between fields. "
    "Start a field with a label in capitals and a colon. Write dates as 2026-04-09. Leave out filler words. "
    "Example: SESSION:2026-04-09|DID:split auth module|LEARNED:tokens last 1h|NEXT:rotate keys"
)

TOP_TUNNELS = 10


@tool("mempalace", read_only=True, foreign=True, advice="call it on waking.")
def mempalace_status(call: Call) -> Answer:
    """Count the drawers by wing and room, and get the memory protocol."""
    wings = Wings(call.project.memory)
    counts = wings.counts()
    return {
        "total_drawers": counts.total(),
        "wings": _by("wing", counts),
        "rooms": _by("room", counts),
        "project_wing": wings.own,
        "protocol": PROTOCOL,
        "aaak_dialect": AAAK,
    }


@tool("mempalace", read_only=True, foreign=True)
def mempalace_list_wings(call: Call, wing: InWing = None) -> Answer:
    """List the wings, with their drawer counts."""
    return {"wings": _by("wing", Wings(call.project.memory).counts(wing))}


@tool("mempalace", read_only=True, foreign=True)
def mempalace_list_rooms(call: Call, wing: InWing = None) -> Answer:
    """List the rooms, with their drawer counts."""
    return {"wing": wing or "all", "rooms": _by("room", Wings(call.project.memory).counts(wing))}


@tool("mempalace", read_only=True, foreign=True)
def mempalace_get_taxonomy(call: Call, wing: InWing = None) -> Answer:
    """Get each wing's rooms, with their drawer counts."""
    taxonomy: dict[str, dict[str, int]] = {}
    for place, count in sorted(Wings(call.project.memory).counts(wing).items()):
        taxonomy.setdefault(place.wing, {})[place.room] = count
    return {"taxonomy": taxonomy}


@tool("mempalace", read_only=True, foreign=True)
def mempalace_get_aaak_spec(call: Call) -> Answer:
    """Get the rules of AAAK, a shorthand for diary entries."""
    return {"aaak_spec": AAAK}


@tool("mempalace", read_only=True, foreign=True)
def mempalace_traverse(
    call: Call,
    start_room: Annotated[str, "Where to start."],
    max_hops: Annotated[int, "How far to go.", Meta(ge=0, le=100)] = 2,
) -> Answer:
    """Walk from a room to the rooms that share a wing with it."""
    rooms = _rooms(Wings(call.project.memory).counts())
    if start_room not in rooms:
        raise PalaceError(f"There is no room {start_room[:200]!r}. mempalace_list_rooms names them.")
    reached: dict[str, Answer] = {start_room: rooms[start_room] | {"hop": 0}}
    for hop in range(1, max_hops + 1):
        wings = {wing for room in reached.values() for wing in room["wings"]}
        for name, room in rooms.items():
            if name not in reached and (shared := wings.intersection(room["wings"])):
                reached[name] = room | {"hop": hop, "connected_via": sorted(shared)}
    return {"rooms": list(reached.values())}


@tool("mempalace", read_only=True, foreign=True)
def mempalace_find_tunnels(call: Call, wing_a: InWing = None, wing_b: InWing = None) -> Answer:
    """Find the room names that several wings have."""
    wings = Wings(call.project.memory)
    ends = {wing_called(wings, wing) for wing in (wing_a, wing_b) if wing}
    return {"tunnels": [room for room in _tunnels(wings.counts()) if ends.issubset(room["wings"])]}


@tool("mempalace", read_only=True, foreign=True)
def mempalace_graph_stats(call: Call) -> Answer:
    """Count the rooms, and the tunnels between wings."""
    wings = Wings(call.project.memory)
    counts, explicit = wings.counts(), len(tunnels_of(wings))
    tunnels = _tunnels(counts)
    edges = sum(len(room["wings"]) * (len(room["wings"]) - 1) // 2 for room in tunnels)
    return {
        "total_rooms": len(_rooms(counts)),
        "total_room_instances": len(counts),
        "tunnel_rooms": len(tunnels),
        "passive_tunnel_rooms": len(tunnels),
        "explicit_tunnels": explicit,
        "total_edges": edges,
        "total_connections": edges + explicit,
        "rooms_per_wing": Counter(place.wing for place in counts),
        "top_tunnels": sorted(tunnels, key=lambda room: -len(room["wings"]))[:TOP_TUNNELS],
    }


def _by(part: str, counts: Counter[WingRoom]) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for place, count in counts.items():
        totals[getattr(place, part)] += count
    return dict(totals.most_common())


def _rooms(counts: Counter[WingRoom]) -> dict[str, Answer]:
    rooms: dict[str, Answer] = {}
    for place, count in sorted(counts.items()):
        room = rooms.setdefault(place.room, {"room": place.room, "wings": [], "count": 0})
        room["wings"].append(place.wing)
        room["count"] += count
    return rooms


def _tunnels(counts: Counter[WingRoom]) -> list[Answer]:
    return [room for room in _rooms(counts).values() if len(room["wings"]) > 1]
