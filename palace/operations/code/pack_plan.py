"""What a pack would hold if there were no budget: for a goal, or for the changes in a git range."""

from dataclasses import dataclass, field
from itertools import accumulate

from palace.index.roles import Role
from palace.index.rooms.profiles import RoomProfiles
from palace.index.snapshot import FileEntry
from palace.operations.arguments import room_named
from palace.operations.change_set import ChangeSet
from palace.retrieval.pack.confidence import match_of
from palace.retrieval.pack.connections import CERTAIN, Connection, connections_of
from palace.retrieval.pack.diff import MAX_DIFF_FILES, diff_pieces
from palace.retrieval.pack.forecast import Forecast
from palace.retrieval.pack.pieces import Piece, pieces_to_show
from palace.retrieval.pack.shortlist import chunks_in
from palace.retrieval.search.candidates import Candidates
from palace.workspace.git.command import head_commit
from palace.workspace.git.revisions import FileChange
from palace.workspace.workspace import Workspace
from palace_outputs.documents.pack import Match, Scope
from palace_outputs.tokens import estimate_tokens

LIST_SHARE = 0.1
"""The most of the budget that the list of files in scope, or of guardrails, may take."""
FALLBACK_FILES = 5
MAX_USED_LEADS = 10


@dataclass
class Plan:
    scope: Scope
    match: Match
    pieces: list[Piece] = field(default_factory=list)
    connections: list[Connection] = field(default_factory=list)
    """Leads that the ranking would not give."""
    why: dict[FileEntry, str] = field(default_factory=dict)
    """For the files that are in the pack for another reason than their rank."""
    editable: set[str] | None = None
    left_out: int = 0


def plan_for_goal(expected: Forecast, max_tokens: int, room: str | None) -> Plan:
    candidates = expected.ranking.candidates
    scope = Scope(
        mode="full", source="full-scan", file_count=candidates.index.summary.file_count, diff_range=None
    )
    if not expected.chunks:
        return Plan(scope, "weak", connections=_entry_points(candidates, room))
    if (match := match_of(expected.ranking)) == "weak":
        return Plan(scope, match)
    connections = list(connections_of(expected))
    pieces = pieces_to_show(expected, connections, max_tokens)
    ranked = {hit.file for hit in expected.ranking.hits}
    why = {each.found.file: each.why for each in reversed(connections) if each.found.file not in ranked}
    return Plan(scope, match, pieces, connections, why)


def plan_for_diff(
    candidates: Candidates, changes: ChangeSet, for_goal: Plan, max_tokens: int, *, is_lean: bool
) -> Plan:
    """With `is_lean`, what the changed code uses becomes leads, and unchanged code is left out."""
    by_path = candidates.index.catalog.by_path
    editable = [c.path for c in changes.changes if c.status != "deleted" and changes.editable(c.path)]
    shown = [
        c
        for c in changes.changes
        if c.status != "deleted"
        and c.path in by_path
        and not changes.hidden(c.path)
        and candidates.keeps(by_path[c.path])
    ]
    shown = sorted(
        (c for c in shown if by_path[c.path].role != Role.GENERATED), key=lambda c: by_path[c.path].role
    )
    before = {
        by_path[c.path]: changes.text_at(changes.range.base, c.old_path or c.path)
        for c in shown[:MAX_DIFF_FILES]
    }
    changed, used, rest = diff_pieces(candidates, before)
    listed = as_many_as_fit(editable, max_tokens)
    scope = Scope(
        mode="diff", source="git-diff", file_count=len(editable), diff_range=changes.range.text, files=listed
    )
    absent = [
        c
        for c in changes.changes
        if c.status != "deleted" and c.path in changes.unlike_head and c.path not in by_path
    ]
    left_out = len(shown) - len(before) + len(editable) - len(listed) + len(absent)
    plan = Plan(scope, "strong" if changed else for_goal.match, editable=set(editable), left_out=left_out)
    reasons = {change.path: _why_changed(changes, change) for change in shown}
    plan.why = for_goal.why | {piece.found.file: "used by the changed code" for piece in used}
    plan.why |= {piece.found.file: reasons[piece.found.file.path] for piece in (*changed, *rest)}
    _warn_unless_checked_out(candidates.index.workspace, changes)
    plan.pieces = changed + [piece for piece in for_goal.pieces if piece.found.file in before]
    plan.pieces += [] if is_lean and changed else used + rest + for_goal.pieces
    plan.connections = [
        Connection(p.found, CERTAIN, "used by the changed code") for p in used[:MAX_USED_LEADS]
    ]
    return plan


def _why_changed(changes: ChangeSet, change: FileChange) -> str:
    why = f"renamed from {change.old_path} in the diff" if change.old_path else f"{change.status} in the diff"
    if change.path in changes.unlike_head:
        return f"{why}, but shown from the working tree, which differs from {changes.range.head_name}"
    return why


def _warn_unless_checked_out(workspace: Workspace, changes: ChangeSet) -> None:
    if not changes.unlike_head:
        return
    head = changes.range.head_name
    remedy = f"Run `git checkout {head}` and ask again."
    if head_commit(workspace) == changes.range.head:
        remedy = f"Commit or stash your edits, or include them with `--diff {changes.range.base[:12]}`."
    workspace.warn(
        f"The pack shows the working tree, which differs from {head} in {len(changes.unlike_head)} "
        f"of the changed files, such as {min(changes.unlike_head)}. {remedy}"
    )


def _entry_points(candidates: Candidates, room: str | None) -> list[Connection]:
    """Somewhere to start when the goal's words are not in the code."""
    index, profiles = candidates.index, RoomProfiles(candidates.index)
    default = room_named(index, room) if room else index.workspace.config.default_room
    rooms = sorted(profiles.names(), key=lambda name: (name != default, -profiles.source_count(name)))
    paths = [
        path for name in rooms[: 1 if room else FALLBACK_FILES] for path in profiles.introduction(name)[1][:2]
    ]
    files = [index.catalog.by_path[path] for path in paths if path in index.catalog.by_path][:FALLBACK_FILES]
    return [
        Connection(found, CERTAIN, "entry point; nothing matched the goal")
        for file in filter(candidates.keeps, files)
        for found in sorted(chunks_in(candidates, file), key=lambda found: found.symbol is None)[:1]
    ]


def as_many_as_fit(items: list[str], max_tokens: int) -> list[str]:
    totals = accumulate(estimate_tokens(item) + 1 for item in items)
    return items[: sum(total <= max_tokens * LIST_SHARE for total in totals)]
