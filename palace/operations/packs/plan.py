"""What a pack would hold if there were no budget: for a goal, or for the changes in a git range."""

from dataclasses import dataclass, field
from itertools import accumulate

from palace.index.rooms.profiles import RoomProfiles
from palace.index.snapshot import FileEntry
from palace.operations.affected import affected_by, changed_file
from palace.operations.arguments import room_named
from palace.operations.change_set import ChangeSet
from palace.operations.review import MAX_FILES, Reviewer
from palace.retrieval.pack.confidence import match_of
from palace.retrieval.pack.connections import CERTAIN, Connection, connections_of
from palace.retrieval.pack.diff import called_definitions
from palace.retrieval.pack.forecast import Forecast
from palace.retrieval.pack.layers import layer_leads
from palace.retrieval.pack.pieces import Piece, pieces_to_show
from palace.retrieval.pack.review_packing import PlannedReview
from palace.retrieval.pack.shortlist import chunks_in
from palace.retrieval.pack.siblings import siblings_of
from palace.retrieval.review.hunks import in_turns
from palace.retrieval.search.candidates import Candidates
from palace.workspace.git.command import head_commit
from palace.workspace.git.revisions import FileChange
from palace.workspace.workspace import Workspace
from palace_outputs.document import Excerpt
from palace_outputs.documents.code.pack import Lead, Match, Scope
from palace_outputs.tokens import estimate_tokens

LIST_SHARE = 0.1
"""The most of the budget that the list of files in scope, or of guardrails, may take."""
FALLBACK_FILES = 5
MAX_USED_LEADS = 5
MAX_USED_PIECES = 2
USED_TOKENS = 150
"""A definition that the changed lines use is shown if it is this short, and is otherwise a lead."""
MAX_GOAL_LEADS = 3


@dataclass
class Plan:
    scope: Scope
    match: Match
    pieces: list[Piece] = field(default_factory=list)
    connections: list[Connection] = field(default_factory=list)
    """Leads that the ranking would not give."""
    layers: list[Lead] = field(default_factory=list)
    """Where the siblings of a new field, option or endpoint stand."""
    why: dict[FileEntry, str] = field(default_factory=dict)
    """For the files that are in the pack for another reason than their rank."""
    editable: set[str] | None = None
    left_out: int = 0
    review: PlannedReview | None = None


def plan_for_goal(expected: Forecast, max_tokens: int, room: str | None) -> Plan:
    candidates = expected.ranking.candidates
    scope = Scope(
        mode="full", source="full-scan", file_count=candidates.index.summary.file_count, diff_range=None
    )
    if not expected.chunks:
        return Plan(scope, "weak", connections=_entry_points(candidates, room))
    match, siblings = match_of(expected.ranking), siblings_of(expected)
    if match == "weak" and not any(sibling.is_certain for sibling in siblings):
        return Plan(scope, match)
    # The name of a new thing is missing from the code, which is no sign of a poor match.
    match = "fair" if match == "weak" else match
    connections = list(connections_of(expected))
    pieces = pieces_to_show(expected, connections, max_tokens)
    ranked = {hit.file for hit in expected.ranking.hits}
    why = {each.found.file: each.why for each in reversed(connections) if each.found.file not in ranked}
    return Plan(scope, match, pieces, connections, layer_leads(expected, siblings), why)


def plan_for_diff(
    candidates: Candidates, changes: ChangeSet, for_goal: Plan, max_tokens: int, *, is_lean: bool
) -> Plan:
    """With `is_lean`, what the changed lines use is only given as leads."""
    index, by_path = candidates.index, candidates.index.catalog.by_path
    reviewer = Reviewer(index, changes, candidates.keeps)
    hunks = reviewer.hunks()
    editable = [c.path for c in changes.changes if c.status != "deleted" and changes.editable(c.path)]
    listed = as_many_as_fit(editable, max_tokens)
    unshown = [c for c in changes.changes if c.path not in hunks and reviewer.is_in_scope(c)]
    # A file that the working tree has as it was before the range has no hunks, so it is shown as it is.
    as_before = [c for c in unshown if c.path in changes.unlike_head and c.path in by_path]
    unshown = [c for c in unshown if c.path not in changes.unlike_head or c.path not in by_path]
    absent = {c for c in unshown if c.status != "deleted" and c.path in changes.unlike_head}
    named = as_many_as_fit([_described(c) for c in unshown if c not in absent], max_tokens)
    scope = Scope(
        mode="diff",
        source="git-diff",
        file_count=len(editable),
        diff_range=changes.range.text,
        files=listed,
        without_hunks=named,
    )
    left_out = len(unshown) - len(named) + len(editable) - len(listed)
    plan = Plan(
        scope, "strong" if hunks or named else for_goal.match, editable=set(editable), left_out=left_out
    )
    turns = [(by_path[path], hunk) for path, hunk in in_turns(hunks, by_path)]
    changed = [changed_file(index.workspace, changes, change) for change in reviewer.readable[:MAX_FILES]]
    plan.review = PlannedReview(turns, reviewer.review(), affected_by(index, changed).tests)
    _warn_unless_checked_out(index.workspace, changes)

    used = called_definitions(candidates, reviewer.comparisons)
    used = [found for found in used if not changes.hidden(found.file.path)][:MAX_USED_LEADS]
    plan.why = for_goal.why | {found.file: "used by the changed code" for found in used}
    plan.why |= {by_path[c.path]: _why_changed(changes, c) for c in reviewer.readable if c.path in by_path}
    plan.connections = [Connection(found, CERTAIN, "used by the changed code") for found in used]
    wanted = [piece for piece in for_goal.pieces if not changes.hidden(piece.found.file.path)]
    plain = [Piece(found) for c in as_before[:MAX_FILES] for found in chunks_in(candidates, by_path[c.path])]
    if not hunks:
        plan.pieces = wanted + plain
        return plan
    plan.pieces = [] if is_lean else [Piece(found, USED_TOKENS) for found in used[:MAX_USED_PIECES]]
    plan.pieces += plain
    plan.connections += [
        Connection(piece.found, CERTAIN, "matches the goal")
        for piece in wanted[:MAX_GOAL_LEADS]
        if (for_goal.match == "strong" or piece.found.file.path in hunks)
        and not _overlaps(piece, hunks.get(piece.found.file.path, []))
    ]
    return plan


def _overlaps(piece: Piece, hunks: list[Excerpt]) -> bool:
    chunk = piece.found.chunk
    return any(hunk.start_line <= chunk.end_line and chunk.start_line <= hunk.end_line for hunk in hunks)


def _described(change: FileChange) -> str:
    origin = f"{change.old_path} to " if change.old_path else ""
    return f"{change.status} {origin}{change.path}"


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
