"""Tools for transcripts, which ordinary recall leaves out."""

from typing import Annotated

from msgspec import Meta, Struct

from palace.mcp.arguments import Alias
from palace.mcp.call import Call
from palace.mcp.current_session import current_session
from palace.mcp.registry import tool
from palace.operations.sessions import conversations
from palace_outputs.document import Document


class Message(Struct):
    role: str
    content: str


@tool("conversation")
def conversation_store(
    call: Call,
    messages: Annotated[list[Message], "The transcript, in order."],
    summary: Annotated[str, "What the conversation was about."] = "",
    session_id: Annotated[str | None, "Default: yours."] = None,
) -> Document:
    """Store the transcript of a conversation. It is not shown by recall, context packs or briefs."""
    turns = [(message.role, message.content) for message in messages]
    return conversations.store_conversation(call.project, turns, summary, session_id or current_session(call))


@tool("conversation", read_only=True)
def conversation_search(
    call: Call,
    query: Annotated[str, "Words to find. Omit to list the newest."] = "",
    limit: Annotated[int, "Maximum results.", Meta(ge=1)] = 10,
) -> Document:
    """Search stored transcripts, and return the passages that match."""
    return conversations.search_conversations(call.project, query, limit)


@tool("conversation", read_only=True)
def conversation_extract(
    call: Call, conversation_id: Annotated[str, "The transcript's id.", Alias("id")]
) -> Document:
    """Suggest decisions, learnings and ideas found in a stored transcript. Nothing is stored."""
    return conversations.extract_from_conversation(call.project, conversation_id)
