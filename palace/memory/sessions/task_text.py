"""A handoff as MemPalace's agents write it: text that starts with `[TASK:ongoing]`, checkpoint or done."""

import re
from typing import Any

from palace.errors import PalaceError
from palace.memory.meta import HandoffMeta
from palace.memory.records import Record
from palace.memory.sessions.handoffs import ACCEPTED, COMPLETED, HANDOFF, OPEN

ONGOING, CHECKPOINT, DONE = "ongoing", "checkpoint", "done"
_TAG = re.compile(rf"\s*\[TASK: ?({ONGOING}|{CHECKPOINT}|{DONE})\](\s*)", re.IGNORECASE | re.ASCII)
_WRITER = re.compile(r"^writer_agent:[ \t]*(\S.{0,127})$", re.MULTILINE)
# `text_of` writes these fields into the text, so new text replaces them.
_SHOWN_FIELDS = ("to", "context", "pending", "checkpoint", "summary")


def stage_in(text: str) -> str | None:
    return tag[1].lower() if (tag := _TAG.match(text)) else None


def stage_of(handoff: Record) -> str:
    if handoff.status == COMPLETED:
        return DONE
    meta = HandoffMeta.of(handoff)
    was_resumed = handoff.status == ACCEPTED or meta.checkpoint
    return CHECKPOINT if was_resumed or stage_in(meta.tag) == CHECKPOINT else ONGOING


def handoff_fields(text: str, earlier: Record | None) -> dict[str, Any] | None:
    """The fields of the handoff that the text describes, if it is one."""
    if not (tag := _TAG.match(text)):
        return None
    if not text[tag.end() :].strip():
        raise PalaceError("The task is empty. After the tag, say what is to be done.")
    unfinished = ACCEPTED if earlier and earlier.status == ACCEPTED else OPEN
    status = COMPLETED if tag[1].lower() == DONE else unfinished
    removed = [*_SHOWN_FIELDS, "accepted_by"] if status == OPEN else _SHOWN_FIELDS
    meta = HandoffMeta.revised(earlier, *removed) if earlier else {}
    if writer := _WRITER.search(text):
        meta |= HandoffMeta.entries(from_agent=writer[1].strip())
    meta |= HandoffMeta.entries(tag=tag[0])
    return {"kind": HANDOFF, "body": text[tag.end() :], "status": status, "meta": meta}


def text_of(handoff: Record) -> str:
    """A handoff as MemPalace text.

    This is what was written, unless Palace's own tools have changed it since.
    """
    meta, stage = HandoffMeta.of(handoff), stage_of(handoff)
    fields = {
        "to": meta.to,
        "context": meta.context,
        "next": "; ".join(meta.pending),
        "progress": meta.checkpoint,
        "outcome": meta.summary,
    }
    lines = "".join(f"\n{key}: {value}" for key, value in fields.items() if value)
    if written := stage_in(meta.tag):
        return f"{meta.tag if written == stage else f'[TASK:{stage}] '}{handoff.body}{lines}"
    writer = meta.from_agent or handoff.author or "palace"
    keys = f'writer_agent: {writer}\nhandoff_key: {handoff.id}\nvisible_to: ["*"]'
    return f"[TASK:{stage}] {handoff.id} | {handoff.body}\n\n{keys}{lines}"
