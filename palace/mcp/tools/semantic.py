"""Tools that search memory by meaning, and look after its vectors."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from palace.mcp.arguments import Alias
from palace.mcp.call import Call
from palace.mcp.registry import tool
from palace.operations.admin.embeddings import embeddings
from palace.operations.notes import recall
from palace_outputs.document import Document

Query = Annotated[str, "What you want to know."]
Kinds = Annotated[Sequence[str], "Only these kinds, such as learning or decision."]
Limit = Annotated[int, "Maximum results.", Meta(ge=1)]


@tool("semantic", read_only=True)
def search_semantic(call: Call, query: Query, kinds: Kinds = (), limit: Limit = 10) -> Document:
    """Search memory by meaning. If Palace's `semantic` extra isn't installed, it searches by keyword and
    says so.
    """
    return recall.search_notes(call.project, query, kinds, limit, "meaning")


@tool("semantic", read_only=True)
def search_hybrid(call: Call, query: Query, kinds: Kinds = (), limit: Limit = 10) -> Document:
    """Search memory by meaning and by keywords together."""
    return recall.search_notes(call.project, query, kinds, limit, "hybrid")


@tool("semantic", read_only=True)
def search_similar(
    call: Call,
    id_: Annotated[str, "The record's id.", Alias("recordId")],
    kinds: Kinds = (),
    limit: Limit = 10,
) -> Document:
    """Find the records that are most similar to a given record."""
    return recall.similar_notes(call.project, id_, kinds, limit)


@tool("embedding")
def embedding_sync(
    call: Call, force: Annotated[bool, "Recompute the vector of every record."] = False
) -> Document:
    """Compute embedding vectors for the records that lack one. Searches also do this automatically."""
    return embeddings(call.project, sync=True, force=force)


@tool("embedding", read_only=True)
def embedding_stats(call: Call) -> Document:
    """Show the embedding model, and how many records have a vector."""
    return embeddings(call.project)
