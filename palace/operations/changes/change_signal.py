"""Builds the change signal: a report of what a range of commits changed and what that affects."""

from msgspec.structs import replace

from palace.index.snapshot import Index
from palace.operations.affected import affected_by, changed_file
from palace.operations.change_set import ChangeSet
from palace.operations.changes.saved_signal import SIGNAL_PATH
from palace.operations.notes.anchored import memory_optional, notes_about, notes_in_doubt
from palace.operations.packs.notes import packed_note
from palace.operations.provenance import provenance
from palace.operations.review import Reviewer
from palace.project import Project
from palace.retrieval.review.hunks import in_turns
from palace.workspace.secrets.answers import masked_answer
from palace_outputs.document import Excerpt, to_json
from palace_outputs.documents.code.change_signal import ChangeSignal
from palace_outputs.tokens import estimate_tokens

HUNK_TOKENS = 8000
"""The most that the hunks may take. A CI summary has a size limit, and a reviewer has the diff itself."""


def change_signal(project: Project, diff: str) -> ChangeSignal:
    workspace = project.workspace
    changes = ChangeSet(workspace, diff)
    changed = [changed_file(workspace, changes, change) for change in changes.changes]

    def ask(index: Index) -> ChangeSignal:
        made = provenance(workspace)
        affected = affected_by(index, changed)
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
            review=reviewer.review(),
            rooms=sorted(
                {index.rooms.room_of(path) for c in changed for path in (c.path, c.old_path) if path}
            ),
            dependents=affected.dependents,
            unfollowed=affected.unfollowed,
            broken_imports=sorted(file.path for file in affected.orphans),
            tests=affected.tests.paths,
            test_commands=affected.tests.commands,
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
