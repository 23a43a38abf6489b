"""Documents about who may use a team's memory, and what they changed."""

from collections.abc import Iterator
from typing import ClassVar

from palace_outputs.blocks import Block, Table, Text
from palace_outputs.document import Document, Part, Trimmable


class TeamMember(Part, kw_only=True):
    name: str
    kind: str
    """The kind of member: `user`, `service` or `group`."""
    token_count: int
    groups: list[str]
    grants: dict[str, str]
    """The rights granted directly to this member in this space of memory, keyed by the path that they
    cover.
    """


class TeamMembers(Trimmable, kw_only=True):
    """The users, services and groups that may use a team's memory."""

    space: str
    members: list[TeamMember]

    def view(self) -> Iterator[Block]:
        rows = [
            [
                m.name,
                m.kind,
                str(m.token_count),
                ", ".join(m.groups),
                ", ".join(map(" ".join, m.grants.items())),
            ]
            for m in self.members
        ]
        header = ["Name", "Kind", "Tokens", "Groups", f"Grants in {self.space}"]
        yield Table(header, rows) if rows else Text("Nobody yet. Start with: palace team token NAME")


class TeamToken(Document, kw_only=True):
    """A new access token. It is shown only this once."""

    verbatim: ClassVar[bool] = True

    name: str
    token: str

    def view(self) -> Iterator[Block]:
        yield Text(self.token)


class TeamUpdate(Document, kw_only=True):
    """The confirmation of a change to a team's members or rights."""

    name: str
    message: str

    def view(self) -> Iterator[Block]:
        yield Text(self.message)


class LoggedChange(Part, kw_only=True):
    at: str
    actor: str
    action: str
    id: str
    """What was changed: the id of a record, or the name of a user, service or group."""
    path: str


class ChangeLog(Trimmable, kw_only=True):
    """Who changed what in a team's memory."""

    changes: list[LoggedChange]
    """The changes, the latest first."""

    def view(self) -> Iterator[Block]:
        rows = [[f"{each.at[:19]}Z", each.actor, each.action, each.id, each.path] for each in self.changes]
        yield Table(["When", "Who", "Did", "To", "In"], rows) if rows else Text("Nothing has been changed.")
