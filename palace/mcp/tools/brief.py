"""Tools that say where things stand."""

from typing import Annotated

from palace.mcp.arguments import Alias
from palace.mcp.call import Call
from palace.mcp.current_session import current_session
from palace.mcp.registry import tool
from palace.operations.sessions import briefs
from palace.operations.sessions import styled_briefs as briefings
from palace_outputs.document import Document


@tool("brief", listed=True, read_only=True)
def brief(
    call: Call, path: Annotated[str | None, "Only this file.", Alias("file"), Alias("filePath")] = None
) -> Document:
    """See active agents, open handoffs, hot spots and notes."""
    return briefs.brief(call.project, path, current_session(call))


@tool("brief", read_only=True)
def brief_file(call: Call, path: Annotated[str, "The file.", Alias("file"), Alias("filePath")]) -> Document:
    """Get a file's history of edits and failures, with its conflicts and notes."""
    return briefs.brief_file(call.project, path, current_session(call))


@tool("brief", read_only=True)
def briefing_smart(
    call: Call,
    context: Annotated[briefings.Context | None, "Default: file with contextPath, else workspace."] = None,
    context_path: Annotated[str, "The file, the room, or the task in words."] = "",
    style: Annotated[briefings.Style, "actionable lists what to do first."] = "summary",
) -> Document:
    """Get a briefing on a file, a room, a task or the workspace, composed from the records."""
    return briefings.briefing(call.project, context, context_path, style, current_session(call))
