"""`palace handoff`: tasks that pass between agents and people."""

from typing import Annotated, Literal

import typer

from palace.cli.commands.sessions import PERSON, Summary
from palace.cli.run import Run
from palace_outputs.document import Document

HandoffId = Annotated[str, typer.Argument(metavar="ID", help="The handoff's id.")]


def list_all(
    run: Run,
    status: Annotated[
        Literal["open", "accepted", "completed", "all"] | None,
        typer.Option(help="Default: open and accepted."),
    ] = None,
) -> Document:
    """List handoffs, the most recently changed first."""
    from palace.operations.sessions.handoffs import list_handoffs

    return list_handoffs(run.project, status)


def show(run: Run, handoff_id: HandoffId) -> Document:
    """Show one handoff, whole."""
    from palace.operations.sessions.handoffs import show_handoff

    return show_handoff(run.project, handoff_id)


def create(
    run: Run,
    task: Annotated[str, typer.Argument(metavar="TASK", help="What is to be done.")],
    to: Annotated[str, typer.Option(metavar="AGENT", help="Whom it is meant for.")] = "",
    context: Annotated[str, typer.Option(metavar="TEXT", help="What they need to know.")] = "",
    pending: Annotated[
        list[str] | None, typer.Option(metavar="STEP", help="A remaining step. Repeatable.")
    ] = None,
) -> Document:
    """Leave a task that every agent sees when it starts a session."""
    from palace.operations.sessions.handoffs import create_handoff

    return create_handoff(run.project, task, to, context, pending or ())


def accept(
    run: Run,
    handoff_id: HandoffId,
    session: Annotated[
        str | None, typer.Option(metavar="ID", help="Your session. Default: a new one.")
    ] = None,
) -> Document:
    """Take a handoff for as long as your session lives."""
    from palace.operations.sessions.handoffs import accept_handoff

    return accept_handoff(run.project, handoff_id, session, PERSON)


def complete(run: Run, handoff_id: HandoffId, summary: Summary = "") -> Document:
    """Mark a handoff as done, whoever holds it."""
    from palace.operations.sessions.handoffs import complete_handoff

    return complete_handoff(run.project, handoff_id, summary)
