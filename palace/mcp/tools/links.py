"""Tools that tie records to each other, and decisions to how they turned out."""

from typing import Annotated

from palace.mcp.arguments import Alias
from palace.mcp.call import Call
from palace.mcp.registry import tool
from palace.operations.notes import confidence, links
from palace_outputs.document import Document

Source = Annotated[str, "The id that the link starts from.", Alias("sourceId")]
Target = Annotated[str, "The id that it points to.", Alias("targetId")]


@tool("recall")
def recall_outcome(
    call: Call,
    id_: Annotated[str, "The decision.", Alias("decisionId")],
    status: Annotated[confidence.Outcome, "How it turned out.", Alias("outcome")],
    notes: Annotated[str, "What happened.", Alias("note")] = "",
) -> Document:
    """Record how a decision turned out. Moves the confidence of the learnings linked to it."""
    return confidence.record_outcome(call.project, id_, status, notes)


@tool("recall")
def recall_link(
    call: Call,
    source: Source,
    target: Target,
    relation: Annotated[links.Relation, "What the source does to the target."] = "related",
    reason: Annotated[str, "Why."] = "",
) -> Document:
    """Link two notes or postmortems. `supersedes` retires the target."""
    return links.link_records(call.project, source, target, relation, reason)


@tool("recall", destructive=True)
def recall_unlink(
    call: Call,
    source: Source,
    target: Target,
    relation: Annotated[links.Relation | None, "Only this relation."] = None,
) -> Document:
    """Remove a link. Removing `supersedes` brings the target back."""
    return links.unlink_records(call.project, source, target, relation)


@tool("recall", read_only=True)
def recall_links(call: Call, id_: Annotated[str, "A note or postmortem.", Alias("recordId")]) -> Document:
    """List a record's links in both directions, and the code that it is about."""
    return links.links_of(call.project, id_)
