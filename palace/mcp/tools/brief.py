"""Tools that say where things stand."""

from typing import Annotated

from palace.mcp.arguments import Alias
from palace.mcp.call import Call
from palace.mcp.current_session import current_session
from palace.mcp.registry import tool
from palace.operations.sessions import briefs, styled_briefs
from palace_outputs.document import Document


@tool("brief", listed=True, read_only=True)
def brief(
    call: Call, path: Annotated[str | None, "Only this file.", Alias("file"), Alias("filePath")] = None
) -> Document:
    """List active agents, handoffs, hot spots and notes."""
    return briefs.brief(call.project, path, current_session(call))


@tool("brief", read_only=True)
def brief_file(
    call: Call, path: Annotated[str, "The file's path.", Alias("file"), Alias("filePath")]
) -> Document:
    """Get a file's recent edits and failures, its notes, and the other agents that are editing it."""
    return briefs.brief_file(call.project, path, current_session(call))


@tool("brief", read_only=True)
def briefing_smart(
    call: Call,
    context: Annotated[
        styled_briefs.Context | None,
        "What to brief on. Default: file if contextPath is given, else workspace.",
    ] = None,
    context_path: Annotated[str, "The file, the room, or the task in words."] = "",
    style: Annotated[
        styled_briefs.Style, "The form of the briefing. `actionable` adds suggested first steps."
    ] = "summary",
) -> Document:
    """Summarise the notes and current work that concern a file, a room, a task or the whole workspace."""
    return styled_briefs.briefing(call.project, context, context_path, style, current_session(call))
