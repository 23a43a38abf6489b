"""Managing who may use memory over HTTP."""

from palace.errors import PalaceError
from palace.memory.access import PERSONAL_SPACE, Right
from palace.memory.team import Team
from palace.project import Project
from palace_outputs.documents.team import (
    ChangeLog,
    LoggedChange,
    TeamMember,
    TeamMembers,
    TeamToken,
    TeamUpdate,
)
from palace_outputs.phrases import counted


def new_token(project: Project, name: str, *, service: bool) -> TeamToken:
    return TeamToken(name=name, token=_team(project).new_token(name, service=service))


def grant(project: Project, name: str, tree: str, right: Right) -> TeamUpdate:
    path = _team(project).grant(name, tree, right)
    return TeamUpdate(name=name, message=f"{name} has {right} on {path} in the space {project.view.space}.")


def revoke(project: Project, name: str, tree: str | None) -> TeamUpdate:
    """Revoke a name's grant on a subtree or, if no subtree is given, all of its tokens."""
    if tree is None:
        count = _team(project).revoke_tokens(name)
        return TeamUpdate(name=name, message=f"Revoked {counted(count, 'token')} of {name}.")
    path = _team(project).revoke(name, tree)
    return TeamUpdate(name=name, message=f"Revoked {name}'s grant on {path}. Wider grants still apply.")


def change_group(project: Project, group: str, added: list[str], removed: list[str]) -> TeamUpdate:
    team = _team(project)
    team.change_group(group, added, removed)
    names = ", ".join(member.name for member in team.members() if group in member.groups)
    return TeamUpdate(name=group, message=f"{group} holds {names or 'nobody'}.")


def list_members(project: Project) -> TeamMembers:
    members = [TeamMember(**member._asdict()) for member in _team(project).members()]
    return TeamMembers(space=project.view.space, members=members)


def change_log(project: Project, limit: int) -> ChangeLog:
    return ChangeLog(
        changes=[LoggedChange(**each._asdict()) for each in project.memory.shared.changes(limit)]
    )


def _team(project: Project) -> Team:
    if project.view.space == PERSONAL_SPACE:
        raise PalaceError("The space global is each person's own, and has no grants. Choose another space.")
    return Team(project.memory.shared)
