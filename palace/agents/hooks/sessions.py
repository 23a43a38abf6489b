"""The hooks that run when a session starts and ends."""

from palace.agents.hooks.limits import within_limits
from palace.agents.hooks.message import Message, Output, hook_id_of, session_of
from palace.memory.sessions import hook_sessions
from palace.operations.sessions.activity import end_session
from palace.operations.sessions.briefs import wake_up
from palace.project import Project


def session_start(project: Project, message: Message) -> Output:
    store, session = project.memory.shared, session_of(project, message)
    if message.is_resumed:
        hook_sessions.restart(store, session)
    opening = f"Your Palace sessionId is {session.id}. Your edits are logged for you.\n\n"
    return {"additionalContext": opening + within_limits(wake_up(project, session.id))}


def session_end(project: Project, message: Message) -> Output:
    if session := hook_sessions.find(project.memory.shared, hook_id_of(message)):
        end_session(project, session.id)
    return {}
