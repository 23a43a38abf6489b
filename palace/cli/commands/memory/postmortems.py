"""The `palace postmortem` commands."""

from typing import Annotated, Literal

import typer

from palace.cli.run import Run
from palace.cli.streams import stored_argument
from palace.operations.notes.postmortems import (
    get_postmortem,
    lessons_to_learnings,
    list_postmortems,
    postmortem_stats,
    resolve_postmortem,
    store_postmortem,
)
from palace_outputs.document import Document

Id = Annotated[str, typer.Argument(metavar="ID", help="The postmortem's id.")]
Severity = Literal["low", "medium", "high", "critical"]


def list_all(
    run: Run,
    status: Annotated[
        Literal["open", "resolved", "recurring"] | None, typer.Option(help="Only this status.")
    ] = None,
    severity: Annotated[Severity | None, typer.Option(help="Only this severity.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=100_000, metavar="N", help="How many to list.")] = 20,
) -> Document:
    """List postmortems, the newest first."""
    return list_postmortems(run.project, status, severity, limit)


def add(
    run: Run,
    title: Annotated[str, typer.Argument(metavar="TITLE", help="A one-line title.")],
    what_happened: Annotated[
        str, typer.Argument(metavar="WHAT_HAPPENED", help="The failure; - reads standard input.")
    ],
    root_cause: Annotated[str, typer.Option(metavar="TEXT", help="Why it happened.")] = "",
    lesson: Annotated[list[str] | None, typer.Option(metavar="TEXT", help="A lesson. Repeatable.")] = None,
    prevention: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="A step that prevents it. Repeatable.")
    ] = None,
    severity: Annotated[Severity, typer.Option(help="How bad it was.")] = "medium",
    file: Annotated[
        list[str] | None, typer.Option(metavar="PATH", help="An affected file. Repeatable.")
    ] = None,
    decision: Annotated[str | None, typer.Option(metavar="ID", help="The decision that led to it.")] = None,
) -> Document:
    """Record a failure, to be shown to whoever works on the affected files."""
    return store_postmortem(
        run.project,
        title,
        stored_argument(what_happened),
        root_cause=root_cause,
        lessons=lesson or (),
        prevention=prevention or (),
        severity=severity,
        files=file or (),
        decision=decision,
    )


def show(run: Run, postmortem_id: Id) -> Document:
    """Show one postmortem in full."""
    return get_postmortem(run.project, postmortem_id)


def resolve(
    run: Run,
    postmortem_id: Id,
    resolution: Annotated[str, typer.Option(metavar="TEXT", help="How it was fixed.")] = "",
) -> Document:
    """Mark a postmortem resolved."""
    return resolve_postmortem(run.project, postmortem_id, resolution)


def learn(run: Run, postmortem_id: Id) -> Document:
    """Store each lesson of a postmortem as a learning."""
    return lessons_to_learnings(run.project, postmortem_id)


def stats(run: Run) -> Document:
    """Count postmortems by status, severity and file."""
    return postmortem_stats(run.project)
