"""Tools with which the owner of a subtree decides who else may use it."""

from typing import Annotated

from palace.errors import PalaceError
from palace.mcp.call import Call
from palace.mcp.registry import tool
from palace.memory.access import Right
from palace.operations.admin import team
from palace_outputs.document import Document

Name = Annotated[str, "A user, a service or a group."]
Subtree = Annotated[str, "A path in memory that you own, such as /project."]


@tool("team", destructive=True)
def team_grant(
    call: Call, name: Name, path: Subtree, right: Annotated[Right, "What they may do."]
) -> Document:
    """Give a user, service or group a right on a path in memory and all below it. Use it only when the user
    asks.
    """
    _require_principal(call)
    return team.grant(call.project, name, path, right)


@tool("team", destructive=True)
def team_revoke(call: Call, name: Name, path: Subtree) -> Document:
    """Remove the right that a user, service or group was granted on a path in memory."""
    _require_principal(call)
    return team.revoke(call.project, name, path)


def _require_principal(call: Call) -> None:
    """On stdio an agent would hold every right, and text that it read could talk it into granting them."""
    if not call.project.view.principal:
        raise PalaceError(
            "Grants are changed over HTTP, by an owner. Here, ask the user to run `palace team`."
        )
