"""Tools for an agent's spell of work."""

from typing import Annotated

from msgspec import Meta

from palace.mcp.arguments import Alias
from palace.mcp.call import Call
from palace.mcp.current_session import adopt, current_session, ensure_session, make_current, required_session
from palace.mcp.registry import tool
from palace.memory.sessions.activities import ActivityKind
from palace.operations.sessions import activity
from palace.operations.sessions.start import start_session
from palace_outputs.document import Document

SessionId = Annotated[str | None, "Default: yours."]


@tool("session", listed=True, aliases=["start_session"])
def session_start(
    call: Call,
    agent_type: Annotated[str, "Such as claude-code."],
    goal: Annotated[str, "Your task."] = "",
    agent_id: Annotated[str, "Your own name."] = "",
    resume: Annotated[str | None, "Id of a handoff to accept."] = None,
) -> Document:
    """Optional: state your goal or take a handoff. Returns a brief."""
    wake_up = start_session(
        call.project,
        agent_type,
        goal,
        agent_id,
        resume,
        current_session(call),
        join_hooks=not call.project.view.principal,
    )
    make_current(call, wake_up.session_id)
    return wake_up


@tool("session", listed=True)
def session_log(
    call: Call,
    kind: Annotated[ActivityKind, "What you did."],
    target: Annotated[str, "The file, query or command."],
    outcome: Annotated[str, "success or failure."] = "",
    details: Annotated[str, "What happened."] = "",
    session_id: SessionId = None,
) -> Document:
    """Log an action for other agents to see."""
    if call.server.client and not session_id:
        ensure_session(call.server)
    logged = activity.log_activity(
        call.project, required_session(call, session_id), kind, target, outcome, details
    )
    # A server that was restarted learns here whose it is, and stops reporting that agent's edits to it.
    adopt(call, logged.session_id)
    return logged


@tool("session", listed=True, read_only=True)
def session_conflict(
    call: Call,
    path: Annotated[str, "The file's path.", Alias("file"), Alias("filePath")],
    session_id: SessionId = None,
    symbol: Annotated[str, "The one you will edit."] = "",
) -> Document:
    """Show other worktrees' and agents' changes to a file."""
    return activity.check_conflicts(call.project, path, session_id or current_session(call), symbol)


@tool("session", listed=True, aliases=["end_session"])
def session_end(
    call: Call,
    outcome: Annotated[str, "Only success completes a handoff."] = "",
    summary: Annotated[str, "What was done."] = "",
    handoff: Annotated[str, "What is left, for the next agent."] = "",
    session_id: SessionId = None,
) -> Document:
    """End your session, or hand off unfinished work."""
    return activity.end_session(call.project, required_session(call, session_id), outcome, summary, handoff)


@tool("session", read_only=True)
def session_list(
    call: Call,
    active: Annotated[bool, "Only sessions that are still active."] = False,
    limit: Annotated[int, "Maximum results.", Meta(ge=1)] = 20,
) -> Document:
    """List sessions with their goals and edited files, the most recently active first."""
    return activity.list_sessions(call.project, active, limit)
