"""Tools that pass tasks between agents in the middle of a session."""

from collections.abc import Sequence
from typing import Annotated

from palace.mcp.arguments import Alias
from palace.mcp.call import Call
from palace.mcp.current_session import current_session, make_current
from palace.mcp.registry import tool
from palace.operations.sessions import handoffs
from palace_outputs.document import Document

HandoffId = Annotated[str, "The handoff's id.", Alias("handoffId")]


@tool("handoff")
def handoff_create(
    call: Call,
    task: Annotated[str, "What is to be done."],
    to: Annotated[str, "The agent that the task is meant for. Any other may still accept it."] = "",
    context: Annotated[str, "What the next agent needs to know."] = "",
    pending: Annotated[Sequence[str], "The steps that remain."] = (),
) -> Document:
    """Leave a task for another agent. Every agent sees it when it starts a session."""
    return handoffs.create_handoff(call.project, task, to, context, pending, current_session(call))


@tool("handoff", read_only=True)
def handoff_list(
    call: Call,
    status: Annotated[handoffs.Status | None, "Only this status. Default: open and accepted."] = None,
) -> Document:
    """List the tasks that agents have left for others, the most recently changed first."""
    return handoffs.list_handoffs(call.project, status)


@tool("handoff")
def handoff_accept(call: Call, id_: HandoffId) -> Document:
    """Take on a handed-off task until your session ends. This starts a session if you have none."""
    accepted = handoffs.accept_handoff(call.project, id_, current_session(call), "agent")
    make_current(call, accepted.accepted_by)
    return accepted


@tool("handoff")
def handoff_complete(call: Call, id_: HandoffId, summary: Annotated[str, "What was done."] = "") -> Document:
    """Mark a handed-off task as done."""
    return handoffs.complete_handoff(call.project, id_, summary, current_session(call))
