"""The change signal for a range of history."""

import hashlib

from palace.index.reader import Index
from palace.operations.project import Project
from palace.operations.provenance import provenance
from palace.operations.ranges import ChangeSet
from palace.operations.saved_signal import SIGNAL_PATH
from palace.workspace.files import write_atomically
from palace.workspace.history import FileChange, contents_at
from palace.workspace.workspace import Workspace
from palace_outputs.document import to_json
from palace_outputs.signal import ChangedFile, ChangeSignal
from palace_scanners.comparison import changed_symbols


def change_signal(project: Project, diff: str) -> ChangeSignal:
    workspace = project.workspace
    changes = ChangeSet(workspace, diff)
    changed = [_changed_file(workspace, changes, change) for change in changes.changes]

    def ask(index: Index) -> ChangeSignal:
        made = provenance(workspace)
        return ChangeSignal(
            diff_range=diff,
            base_commit=changes.range.base,
            head_commit=changes.range.head,
            generated_at=made.created_at,
            provenance=made,
            changes=changed,
            rooms=sorted(
                {index.rooms.room_of(path) for c in changed for path in (c.path, c.old_path) if path}
            ),
            dependents=[],
            tests=[],
            violations=changes.violations,
        )

    signal = project.index.answer(ask)
    workspace.ensure_generated(workspace.outputs_dir)
    write_atomically(workspace.root / SIGNAL_PATH, to_json(signal).encode())
    return signal


def _changed_file(workspace: Workspace, changes: ChangeSet, change: FileChange) -> ChangedFile:
    base, head = changes.range.base, changes.range.head
    data = None if change.status == "deleted" else contents_at(workspace, head, change.path)
    before, after = changes.text_at(base, change.old_path or change.path), changes.text_at(head, change.path)
    return ChangedFile(
        path=change.path,
        status=change.status,
        old_path=change.old_path,
        hash=None if data is None else hashlib.sha256(data).hexdigest(),
        editable=change.status != "deleted" and changes.editable(change.path),
        symbols=changed_symbols(change.path, before, after),
    )
