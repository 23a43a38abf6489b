"""`palace corridor`."""

from typing import Annotated

import typer

from palace.cli.run import Run
from palace_outputs.document import Document

Id = Annotated[str, typer.Argument(metavar="ID", help="The learning.")]
Name = Annotated[str, typer.Argument(metavar="NAME", help="What you call the workspace.")]


def list_(
    run: Run,
    query: Annotated[list[str] | None, typer.Argument(metavar="QUERY", help="Words to look for.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=100_000, metavar="N", help="How many to list.")] = 20,
) -> Document:
    """List or search personal learnings and those of linked workspaces."""
    from palace.operations.notes.personal import personal_learnings

    return personal_learnings(run.project, " ".join(query or []), limit)


def promote(
    run: Run,
    learning_id: Id,
    content: Annotated[
        str | None, typer.Option(metavar="TEXT", help="A general wording, without this project's names.")
    ] = None,
) -> Document:
    """Copy a learning to personal memory, where every project sees it."""
    from palace.operations.notes import personal as corridor

    return corridor.promote(run.project, learning_id, content)


def reinforce(run: Run, learning_id: Id) -> Document:
    """Raise the confidence of a personal learning."""
    from palace.operations.notes.personal import reinforce_personal

    return reinforce_personal(run.project, learning_id)


def link(
    run: Run, name: Name, path: Annotated[str, typer.Argument(metavar="PATH", help="Its root folder.")]
) -> Document:
    """Read another project's learnings from all of yours."""
    from palace.operations.notes.personal import link_workspace

    return link_workspace(run.project, name, path)


def unlink(run: Run, name: Name) -> Document:
    """Stop reading a linked workspace. Its memory is left as it is."""
    from palace.operations.notes.personal import unlink_workspace

    return unlink_workspace(run.project, name)


def links(run: Run) -> Document:
    """List the linked workspaces."""
    from palace.operations.notes.personal import linked_workspaces

    return linked_workspaces(run.project)


def stats(run: Run) -> Document:
    """Count personal learnings and those of each linked workspace."""
    from palace.operations.notes.personal import personal_stats

    return personal_stats(run.project)
