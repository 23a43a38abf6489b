"""MemPalace's diaries, and the checkpoint that saves a session's drawers with its diary entry."""

from collections.abc import Sequence
from typing import Annotated

import msgspec

from palace.errors import PalaceError
from palace.mcp.call import Call
from palace.mcp.compat.answers import Answer, Limit, stored_in
from palace.mcp.compat.mempalace.drawers import mempalace_add_drawer
from palace.mcp.compat.mempalace.search import Threshold, mempalace_check_duplicate
from palace.mcp.compat.mempalace.shown import InWing
from palace.mcp.registry import tool
from palace.memory.memory import merged
from palace.memory.meta import DrawerMeta
from palace.memory.wings import WingRoom, Wings

DIARY_ROOM = "diary"

Agent = Annotated[str, "Your name."]


class Item(msgspec.Struct, forbid_unknown_fields=True):
    wing: str
    room: str
    content: str


class Entry(msgspec.Struct, forbid_unknown_fields=True):
    agent_name: str = ""
    entry: str = ""
    content: str = ""
    topic: str = "general"
    wing: str = ""


@tool("mempalace", foreign=True)
def mempalace_diary_write(
    call: Call,
    agent_name: Agent,
    entry: Annotated[str, "What happened, and what you learned."] = "",
    topic: Annotated[str, "What it is about."] = "general",
    wing: Annotated[str, "File it in this wing instead of your own."] = "",
    content: Annotated[str, "Used if there is no entry."] = "",
) -> Answer:
    """Add to your own diary, which all projects share."""
    own = diary_of(agent_name)
    place, meta = WingRoom(wing or own.wing, DIARY_ROOM), DrawerMeta.entries(topic=topic)
    drawer, _ = Wings(call.project.memory).add(place, entry or content, meta, agent_name, may_repeat=True)
    return {
        "success": True,
        "entry_id": drawer.id,
        "agent": agent_name,
        "topic": topic,
        "timestamp": drawer.created_at,
        "chunks": 1,
    } | stored_in(drawer)


@tool("mempalace", read_only=True, foreign=True)
def mempalace_diary_read(call: Call, agent_name: Agent, last_n: Limit = 10, wing: InWing = None) -> Answer:
    """Read your diary in every wing, the newest entry first."""
    wings, own = Wings(call.project.memory), diary_of(agent_name)
    yours = [
        entry
        for entry in merged(*wings.select(wing, DIARY_ROOM), "newest")
        if own.wing in (wings.wing_room_of(entry.space, entry.path).wing, _wing_of(entry.author))
    ]
    entries = [
        {
            "date": entry.created_at[:10],
            "timestamp": entry.created_at,
            "topic": DrawerMeta.of(entry).topic,
            "content": entry.body,
        }
        for entry in yours[:last_n]
    ]
    return {"agent": agent_name, "entries": entries, "total": len(yours), "showing": len(entries)}


@tool("mempalace", foreign=True)
def mempalace_checkpoint(
    call: Call,
    items: Annotated[Sequence[Item], "The drawers to file."],
    diary: Annotated[Entry | None, "A diary entry to write afterwards."] = None,
    dedup_threshold: Threshold = 0.9,
    added_by: Annotated[str, "Your name. Default: the diary's agent_name."] = "",
) -> Answer:
    """File the drawers that are not duplicates, then write a diary entry. A failure stops no other."""
    author = added_by or (diary.agent_name if diary else "") or "checkpoint"
    answer: Answer = {"added": [], "duplicates": [], "errors": []}
    for item in items:
        try:
            if matches := mempalace_check_duplicate(call, item.content, dedup_threshold)["matches"]:
                answer["duplicates"].append({"room": item.room, "matches": matches})
            else:
                answer["added"].append(
                    mempalace_add_drawer(call, item.wing, item.room, item.content, "", author)
                )
        except PalaceError as error:
            # The content is not repeated, because it may have been refused for holding a credential.
            answer["errors"].append({"item": {"wing": item.wing, "room": item.room}, "error": str(error)})
    if diary:
        name = diary.agent_name or author
        try:
            answer["diary"] = mempalace_diary_write(
                call, name, diary.entry, diary.topic, diary.wing, diary.content
            )
        except PalaceError as error:
            answer["errors"].append({"diary": {"agent_name": name}, "error": str(error)})
    return answer


def diary_of(agent: str) -> WingRoom:
    if not agent.strip():
        raise PalaceError("The agent's name is empty. Give a name such as claude-code.")
    return WingRoom(_wing_of(agent), DIARY_ROOM)


def _wing_of(agent: str) -> str:
    return f"wing_{'_'.join(agent.lower().split())}"
