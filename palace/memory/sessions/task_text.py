"""A handoff as MemPalace's agents write it: text that starts with `[TASK:ongoing]`, checkpoint or done."""

import re
from typing import Any

from palace.errors import PalaceError
from palace.memory.records import Record
from palace.memory.sessions.handoffs import ACCEPTED, COMPLETED, HANDOFF, OPEN

ONGOING, CHECKPOINT, DONE = "ongoing", "checkpoint", "done"
_TAG = re.compile(rf"\s*\[TASK: ?({ONGOING}|{CHECKPOINT}|{DONE})\](\s*)", re.IGNORECASE | re.ASCII)
_WRITER = re.compile(r"^writer_agent:[ \t]*(\S.{0,127})$", re.MULTILINE)
# New text replaces all that the writer was shown.
_SHOWN_KEYS = ("to", "context", "pending", "checkpoint", "summary")


def stage_in(text: str) -> str | None:
    return tag[1].lower() if (tag := _TAG.match(text)) else None


def stage_of(handoff: Record) -> str:
    if handoff.status == COMPLETED:
        return DONE
    was_resumed = handoff.status == ACCEPTED or handoff.meta.get("checkpoint")
    return CHECKPOINT if was_resumed or stage_in(str(handoff.meta.get("tag"))) == CHECKPOINT else ONGOING


def handoff_fields(text: str, earlier: Record | None) -> dict[str, Any] | None:
    """The fields of the handoff that the text describes, if it is one."""
    if not (tag := _TAG.match(text)):
        return None
    if not text[tag.end() :].strip():
        raise PalaceError("The task is empty. After the tag, say what is to be done.")
    meta = {key: value for key, value in (earlier.meta if earlier else {}).items() if key not in _SHOWN_KEYS}
    if writer := _WRITER.search(text):
        meta["fromAgent"] = writer[1].strip()
    unfinished = ACCEPTED if earlier and earlier.status == ACCEPTED else OPEN
    status = COMPLETED if tag[1].lower() == DONE else unfinished
    if status == OPEN:
        meta.pop("acceptedBy", None)
    return {"kind": HANDOFF, "body": text[tag.end() :], "status": status, "meta": meta | {"tag": tag[0]}}


def text_of(handoff: Record) -> str:
    """Exactly what was written, unless Palace's own tools have moved the task on since."""
    meta, stage = handoff.meta, stage_of(handoff)
    pending = meta.get("pending")
    fields = {
        "to": meta.get("to"),
        "context": meta.get("context"),
        "next": "; ".join(map(str, pending)) if isinstance(pending, list) else "",
        "progress": meta.get("checkpoint"),
        "outcome": meta.get("summary"),
    }
    lines = "".join(f"\n{key}: {value}" for key, value in fields.items() if value)
    if written := stage_in(str(meta.get("tag"))):
        return f"{meta['tag'] if written == stage else f'[TASK:{stage}] '}{handoff.body}{lines}"
    writer = meta.get("fromAgent") or handoff.author or "palace"
    keys = f'writer_agent: {writer}\nhandoff_key: {handoff.id}\nvisible_to: ["*"]'
    return f"[TASK:{stage}] {handoff.id} | {handoff.body}\n\n{keys}{lines}"
