"""Finding MemPalace's drawers by their words and their meaning."""

from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Annotated, Literal

from msgspec import Meta

from palace.mcp.call import Call
from palace.mcp.compat.answers import Answer, Limit, closeness, how_searched
from palace.mcp.compat.mempalace.shown import Before, InRoom, InWing, Since, filed_between, from_source, named
from palace.mcp.registry import tool
from palace.memory.memory import merged
from palace.memory.meta import DrawerMeta
from palace.memory.records import Record, Selection
from palace.memory.search import hybrid
from palace.memory.sessions import handoffs, task_text
from palace.memory.storage.store import Store
from palace.memory.wings import Wings, text_of
from palace_scanners.terms import terms_of

COMPARED = 5

Threshold = Annotated[float, "The similarity that counts as a duplicate.", Meta(ge=0, le=1)]


@tool("mempalace", read_only=True, foreign=True)
def mempalace_search(
    call: Call,
    query: Annotated[str, "What to find. [TASK:ongoing] gives every unfinished task."],
    limit: Limit = 5,
    wing: InWing = None,
    room: InRoom = None,
    source_file: Annotated[str | None, "Only drawers with exactly this source_path."] = None,
    since: Since = None,
    before: Before = None,
    max_distance: Annotated[float, "Drop results that are further. 0 drops none.", Meta(ge=0)] = 1.5,
    candidate_strategy: Annotated[
        Literal["vector", "union"], "By meaning alone, or by keywords too."
    ] = "union",
    cli_compatible: Annotated[bool, "No effect."] = False,
    include_media: Annotated[bool, "No effect."] = False,
    query_task: Annotated[Literal["search", "code"] | None, "No effect."] = None,
    context: Annotated[str, "No effect."] = "",
) -> Answer:
    """Search drawers. Transcript wings are searched only when named."""
    wings = Wings(call.project.memory)
    stores, selection = wings.searchable(wing, room)
    selection = filed_between(
        stores, from_source(selection, source_file) if source_file else selection, since, before
    )
    if stage := task_text.stage_in(query):
        matches = [(task, 1.0) for task in _tasks(stores, selection, stage, limit)]
        how: Answer = {"search_mode": "filter"}
        limit = len(matches)
    else:
        found = hybrid.find(
            stores, query, selection, limit, "meaning" if candidate_strategy == "vector" else "hybrid"
        )
        matches, how = [(hit.record, hit.closeness) for hit in found.hits], how_searched(found)
    results = [_result(wings, drawer, similarity) for drawer, similarity in matches]
    return {
        "query": query,
        "filters": {"wing": wing, "room": room, "source_file": source_file, "since": since, "before": before},
        "total_before_filter": len(results),
        "results": [each for each in results if not max_distance or each["distance"] <= max_distance][:limit],
    } | how


@tool("mempalace", read_only=True, foreign=True)
def mempalace_check_duplicate(
    call: Call, content: Annotated[str, "The text that you mean to file."], threshold: Threshold = 0.9
) -> Answer:
    """Check whether something very like this text is filed already."""
    wings = Wings(call.project.memory)
    stores, selection = wings.searchable(None, None)
    found, words = hybrid.find(stores, content, selection, COMPARED), set(terms_of(content))
    matches = []
    for hit in found.hits[:COMPARED]:
        theirs = set(terms_of(text := text_of(hit.record)))
        similarity = round(max(hit.similarity, len(words & theirs) / max(1, len(words | theirs))), 3)
        if similarity >= threshold:
            matches.append(
                {"id": hit.record.id} | named(wings, hit.record) | {"content": text, "similarity": similarity}
            )
    return {"is_duplicate": bool(matches), "matches": matches} | how_searched(found)


def _tasks(stores: list[Store], selection: Selection, stage: str, limit: int) -> list[Record]:
    """The tasks at a stage. Only finished ones are limited, so that no open task is overlooked."""
    is_done = stage == task_text.DONE
    statuses = [handoffs.COMPLETED] if is_done else [handoffs.OPEN, handoffs.ACCEPTED]
    selection = replace(selection, kinds=[handoffs.HANDOFF], statuses=statuses)
    tasks = merged(stores, selection, "updated", limit if is_done else -1)
    return [task for task in tasks if stage in (task_text.ONGOING, task_text.stage_of(task))]


def _result(wings: Wings, drawer: Record, similarity: float) -> Answer:
    source = DrawerMeta.of(drawer).source_file
    return {
        **named(wings, drawer),
        "text": text_of(drawer),
        # A Windows path is split at both kinds of slash.
        "source_file": PureWindowsPath(source).name,
        "source_path": source,
        "created_at": drawer.created_at,
        **closeness(similarity),
    }
