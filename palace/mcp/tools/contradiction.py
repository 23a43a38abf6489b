"""Tools that find notes which may not both hold."""

from typing import Annotated

from msgspec import Meta

from palace.mcp.arguments import Alias
from palace.mcp.call import Call
from palace.mcp.registry import tool
from palace.operations.notes import contradictions
from palace_outputs.document import Document

Scope = Annotated[contradictions.Level | None, "Only pairs with a note at this level."]


@tool("contradiction", read_only=True)
def recall_contradictions(
    call: Call,
    scope: Scope = None,
    resolved: Annotated[bool, "List the pairs in which one note is retired instead."] = False,
    limit: Annotated[int, "Maximum pairs to list.", Meta(ge=1, le=1000)] = 20,
) -> Document:
    """List pairs of notes that give opposite advice or different values on one subject. Read each pair to
    decide whether it really conflicts.
    """
    return contradictions.list_contradictions(call.project, scope, resolved=resolved, limit=limit)


@tool("contradiction", read_only=True)
def recall_contradiction_check(
    call: Call, id_: Annotated[str, "The note's id.", Alias("recordId")]
) -> Document:
    """Find the notes that may contradict a given note."""
    return contradictions.check_contradictions(call.project, id_)


@tool("contradiction", read_only=True)
def recall_contradiction_summary(call: Call, scope: Scope = None) -> Document:
    """Count the pairs of notes that may contradict each other, both open and resolved."""
    return contradictions.summarise_contradictions(call.project, scope)
