"""Tools for memory that crosses projects. Only the user links a workspace, on the command line."""

from typing import Annotated

from msgspec import Meta

from palace.mcp.arguments import Alias
from palace.mcp.call import Call
from palace.mcp.registry import tool
from palace.operations.notes import personal as corridor
from palace_outputs.document import Document

Learning = Annotated[str, "The learning.", Alias("id")]


@tool("corridor", read_only=True)
def corridor_learnings(
    call: Call,
    query: Annotated[str | None, "Words to look for. Without it, the most trusted."] = None,
    limit: Annotated[int, "Most results.", Meta(ge=1, le=1000)] = 10,
) -> Document:
    """Search personal learnings and those of linked workspaces."""
    return corridor.personal_learnings(call.project, query, limit)


@tool("corridor", read_only=True)
def corridor_links(call: Call) -> Document:
    """List the workspaces that the user linked, and any that can't be read."""
    return corridor.linked_workspaces(call.project)


@tool("corridor", read_only=True)
def corridor_stats(call: Call) -> Document:
    """Count personal learnings and those of each linked workspace."""
    return corridor.personal_stats(call.project)


@tool("corridor")
def corridor_promote(
    call: Call,
    learning_id: Learning,
    content: Annotated[str | None, "A general wording, without this project's paths or symbols."] = None,
) -> Document:
    """Copy a learning to personal memory, where every project sees it."""
    return corridor.promote(call.project, learning_id, content)


@tool("corridor")
def corridor_reinforce(call: Call, learning_id: Learning) -> Document:
    """Add 0.1 to the confidence of a personal learning that proved useful."""
    return corridor.reinforce_personal(call.project, learning_id)
