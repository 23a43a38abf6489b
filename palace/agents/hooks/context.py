"""Writes the text that a hook adds to the agent's context."""

from contextlib import suppress

from palace.agents.hooks.limits import within_limits
from palace.errors import BusyError
from palace.memory.records import Record
from palace.memory.sessions import activities
from palace.operations.sessions.activity import edit_context
from palace.project import Project


def describe_file(project: Project, session: Record, path: str, room: int) -> str:
    """Return what an agent should know about a file that it edits, in at most `room` characters, and log that
    the session has seen it.
    """
    store = project.memory.shared
    context = edit_context(project, path, session.id)
    if not (
        context.generated or context.conflicts or context.postmortems or context.notes or context.guidance
    ):
        return ""
    with suppress(BusyError):  # the notes are then shown once more
        activities.log(store, session.id, activities.BRIEFED, path, "", "")
    return within_limits(context, room)
