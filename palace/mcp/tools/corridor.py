"""Tools for memory that crosses projects. Only the user links a workspace, on the command line."""

from typing import Annotated

from msgspec import Meta

from palace.mcp.arguments import Alias
from palace.mcp.call import Call
from palace.mcp.registry import tool
from palace.operations.notes import personal
from palace_outputs.document import Document

Learning = Annotated[str, "The learning's id.", Alias("id")]


@tool("corridor", read_only=True)
def corridor_learnings(
    call: Call,
    query: Annotated[str | None, "Words to look for. Omit to list those with the highest confidence."] = None,
    limit: Annotated[int, "Maximum results.", Meta(ge=1, le=1000)] = 10,
) -> Document:
    """Search the user's personal learnings and those of the other projects that they have linked."""
    return personal.personal_learnings(call.project, query, limit)


@tool("corridor", read_only=True)
def corridor_links(call: Call) -> Document:
    """List the other projects whose learnings the user has linked, and say which can't be read."""
    return personal.linked_workspaces(call.project)


@tool("corridor", read_only=True)
def corridor_stats(call: Call) -> Document:
    """Count the learnings in personal memory and in each linked project."""
    return personal.personal_stats(call.project)


@tool("corridor")
def corridor_promote(
    call: Call,
    learning_id: Learning,
    content: Annotated[
        str | None, "The learning reworded for general use, without this project's paths or symbols."
    ] = None,
) -> Document:
    """Copy a learning to the user's personal memory, which all of their projects share."""
    return personal.promote(call.project, learning_id, content)


@tool("corridor")
def corridor_reinforce(call: Call, learning_id: Learning) -> Document:
    """Add 0.1 to the confidence of a personal learning that proved useful."""
    return personal.reinforce_personal(call.project, learning_id)
