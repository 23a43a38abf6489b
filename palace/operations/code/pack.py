"""A context pack: the code for a goal, within a token budget."""

from dataclasses import dataclass, field
from itertools import accumulate

from palace.errors import PalaceError
from palace.index.roles import Role
from palace.index.rooms.profiles import RoomProfiles
from palace.index.snapshot import FileEntry, Index
from palace.operations.arguments import positive, query_of, room_filter, room_named
from palace.operations.change_set import ChangeSet
from palace.operations.code.pack_notes import with_notes
from palace.operations.code.saved_pack import RENDERERS, PackFormat
from palace.operations.provenance import provenance
from palace.project import Project
from palace.retrieval.pack.diff import MAX_DIFF_FILES, diff_pieces
from palace.retrieval.pack.packing import Packer
from palace.retrieval.pack.selection import PACKED_FILES, Piece, pieces_of, ranked_pieces
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.pipeline import Ranking, search
from palace.workspace.git.command import head_commit
from palace.workspace.git.revisions import FileChange
from palace.workspace.secrets.masking import mask_secrets
from palace.workspace.workspace import Workspace
from palace_outputs.documents.pack import Budget, ContextPack, PackedFile, PackedGuardrails, PackedRoom, Scope
from palace_outputs.tokens import estimate_tokens
from palace_scanners.summaries import shorten

GOAL_CHARACTERS = 300
LIST_SHARE = 0.1
"""The most of the budget that the list of files in scope, or of guardrails, may take."""
FALLBACK_FILES = 6


@dataclass
class _Plan:
    """What a pack would hold if there were no budget."""

    scope: Scope
    pieces: list[Piece] = field(default_factory=list)
    why: dict[FileEntry, str] = field(default_factory=dict)
    """In the order of the pack."""
    editable: set[str] | None = None
    left_out: int = 0

    def add(self, pieces: list[Piece], why: str) -> None:
        self.pieces += pieces
        for piece in pieces:
            self.why.setdefault(piece.file, why)


def build_pack(
    project: Project,
    goal: str,
    diff: str | None = None,
    max_tokens: int = 8000,
    format: PackFormat = "json",
    room: str | None = None,
) -> ContextPack:
    if not goal.strip() and diff is None:
        raise PalaceError("The goal is empty. Say what the task is, or give a range.")
    query = query_of(goal)
    positive("The token budget", max_tokens)

    def pack(index: Index) -> ContextPack:
        ranking = search(index, query, keep=room_filter(index, room))
        candidates = ranking.candidates
        profiles = RoomProfiles(index)
        plan = _goal_plan(ranking)
        if diff is not None:
            plan = _diff_plan(candidates, ChangeSet(project.workspace, diff), plan, max_tokens)
        elif not plan.pieces:
            plan.add(_entry_pieces(candidates, profiles, room), "entry point; nothing matched the goal")

        def describe_file(file: FileEntry) -> PackedFile:
            in_scope = plan.editable is None or file.path in plan.editable
            return PackedFile(
                path=file.path,
                hash=index.details(file).hash,
                room=index.rooms.room_of(file.path),
                editable=in_scope and project.workspace.guardrails.editable(file.path),
                why=plan.why[file],
                outline=[],
                excerpts=[],
            )

        def describe_room(name: str) -> PackedRoom:
            summary, entry_points = profiles.introduction(name)
            return PackedRoom(name=name, summary=summary, entry_points=entry_points[:2])

        frame = _frame(index, query.text or f"Review the changes in {diff}", plan, max_tokens)
        packer = Packer(candidates, RENDERERS[format], describe_file, describe_room)
        draft = packer.pack(frame, plan.pieces, list(plan.why))
        if (noted := with_notes(project, frame, draft, query.text)) is frame:
            return draft
        # Only the draft's files, so that no file is packed without its notes.
        kept = [piece for piece in plan.pieces if piece.file.path in draft.files_referenced]
        noted.budget.omitted += len(plan.pieces) - len(kept)
        return packer.pack(noted, kept, list(plan.why))

    return project.index.answer(pack)


