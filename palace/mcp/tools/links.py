"""Tools that tie records to each other, and decisions to how they turned out."""

from typing import Annotated

from palace.mcp.arguments import Alias
from palace.mcp.call import Call
from palace.mcp.registry import tool
from palace.operations.notes import confidence, links
from palace_outputs.document import Document

Source = Annotated[str, "The id of the record that the link starts from.", Alias("sourceId")]
Target = Annotated[str, "The id of the record that the link points to.", Alias("targetId")]


@tool("recall")
def recall_outcome(
    call: Call,
    id_: Annotated[str, "The decision's id.", Alias("decisionId")],
    status: Annotated[confidence.Outcome, "How it turned out.", Alias("outcome")],
    notes: Annotated[str, "What happened.", Alias("note")] = "",
) -> Document:
    """Record how a decision turned out. This adjusts the confidence of the learnings linked to it."""
    return confidence.record_outcome(call.project, id_, status, notes)


@tool("recall")
def recall_link(
    call: Call,
    source: Source,
    target: Target,
    relation: Annotated[links.Relation, "How the source relates to the target."] = "related",
    reason: Annotated[str, "The reason."] = "",
) -> Document:
    """Link two notes or postmortems. The relation `supersedes` also retires the target."""
    return links.link_records(call.project, source, target, relation, reason)


@tool("recall", destructive=True)
def recall_unlink(
    call: Call,
    source: Source,
    target: Target,
    relation: Annotated[links.Relation | None, "Only this relation."] = None,
) -> Document:
    """Remove a link between two records. Removing a `supersedes` link makes its target active again."""
    return links.unlink_records(call.project, source, target, relation)


@tool("recall", read_only=True)
def recall_links(
    call: Call, id_: Annotated[str, "The id of a note or postmortem.", Alias("recordId")]
) -> Document:
    """List the links to and from a record, and the code that the record is about."""
    return links.links_of(call.project, id_)
