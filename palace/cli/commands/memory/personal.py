"""The `palace corridor` commands, which work on personal memory."""

from typing import Annotated

import typer

from palace.cli.run import Run
from palace.operations.notes.personal import (
    link_workspace,
    linked_workspaces,
    personal_learnings,
    personal_stats,
    promote,
    reinforce_personal,
    unlink_workspace,
)
from palace_outputs.document import Document

Id = Annotated[str, typer.Argument(metavar="ID", help="The learning's id.")]
Name = Annotated[str, typer.Argument(metavar="NAME", help="Your name for the linked project.")]


def list_all(
    run: Run,
    query: Annotated[list[str] | None, typer.Argument(metavar="QUERY", help="Words to look for.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=100_000, metavar="N", help="How many to list.")] = 20,
) -> Document:
    """List or search personal learnings and those of linked workspaces."""
    return personal_learnings(run.project, " ".join(query or []), limit)


def run_promote(
    run: Run,
    learning_id: Id,
    content: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The learning reworded without this project's names.")
    ] = None,
) -> Document:
    """Copy a learning to personal memory, where every project sees it."""
    return promote(run.project, learning_id, content)


def reinforce(run: Run, learning_id: Id) -> Document:
    """Raise the confidence of a personal learning."""
    return reinforce_personal(run.project, learning_id)


def link(
    run: Run,
    name: Name,
    path: Annotated[str, typer.Argument(metavar="PATH", help="The other project's root folder.")],
) -> Document:
    """Make another project's learnings searchable from all of your projects."""
    return link_workspace(run.project, name, path)


def unlink(run: Run, name: Name) -> Document:
    """Stop reading a linked workspace. Its memory is left as it is."""
    return unlink_workspace(run.project, name)


def links(run: Run) -> Document:
    """List the linked workspaces."""
    return linked_workspaces(run.project)


def stats(run: Run) -> Document:
    """Count personal learnings and those of each linked workspace."""
    return personal_stats(run.project)
