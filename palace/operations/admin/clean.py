"""Removes old sessions, their activities and saved outputs. Notes and other knowledge are never removed."""

import os
from datetime import timedelta
from pathlib import Path

from palace.memory.records import Record, Selection
from palace.memory.sessions import activities, lifecycle
from palace.memory.storage.store import Store
from palace.project import Project
from palace.workspace.clock import timestamp, timestamp_of
from palace.workspace.files.safe_io import write_failure
from palace_outputs.documents.transfer import Cleaned

# By name, because .palace/outputs also holds the user's own settings that `init --force` replaced.
_SAVED_OUTPUTS = ("context-pack.json", "context-pack.md", "change-signal.json", "receipts/*.json")


def clean(project: Project, *, days: int, dry_run: bool = False) -> Cleaned:
    store, age = project.memory.shared, timedelta(days=days)
    with store.transaction(write=not dry_run and bool(_old_sessions(store, age))):
        old = _old_sessions(store, age)
        logged = [
            record.id
            for session in old
            for record in store.find(activities.of_session(session))
            if record.kind == activities.ACTIVITY
        ]
        if old and not dry_run:
            store.delete([*(session.id for session in old), *logged])
    files = _saved_outputs(project.workspace.outputs_dir, age)
    for file in () if dry_run else files:
        try:
            file.unlink(missing_ok=True)
        except OSError as error:
            raise write_failure(file, error) from error
    return Cleaned(
        dry_run=dry_run,
        session_count=len(old),
        activity_count=len(logged),
        files=[file.relative_to(project.workspace.root).as_posix() for file in files],
    )


def _old_sessions(store: Store, age: timedelta) -> list[Record]:
    """The old sessions that ended or expired. An agent that dies never ends its session."""
    cutoff = timestamp(age)
    found = store.find(Selection(kinds=[lifecycle.SESSION]))
    return [
        each for each in found if each.updated_at < cutoff and lifecycle.state_of(each) != lifecycle.ACTIVE
    ]


def _saved_outputs(folder: Path, age: timedelta) -> list[Path]:
    cutoff = timestamp(age)
    found = (file for pattern in _SAVED_OUTPUTS for file in sorted(folder.glob(pattern)))
    plain = (file for file in found if os.path.realpath(file) == str(file) and file.is_file())
    return [file for file in plain if timestamp_of(file.stat().st_mtime) < cutoff]
