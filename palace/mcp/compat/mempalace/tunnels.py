"""MemPalace's explicit tunnels. Each is a record that names two rooms, and leads both ways.

A tunnel with both ends in the project's wing is the project's. Any other names a personal wing, so it is kept
in personal memory.
"""

from dataclasses import replace
from typing import Annotated

import msgspec

from palace.errors import PalaceError
from palace.mcp.call import Call
from palace.mcp.compat.answers import Answer, stored_in
from palace.mcp.compat.mempalace.shown import InWing, preview
from palace.mcp.registry import tool
from palace.memory.memory import merged
from palace.memory.meta import RecordMeta
from palace.memory.records import PERSONAL, TUNNEL, Record, Selection
from palace.memory.wings import WingRoom, Wings
from palace.workspace.git.remotes import repository_name

TUNNELS_PATH = "/project/tunnels"

Wing = Annotated[str, "A wing."]
Room = Annotated[str, "A room in that wing."]
Drawer = Annotated[str | None, "A drawer in that room."]


class End(msgspec.Struct, frozen=True, omit_defaults=True):
    wing: str = ""
    room: str = ""
    drawer_id: str | None = None

    @property
    def place(self) -> WingRoom:
        return WingRoom(self.wing, self.room)


class TunnelMeta(RecordMeta, frozen=True):
    """A tunnel's two ends. Its label is the record's body."""

    source_end: End = End()
    target_end: End = End()


@tool("mempalace", foreign=True)
def mempalace_create_tunnel(
    call: Call,
    source_wing: Wing,
    source_room: Room,
    target_wing: Wing,
    target_room: Room,
    label: Annotated[str, "What connects them."] = "",
    source_drawer_id: Drawer = None,
    target_drawer_id: Drawer = None,
) -> Answer:
    """Connect two rooms. Connecting them again, in either direction, replaces the tunnel and keeps its id."""
    wings = Wings(call.project.memory)
    ends = (
        _checked_end(wings, source_wing, source_room, source_drawer_id),
        _checked_end(wings, target_wing, target_room, target_drawer_id),
    )
    store = wings.memory.shared if all(end.wing == wings.own for end in ends) else wings.memory.personal
    # The project's wing is shown under this worktree's name, which may not outlast the tunnel.
    lasting = repository_name(call.project.workspace)
    source, target = (End(lasting, end.room, end.drawer_id) if end.wing == wings.own else end for end in ends)
    meta, places = TunnelMeta.entries(source_end=source, target_end=target), {end.place for end in ends}
    with store.transaction():
        twins = [
            t for t in store.find(Selection(kinds=[TUNNEL])) if {e.place for e in _ends(wings, t)} == places
        ]
        if twins:
            tunnel = store.update(twins[0], body=label, meta=meta)
        else:
            tunnel = store.add(Record.new(TUNNEL, TUNNELS_PATH, label, meta=meta))
    return _shown(wings, tunnel) | stored_in(tunnel)


@tool("mempalace", read_only=True, foreign=True)
def mempalace_list_tunnels(call: Call, wing: InWing = None) -> Answer:
    """List the tunnels that create_tunnel made."""
    wings = Wings(call.project.memory)
    wanted = wing and wing_called(wings, wing)
    found = (t for t in tunnels_of(wings) if not wanted or any(end.wing == wanted for end in _ends(wings, t)))
    return {"tunnels": [_shown(wings, tunnel) for tunnel in found]}


@tool("mempalace", read_only=True, foreign=True)
def mempalace_follow_tunnels(call: Call, wing: Wing, room: Room) -> Answer:
    """List the rooms that tunnels lead to from this one."""
    wings = Wings(call.project.memory)
    here, connections = WingRoom(wing_called(wings, wing), room.strip()), []
    for tunnel in tunnels_of(wings):
        source, target = _ends(wings, tunnel)
        if here not in (source.place, target.place):
            continue
        direction, far = ("outgoing", target) if source.place == here else ("incoming", source)
        connection = {
            "direction": direction,
            "connected_wing": far.wing,
            "connected_room": far.room,
            "label": tunnel.body,
            "drawer_id": far.drawer_id,
            "tunnel_id": tunnel.id,
        }
        drawer = _drawer_at(wings, far)
        connections.append(connection | ({"drawer_preview": preview(drawer)} if drawer else {}))
    return {"connections": connections}


@tool("mempalace", destructive=True, foreign=True)
def mempalace_delete_tunnel(call: Call, tunnel_id: Annotated[str, "The tunnel's id."]) -> Answer:
    """Delete a tunnel. Its rooms and drawers stay."""
    tunnel = call.project.memory.get(tunnel_id, TUNNEL)
    call.project.memory.delete([tunnel])
    return {"deleted": tunnel.id}


def tunnels_of(wings: Wings) -> list[Record]:
    return merged(wings.memory.stores(personal=True), Selection(kinds=[TUNNEL]), "oldest")


def wing_called(wings: Wings, name: str) -> str:
    """The name under which answers show a wing. The project's wing has several."""
    return wings.own if wings.is_own(name) else name.strip()


def _checked_end(wings: Wings, wing: str, room: str, drawer_id: str | None) -> End:
    end = End(wing_called(wings, wing), room.strip(), drawer_id.strip() if drawer_id else None)
    if end.place not in wings.counts(wing):
        raise PalaceError(
            f"There is no room {room[:200]!r} in the wing {wing[:200]!r}. File a drawer there first."
        )
    if end.drawer_id and not _drawer_at(wings, end):
        raise PalaceError(
            f"There is no drawer {end.drawer_id[:80]!r} in {end.wing}/{end.room}. Check the id."
        )
    return end


def _drawer_at(wings: Wings, end: End) -> Record | None:
    if not end.drawer_id:
        return None
    stores, selection = wings.select(end.wing, end.room)
    return next(iter(merged(stores, replace(selection, ids=[end.drawer_id]), "newest")), None)


def _ends(wings: Wings, tunnel: Record) -> list[End]:
    meta = TunnelMeta.of(tunnel)
    return [
        End(wing_called(wings, end.wing) if tunnel.space == PERSONAL else wings.own, end.room, end.drawer_id)
        for end in (meta.source_end, meta.target_end)
    ]


def _shown(wings: Wings, tunnel: Record) -> Answer:
    source, target = msgspec.to_builtins(_ends(wings, tunnel))
    return {
        "id": tunnel.id,
        "source": source,
        "target": target,
        "label": tunnel.body,
        "kind": "explicit",
        "created_at": tunnel.created_at,
    } | ({"updated_at": tunnel.updated_at} if tunnel.version > 1 else {})
