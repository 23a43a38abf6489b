"""Tools that store notes, find them, and settle or retire them."""

from typing import Annotated, Literal

from msgspec import Meta

import palace.operations.notes.recall
from palace.mcp.arguments import Alias
from palace.mcp.call import Call
from palace.mcp.current_session import current_session
from palace.mcp.registry import tool
from palace.operations.notes.scopes import ScopeLevel
from palace.operations.notes.store import NoteKind, link_learning, retire, review, store_note
from palace.operations.sessions import file_context
from palace_outputs.document import Document

NOT_BLANK = Meta(min_length=1)
Query = Annotated[str | None, "Words, or a record's id. Omit to list the newest."]
Scope = Annotated[ScopeLevel | None, "palace is the whole project."]
ScopePath = Annotated[str | None, "The file or room.", Alias("path"), Alias("file")]
Limit = Annotated[int, "Maximum results.", Meta(ge=1)]
Reason = Annotated[str | None, "The reason."]
NoteId = Annotated[str, "The note's id.", Alias("learningId"), Alias("recordId"), NOT_BLANK]
FilePath = Annotated[str, "The file's path.", Alias("path"), Alias("file"), NOT_BLANK]


@tool("store", listed=True, advice="keep what the next agent would otherwise have to find out again.")
def store(
    call: Call,
    content: Annotated[str, "One fact, in a sentence or two. No secrets.", NOT_BLANK],
    kind: Annotated[NoteKind | None, "Default: inferred from the text.", Alias("as")] = None,
    scope: Scope = None,
    scope_path: ScopePath = None,
    symbol: Annotated[str | None, "The function or class it is about."] = None,
    confidence: Annotated[float | None, "How sure you are, 0 to 1."] = None,
    rationale: Reason = None,
    tags: Annotated[list[str] | None, "Other words a reader would search by."] = None,
    supersedes: Annotated[str | None, "Id of a note that this replaces."] = None,
    share: Annotated[bool, "Write it to .palace/notes/ for the team."] = False,
) -> Document:
    """Store a learning, decision or idea. A note about code is flagged when that code changes."""
    return store_note(
        call.project,
        content,
        kind=kind,
        scope=scope,
        scope_path=scope_path,
        symbol=symbol,
        confidence=confidence,
        rationale=rationale,
        tags=tags or (),
        supersedes=supersedes,
        share=share,
    )


@tool("recall", listed=True, read_only=True)
def recall(
    call: Call,
    query: Annotated[str | None, "A few wordings split by |, or an id. Omit for the newest."] = None,
    kind: Annotated[Literal["learning", "decision", "idea", "postmortem"] | None, "Only this kind."] = None,
    scope: Scope = None,
    scope_path: ScopePath = None,
    limit: Limit = 10,
    since: Annotated[str | None, "Date, or age: 7d."] = None,
    until: Annotated[str | None, "Likewise."] = None,
) -> Document:
    """Search stored learnings, decisions, ideas and postmortems."""
    return palace.operations.notes.recall.recall(
        call.project,
        query,
        kind=kind,
        scope=scope,
        scope_path=scope_path,
        limit=limit,
        since=since,
        until=until,
    )


@tool(
    "recall",
    listed=True,
    advice="confirm or retire a note marked changed or gone once you have read its code.",
)
def recall_review(
    call: Call,
    id_: NoteId,
    verdict: Annotated[Literal["confirm", "retire", "forget"], "forget erases it for good."],
    reason: Reason = None,
) -> Document:
    """Confirm a note whose code has changed, or retire a wrong one."""
    return review(call.project, id_, verdict, reason)


@tool("recall", read_only=True)
def recall_decisions(
    call: Call,
    query: Query = None,
    status: Annotated[
        Literal["active", "superseded", "reversed"] | None, "Only this status. Default: active."
    ] = None,
    scope: Scope = None,
    scope_path: ScopePath = None,
    limit: Limit = 10,
) -> Document:
    """Search stored decisions."""
    return palace.operations.notes.recall.recall(
        call.project, query, kind="decision", scope=scope, scope_path=scope_path, status=status, limit=limit
    )


@tool("recall", read_only=True)
def recall_ideas(
    call: Call,
    query: Query = None,
    status: Annotated[
        Literal["active", "exploring", "implemented", "dropped"] | None,
        "Only this status. Default: all but dropped.",
    ] = None,
    scope: Scope = None,
    scope_path: ScopePath = None,
    limit: Limit = 10,
) -> Document:
    """Search stored ideas."""
    return palace.operations.notes.recall.recall(
        call.project, query, kind="idea", scope=scope, scope_path=scope_path, status=status, limit=limit
    )


@tool("recall", read_only=True)
def recall_learnings_by_status(
    call: Call,
    status: Annotated[Literal["active", "obsolete", "archived"], "The status to list."] = "active",
    limit: Limit = 20,
) -> Document:
    """List the learnings that have a given status, which may be a retired one."""
    return palace.operations.notes.recall.recall(call.project, kind="learning", status=status, limit=limit)


@tool("recall")
def recall_obsolete(call: Call, id_: NoteId, reason: Reason = None) -> Document:
    """Retire a note that is no longer true."""
    return retire(call.project, id_, "obsolete", reason)


@tool("recall")
def recall_archive(call: Call, id_: NoteId, reason: Reason = None) -> Document:
    """Retire a note that is true but no longer useful."""
    return retire(call.project, id_, "archived", reason)


@tool("recall")
def recall_learning_link(
    call: Call,
    learning_id: Annotated[str, "The learning's id.", Alias("id"), NOT_BLANK],
    file: Annotated[str | None, "The file that the learning is about.", Alias("path")] = None,
    line: Annotated[int | None, "A line of the symbol that it is about.", Meta(ge=1)] = None,
    decision_id: Annotated[str | None, "The id of a decision that the learning supports."] = None,
) -> Document:
    """Tie a learning to a file or symbol, or to a decision that it supports."""
    return link_learning(call.project, learning_id, file, line, decision_id)


@tool("context", listed=True, read_only=True, max_tokens=2000, advice="call it before you edit a file.")
def context_auto_inject(
    call: Call,
    file_path: FilePath,
    include_learnings: Annotated[bool, "Include learnings."] = True,
    include_decisions: Annotated[bool, "Include decisions."] = True,
    include_failures: Annotated[bool, "Include postmortems."] = True,
) -> Document:
    """Get a file's edit rules, notes, past failures and other agents' edits."""
    return file_context.file_context(
        call.project,
        file_path,
        current_session(call),
        learnings=include_learnings,
        decisions=include_decisions,
        failures=include_failures,
    )


@tool("context", listed=True, read_only=True)
def scope_explain(call: Call, file_path: FilePath) -> Document:
    """Show where a file's notes come from."""
    return file_context.explain_scope(call.project, file_path)