def _goal_plan(ranking: Ranking) -> _Plan:
    candidates, reasons = ranking.candidates, ranking.reasons
    hits = [hit for hit in ranking.hits if hit.file.role != Role.GENERATED]
    pieces = ranked_pieces(candidates, hits)
    packed = {piece.file for piece in pieces}
    scope = Scope(
        mode="full", source="full-scan", file_count=candidates.index.summary.file_count, diff_range=None
    )
    why = {hit.file: reasons.why(hit) for hit in hits[:PACKED_FILES] if hit.file in packed}
    return _Plan(scope, pieces, why | {p.file: "called by a top result" for p in pieces if p.file not in why})


def _diff_plan(candidates: Candidates, changes: ChangeSet, for_goal: _Plan, max_tokens: int) -> _Plan:
    by_path = candidates.index.catalog.by_path
    editable = [c.path for c in changes.changes if c.status != "deleted" and changes.editable(c.path)]
    shown = [
        c
        for c in changes.changes
        if c.status != "deleted" and c.path in by_path and not changes.hidden(c.path)
    ]
    shown = sorted(
        (c for c in shown if by_path[c.path].role != Role.GENERATED), key=lambda c: by_path[c.path].role
    )
    before = {
        by_path[c.path]: changes.text_at(changes.range.base, c.old_path or c.path)
        for c in shown[:MAX_DIFF_FILES]
    }
    changed, used, rest = diff_pieces(candidates, before)
    listed = _as_many_as_fit(editable, max_tokens)
    scope = Scope(
        mode="diff", source="git-diff", file_count=len(editable), diff_range=changes.range.text, files=listed
    )
    absent = [
        c
        for c in changes.changes
        if c.status != "deleted" and c.path in changes.unlike_head and c.path not in by_path
    ]
    left_out = len(shown) - len(before) + len(editable) - len(listed) + len(absent)
    plan = _Plan(scope, editable=set(editable), left_out=left_out)
    reasons = {change.path: _why_changed(changes, change) for change in shown}
    plan.why = {piece.file: reasons[piece.file.path] for piece in (*changed, *rest)}
    _warn_unless_checked_out(candidates.index.workspace, changes)
    plan.pieces = changed + [piece for piece in for_goal.pieces if piece.file in before]
    plan.add(used, "used by the changed code")
    plan.pieces += rest + for_goal.pieces
    plan.why |= {file: why for file, why in for_goal.why.items() if file not in plan.why}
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


def _entry_pieces(candidates: Candidates, profiles: RoomProfiles, room: str | None) -> list[Piece]:
    """Somewhere to start when the goal's words are not in the code."""
    index = candidates.index
    default = room_named(index, room) if room else index.workspace.config.default_room
    rooms = sorted(profiles.names(), key=lambda name: (name != default, -profiles.source_count(name)))
    paths = [
        path for name in rooms[: 1 if room else FALLBACK_FILES] for path in profiles.introduction(name)[1][:2]
    ]
    files = [index.catalog.by_path[path] for path in paths if path in index.catalog.by_path][:FALLBACK_FILES]
    return [
        Piece(file, chunk, symbol, 0.0) for file in files for chunk, symbol in pieces_of(candidates, file)[:3]
    ]


def _frame(index: Index, goal: str, plan: _Plan, max_tokens: int) -> ContextPack:
    guardrails = index.workspace.guardrails
    hidden = _as_many_as_fit(list(guardrails.do_not_touch_globs), max_tokens)
    read_only = _as_many_as_fit(list(guardrails.read_only_globs), max_tokens)
    unlisted = (
        len(guardrails.do_not_touch_globs) + len(guardrails.read_only_globs) - len(hidden) - len(read_only)
    )
    return ContextPack(
        goal=shorten(mask_secrets(goal.strip()), min(GOAL_CHARACTERS, max(40, max_tokens // 10))),
        scope=plan.scope,
        scan_id=index.summary.scan_id,
        scan_time=index.summary.scan_time,
        provenance=provenance(index.workspace),
        budget=Budget(max_tokens=max_tokens, used_tokens=0, omitted=plan.left_out + unlisted),
        rooms_visited=[],
        rooms=[],
        files_referenced=[],
        files=[],
        guardrails=PackedGuardrails(do_not_touch_globs=hidden, read_only_globs=read_only),
    )


def _as_many_as_fit(items: list[str], max_tokens: int) -> list[str]:
    totals = accumulate(estimate_tokens(item) + 1 for item in items)
    return items[: sum(total <= max_tokens * LIST_SHARE for total in totals)]
