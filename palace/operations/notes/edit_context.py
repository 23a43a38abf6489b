"""What a hook says before an edit. Apart from `context`, which takes longer to import than this to run."""

from palace.operations.notes.anchored import counted_notes_about
from palace.operations.sessions.activity import conflicts
from palace.project import Project
from palace_outputs.documents.context import EditContext


def edit_context(project: Project, path: str, session_id: str) -> EditContext:
    """Only what is about this very file, which needs no index."""
    notes, unread = counted_notes_about(project, path)
    return EditContext(
        path=path,
        conflicts=conflicts(project, path, session_id),
        postmortems=[note for note in notes if note.kind == "postmortem"],
        notes=[note for note in notes if note.kind != "postmortem"],
        omitted={"notes": unread} if unread else {},
    )
