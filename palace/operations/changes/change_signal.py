"""Builds the change signal: a report of what a range of commits changed and what that affects."""

import hashlib

from msgspec.structs import replace

from palace.index.roles import Role
from palace.index.snapshot import Index
from palace.operations.change_set import ChangeSet
from palace.operations.changes.saved_signal import SIGNAL_PATH
from palace.operations.notes.anchored import memory_optional, notes_about, notes_in_doubt
from palace.operations.packs.notes import packed_note
from palace.operations.provenance import provenance
from palace.operations.review import Reviewer
from palace.project import Project
from palace.retrieval.definitions import definitions_in
from palace.retrieval.graph.impact import file_dependents, orphaned_importers
from palace.retrieval.review.hunks import in_turns, without_repeats
from palace.retrieval.testing.selection import select_tests
from palace.retrieval.uses.dependents import symbol_dependents
from palace.workspace.git.revisions import FileChange
from palace.workspace.secrets.answers import masked_answer
from palace.workspace.workspace import Workspace
from palace_outputs.document import Excerpt, to_json
from palace_outputs.documents.code.change_signal import ChangedFile, ChangeSignal
from palace_outputs.documents.code.graph import Dependent
from palace_outputs.tokens import estimate_tokens
from palace_scanners.scanner import changed_symbols
from palace_scanners.time_limit import ParseTimeoutError, time_limit

LISTED_DEPTH = 3
"""How many steps of dependents to list. Beyond this, nearly everything depends on everything."""
HUNK_TOKENS = 8000
"""The most that the hunks may take. A CI summary has a size limit, and a reviewer has the diff itself."""
_USED_ROLES = (Role.SOURCE, Role.GENERATED, Role.VENDORED)


def change_signal(project: Project, diff: str) -> ChangeSignal:
    workspace = project.workspace
    changes = ChangeSet(workspace, diff)
    changed = [_changed_file(workspace, changes, change) for change in changes.changes]

    def ask(index: Index) -> ChangeSignal:
        made = provenance(workspace)
        by_path = index.catalog.by_path
        present = [by_path[c.path] for c in changed if c.path in by_path]
        gone = [path for c in changed for path in (c.path, c.old_path) if path and path not in by_path]
        orphans = orphaned_importers(index, gone) if gone else []
        edited = {(change.path, name) for change in changed for name in change.symbols}
        symbols = [d for d in definitions_in(index, present) if (d.file.path, d.symbol.qualified) in edited]
        users = symbol_dependents(index, [d for d in symbols if d.file.role in _USED_ROLES], depth=1)
        dependents = file_dependents(index, present, [*orphans, *(users.depths.keys() - users.possible)])
        possible = [
            file
            for file in users.depths
            if dependents.get(file, LISTED_DEPTH + 1) > LISTED_DEPTH and file not in present
        ]
        tests = select_tests(index, [*present, *orphans], dependents, symbols)
        reviewer = Reviewer(index, changes)
        hunks, omitted_hunks = _hunks_that_fit(index, reviewer)
        return ChangeSignal(
            diff_range=diff,
            base_commit=changes.range.base,
            head_commit=changes.range.head,
            generated_at=made.created_at,
            provenance=made,
            changes=[replace(change, hunks=hunks.get(change.path, [])) for change in changed],
            omitted_hunks=omitted_hunks,
            review=without_repeats(reviewer.review(), hunks, changes.unlike_head),
            rooms=sorted(
                {index.rooms.room_of(path) for c in changed for path in (c.path, c.old_path) if path}
            ),
            dependents=[
                *(Dependent(path=f.path, depth=d) for f, d in dependents.items() if d <= LISTED_DEPTH),
                *(Dependent(path=file.path, depth=1, resolved=False) for file in possible),
            ],
            unfollowed=users.unfollowed,
            broken_imports=sorted(file.path for file in orphans),
            tests=tests.paths,
            test_commands=tests.commands,
            violations=changes.violations,
        )

    signal = project.index.answer(ask)
    if changes.unlike_head:
        workspace.warn(
            f"Uses were looked for in the working tree, which differs from {changes.range.head_name} "
            f"in files such as {min(changes.unlike_head)}. Check out the end of the range for an exact list."
        )
    with memory_optional(project):
        _add_notes(project, signal)
    if workspace.can_save("change signal"):
        workspace.ensure_generated(workspace.outputs_dir)
        workspace.write(workspace.root / SIGNAL_PATH, to_json(masked_answer(signal)).encode())
    return signal


def _hunks_that_fit(index: Index, reviewer: Reviewer) -> tuple[dict[str, list[Excerpt]], int]:
    """The hunks by path, and how many were left out. A file that was not compared counts as one."""
    hunks: dict[str, list[Excerpt]] = {}
    room, omitted = HUNK_TOKENS, len(reviewer.readable) - len(reviewer.comparisons)
    for path, hunk in in_turns(reviewer.hunks(of_head=True), index.catalog.by_path):
        if (cost := estimate_tokens("\n".join(hunk.hunk(path).lines))) <= room:
            hunks.setdefault(path, []).append(hunk)
            room -= cost
        else:
            omitted += 1
    return hunks, omitted


def _add_notes(project: Project, signal: ChangeSignal) -> None:
    paths = dict.fromkeys(
        path for change in signal.changes for path in (change.path, change.old_path) if path
    )
    signal.notes_in_doubt = [packed_note(note) for note in notes_in_doubt(project, paths)]
    listed = {note.id for note in signal.notes_in_doubt}
    sections = {"postmortem": signal.postmortems, "decision": signal.decisions, "learning": signal.learnings}
    for note in (note for path in paths for note in notes_about(project, path)):
        if note.kind in sections and note.id not in listed:
            listed.add(note.id)
            sections[note.kind].append(packed_note(note))


def _changed_file(workspace: Workspace, changes: ChangeSet, change: FileChange) -> ChangedFile:
    base, head = changes.range.base, changes.range.head
    data = None if change.status == "deleted" else changes.contents_at(head, change.path)
    before, after = changes.text_at(base, change.old_path or change.path), changes.text_at(head, change.path)
    try:
        with time_limit():
            symbols = changed_symbols(change.path, before, after, workspace.declared_language(change.path))
    except ParseTimeoutError as error:
        workspace.warn(f"The signal lists no symbols for {change.path}: {error}.")
        symbols = []
    return ChangedFile(
        path=change.path,
        status=change.status,
        old_path=change.old_path,
        hash=None if data is None else hashlib.sha256(data).hexdigest(),
        editable=change.status != "deleted" and changes.editable(change.path),
        symbols=list(symbols),
    )
