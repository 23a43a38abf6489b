"""The `palace handoff` commands, which pass tasks between agents and people."""

from typing import Annotated, Literal

import typer

from palace.cli.commands.memory.sessions import PERSON, Summary
from palace.cli.run import Run
from palace.operations.sessions.handoffs import (
    accept_handoff,
    complete_handoff,
    create_handoff,
    list_handoffs,
    show_handoff,
)
from palace_outputs.document import Document

HandoffId = Annotated[str, typer.Argument(metavar="ID", help="The handoff's id.")]


def list_all(
    run: Run,
    status: Annotated[
        Literal["open", "accepted", "completed", "all"] | None,
        typer.Option(help="Only this status. Default: open and accepted."),
    ] = None,
) -> Document:
    """List handoffs, the most recently changed first."""
    return list_handoffs(run.project, status)


def show(run: Run, handoff_id: HandoffId) -> Document:
    """Show one handoff in full."""
    return show_handoff(run.project, handoff_id)


def create(
    run: Run,
    task: Annotated[str, typer.Argument(metavar="TASK", help="What is to be done.")],
    to: Annotated[str, typer.Option(metavar="AGENT", help="The agent that the task is meant for.")] = "",
    context: Annotated[str, typer.Option(metavar="TEXT", help="What the next agent needs to know.")] = "",
    pending: Annotated[
        list[str] | None, typer.Option(metavar="STEP", help="A remaining step. Repeatable.")
    ] = None,
) -> Document:
    """Leave a task that every agent sees when it starts a session."""
    return create_handoff(run.project, task, to, context, pending or ())


def accept(
    run: Run,
    handoff_id: HandoffId,
    session: Annotated[
        str | None, typer.Option(metavar="ID", help="Your session. Default: a new one.")
    ] = None,
) -> Document:
    """Take a handoff until your session ends."""
    return accept_handoff(run.project, handoff_id, session, PERSON)


def complete(run: Run, handoff_id: HandoffId, summary: Summary = "") -> Document:
    """Mark a handoff as done, whoever holds it."""
    return complete_handoff(run.project, handoff_id, summary)
