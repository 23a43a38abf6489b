"""Memory Engine's tools for storing, finding and arranging memories."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from palace.mcp.arguments import Spelled
from palace.mcp.call import Call
from palace.mcp.compat.answers import Answer, Limit, how_searched
from palace.mcp.compat.memory_engine.fields import Format, Projection, Select, formatted, shown
from palace.mcp.compat.memory_engine.search import Period, TreeQuery, Weights, When, count_tree, search_tree
from palace.mcp.compat.memory_engine.tree import OnConflict, Trees
from palace.mcp.registry import tool
from palace.memory.access import RIGHTS, local_user

Id = Annotated[str, "The memory's id."]
FullPath = Annotated[str, "Its tree, a slash and its name."]
TreeFilter = Annotated[str, "A subtree, a pattern with *, *{2,4}, a|b or !a, or labels joined by &."]
Name = Annotated[str | None, "Unique within its tree."]
Attributes = Annotated[dict[str, Any] | None, "Any JSON object."]
Temporal = Annotated[Period | None, "When it holds. Without an end, one instant."]
DryRun = Annotated[bool, "Only count."]
Source = Annotated[str, "The tree to take."]
Destination = Annotated[str, "Its new path."]


@tool("memory-engine", read_only=True, foreign=True)
def me_memory_search(
    call: Call,
    semantic: Annotated[str, "A question or an idea."] = "",
    fulltext: Annotated[str, "Exact words or identifiers."] = "",
    grep: Annotated[str, "A regular expression, in any letter case. Needs another criterion."] = "",
    tree: TreeFilter = "",
    meta: Annotated[dict[str, Any] | None, "JSON that its meta must contain."] = None,
    predicate: Annotated[
        str, 'A JSONPath test, such as $.size > 2 && $.tags[*] == "a".', Spelled("metaPredicate")
    ] = "",
    temporal: Annotated[When | None, "Instants or half-open ranges."] = None,
    limit: Limit = 10,
    order_by: Annotated[Literal["asc", "desc"], "By creation, when nothing is ranked."] = "desc",
    weights: Annotated[Weights | None, "How much each ranking counts, when both are used."] = None,
    candidates: Annotated[
        int | None, "How many of each ranking are merged.", Spelled("candidateLimit"), Meta(ge=0, le=10_000)
    ] = None,
    threshold: Annotated[
        float, "The least cosine similarity, for semantic.", Spelled("semanticThreshold"), Meta(ge=0, le=1)
    ] = 0,
    select: Select = None,
    format_: Format = "json",
) -> Answer:
    """Search memories. The criteria are ANDed."""
    query = TreeQuery(
        semantic=semantic.strip(),
        fulltext=fulltext.strip(),
        grep=grep,
        tree=tree,
        meta=meta,
        predicate=predicate,
        when=temporal,
        order=order_by,
        weights=weights or Weights(),
        candidates=candidates,
        threshold=threshold,
    )
    projection = Projection(select)
    found = search_tree(call.project, query, limit)
    results = [
        projection.of(shown(hit.record) | {"score": round(hit.score, 4)}) for hit in found.hits[:limit]
    ]
    answer = {"results": results, "total": len(found.hits), "limit": limit}
    return formatted(answer | (how_searched(found) if query.semantic else {}), format_)


@tool("memory-engine", read_only=True, foreign=True)
def me_memory_count(
    call: Call, tree: TreeFilter, max_count: Annotated[int | None, "Stop counting here.", Meta(ge=1)] = None
) -> Answer:
    """Count the memories in the trees that match."""
    count = count_tree(call.project, tree)
    return {"count": min(count, max_count or count)}


@tool("memory-engine", foreign=True)
def me_memory_create(
    call: Call,
    content: Annotated[str, "What to remember."],
    tree: Annotated[str, "Where, such as /share/decisions. ~ is your home."],
    name: Name = None,
    meta: Attributes = None,
    temporal: Temporal = None,
    on_conflict: Annotated[OnConflict, "What to do if the name is taken."] = "error",
) -> Answer:
    """Store a memory."""
    fields = {"name": name or None, "meta": meta or {}, **_times(temporal)}
    return shown(Trees(call.project).create(tree, content, on_conflict, **fields))


@tool("memory-engine", foreign=True)
def me_memory_update(
    call: Call,
    id_: Id,
    version_hash: Annotated[str, "The versionHash that you read."],
    content: Annotated[str | None, "The new text."] = None,
    tree: Annotated[str | None, "Move it here."] = None,
    name: Annotated[str | None, "The new name. An empty one removes it."] = None,
    meta: Annotated[dict[str, Any] | None, "Replaces all of its meta."] = None,
    temporal: Temporal = None,
) -> Answer:
    """Change a memory, unless someone else has since you read it."""
    changes: dict[str, Any] = {key: v for key, v in (("body", content), ("meta", meta)) if v is not None}
    changes |= ({} if name is None else {"name": name or None}) | (_times(temporal) if temporal else {})
    return shown(Trees(call.project).update(id_, version_hash, tree, **changes))


@tool("memory-engine", read_only=True, foreign=True)
def me_memory_get(call: Call, id_: Id, select: Select = None, format_: Format = "json") -> Answer:
    """Get a memory by its id."""
    return formatted(Projection(select).of(shown(Trees(call.project).get(id_))), format_)


@tool("memory-engine", read_only=True, foreign=True)
def me_memory_get_by_path(
    call: Call, path: FullPath, select: Select = None, format_: Format = "json"
) -> Answer:
    """Get a named memory."""
    return formatted(Projection(select).of(shown(Trees(call.project).at(path))), format_)


@tool("memory-engine", destructive=True, foreign=True)
def me_memory_delete(call: Call, id_: Id) -> Answer:
    """Delete a memory, for good."""
    call.project.memory.delete([Trees(call.project).get(id_)])
    return {"deleted": True}


@tool("memory-engine", destructive=True, foreign=True)
def me_memory_delete_by_path(call: Call, path: FullPath) -> Answer:
    """Delete a named memory, for good."""
    call.project.memory.delete([Trees(call.project).at(path)])
    return {"deleted": True}


@tool("memory-engine", destructive=True, foreign=True)
def me_memory_delete_tree(call: Call, tree: Annotated[str, "The tree."], dry_run: DryRun = False) -> Answer:
    """Delete every memory in a subtree, all or nothing."""
    return {"count": Trees(call.project).delete_tree(tree, dry_run=dry_run)}


@tool("memory-engine", destructive=True, foreign=True)
def me_memory_mv(call: Call, source: Source, destination: Destination, dry_run: DryRun = False) -> Answer:
    """Move a subtree, all or nothing. Ids stay."""
    return {"count": Trees(call.project).transplant(source, destination, copy=False, dry_run=dry_run)}


@tool("memory-engine", foreign=True)
def me_memory_copy(call: Call, source: Source, destination: Destination, dry_run: DryRun = False) -> Answer:
    """Copy a subtree, all or nothing."""
    return {"count": Trees(call.project).transplant(source, destination, copy=True, dry_run=dry_run)}


@tool("memory-engine", read_only=True, foreign=True)
def me_memory_tree(
    call: Call,
    tree: Annotated[str, "Where to start. Default: the root."] = "",
    levels: Annotated[int | None, "How far down to go.", Meta(ge=1)] = None,
) -> Answer:
    """List the trees that you can read, each counting the memories in and under it."""
    nodes = Trees(call.project).nodes(tree, levels)
    return {"nodes": [{"path": path, "count": count} for path, count in nodes.items()]}


@tool("memory-engine", read_only=True, foreign=True)
def me_memory_context(call: Call) -> Answer:
    """Say who you are here, in which space, and what you may read and write."""
    view, rights = call.project.view, call.project.memory.rights()
    access = [
        {"treePath": path, "access": RIGHTS.index(right) + 1, "accessName": right}
        for path, right in rights.items()
    ]
    name = view.principal.name if view.principal else local_user()
    mode = "service-account" if view.principal and view.principal.is_service else "user"
    return {"space": view.space, "principal": name, "mode": mode, "access": access}


@tool("memory-engine", read_only=True, foreign=True)
def me_space_list(call: Call) -> Answer:
    """List the spaces of this server in which you have a grant."""
    stores = {space: call.server.in_space(space).project.memory.shared for space in call.server.spaces}
    open_to_you = (space for space, store in stores.items() if not store.access or store.access.grants)
    return {"spaces": [{"slug": space, "name": space} for space in open_to_you]}


def _times(period: Period | None) -> dict[str, str | None]:
    start, end = period.bounds() if period else (None, None)
    return {"valid_from": start, "valid_to": end}
