"""Tools that record failures."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from palace.mcp.arguments import Alias
from palace.mcp.call import Call
from palace.mcp.registry import tool
from palace.memory.meta import Severity
from palace.memory.notes.postmortems import Status
from palace.operations.notes import postmortems
from palace_outputs.document import Document

Id = Annotated[str, "The postmortem's id.", Alias("postmortemId")]


@tool("postmortem", listed=True, advice="after a failure, so that it isn't repeated.")
def store_postmortem(
    call: Call,
    title: Annotated[str, "A one-line title."],
    what_happened: Annotated[str, "What went wrong."],
    root_cause: Annotated[str, "Why it happened."] = "",
    lessons_learned: Annotated[Sequence[str], "One lesson per item."] = (),
    prevention_steps: Annotated[Sequence[str], "One step per item."] = (),
    severity: Annotated[Severity, "How bad it was."] = "medium",
    affected_files: Annotated[Sequence[str], "File paths."] = (),
    related_decision: Annotated[str | None, "Id of the decision behind it."] = None,
) -> Document:
    """Record a failure, for whoever next edits its files."""
    return postmortems.store_postmortem(
        call.project,
        title,
        what_happened,
        root_cause=root_cause,
        lessons=lessons_learned,
        prevention=prevention_steps,
        severity=severity,
        files=affected_files,
        decision=related_decision,
    )


@tool("postmortem", read_only=True)
def get_postmortems(
    call: Call,
    status: Annotated[Status | None, "Only this status."] = None,
    severity: Annotated[Severity | None, "Only this severity."] = None,
    limit: Annotated[int, "Maximum results.", Meta(ge=1, le=1000)] = 20,
) -> Document:
    """List postmortems (records of failures), the newest first."""
    return postmortems.list_postmortems(call.project, status, severity, limit)


@tool("postmortem", read_only=True)
def get_postmortem(call: Call, id_: Id) -> Document:
    """Get the full text of one postmortem."""
    return postmortems.get_postmortem(call.project, id_)


@tool("postmortem")
def resolve_postmortem(call: Call, id_: Id, resolution: Annotated[str, "How it was fixed."] = "") -> Document:
    """Mark a postmortem as resolved. It is still shown to whoever works on its files."""
    return postmortems.resolve_postmortem(call.project, id_, resolution)


@tool("postmortem", read_only=True)
def postmortem_stats(call: Call) -> Document:
    """Count postmortems by status, severity and file."""
    return postmortems.postmortem_stats(call.project)


@tool("postmortem")
def postmortem_to_learnings(call: Call, id_: Id) -> Document:
    """Store each lesson of a postmortem as a learning about the affected files. Calling it again adds
    nothing.
    """
    return postmortems.lessons_to_learnings(call.project, id_)
