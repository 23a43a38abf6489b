"""The `palace team` commands, which control access to memory over HTTP."""

from typing import Annotated, Literal

import typer

from palace.cli import streams
from palace.cli.run import Run, Space
from palace.operations.admin.team import change_group, change_log, grant, list_members, new_token, revoke
from palace_outputs.document import Document

Name = Annotated[str, typer.Argument(metavar="NAME", help="A user, a service or a group.")]


def list_all(run: Run, space: Space = "project") -> Document:
    """List users, services and groups, with their rights."""
    return list_members(run.project_in(space))


def token(
    run: Run,
    name: Annotated[str, typer.Argument(metavar="NAME", help="A new or existing user or service.")],
    service: Annotated[
        bool, typer.Option("--service", help="Create a service, such as CI, with no personal memory.")
    ] = False,
) -> Document | None:
    """Create an access token and print it once. Only its hash is stored."""
    made = new_token(run.project, name, service=service)
    if run.as_json:
        return made
    streams.emit(made.token)  # whole, however narrow the terminal
    return None


def run_grant(
    run: Run,
    name: Name,
    path: Annotated[
        str, typer.Argument(metavar="PATH", help="A path in memory, such as /project, /share or /code.")
    ],
    right: Annotated[
        Literal["read", "write", "owner"],
        typer.Argument(help="The right to give. Each includes those before it."),
    ],
    space: Space = "project",
) -> Document:
    """Give a right on a path in memory and everything below it."""
    return grant(run.project_in(space), name, path, right)


def run_revoke(
    run: Run,
    name: Name,
    path: Annotated[
        str | None, typer.Argument(metavar="[PATH]", help="The path of the right to remove.")
    ] = None,
    space: Space = "project",
) -> Document:
    """Remove one right or, if no path is given, all the tokens of a user or service."""
    return revoke(run.project_in(space), name, path)


def group(
    run: Run,
    name: Annotated[str, typer.Argument(metavar="GROUP", help="A new or existing group.")],
    add: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Add a member. Repeatable.")] = None,
    remove: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Remove a member. Repeatable.")
    ] = None,
) -> Document:
    """Make a group, or change its members. Members get the group's rights."""
    return change_group(run.project, name, add or [], remove or [])


def log(
    run: Run,
    limit: Annotated[
        int, typer.Option(min=1, max=10**9, metavar="N", help="The maximum number of changes to list.")
    ] = 50,
    space: Space = "project",
) -> Document:
    """Show who changed what, the latest first."""
    return change_log(run.project_in(space), limit)
