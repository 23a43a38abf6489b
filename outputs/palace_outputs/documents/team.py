"""Documents about who may use a team's memory, and what they changed."""

from collections.abc import Iterator

from palace_outputs.blocks import Block, Table, Text
from palace_outputs.document import Document, Part, Trimmable


class TeamMember(Part, kw_only=True):
    name: str
    kind: str
    """`user`, `service` or `group`."""
    token_count: int
    groups: list[str]
    grants: dict[str, str]
    """Its own rights in this space, by subtree."""


class TeamMembers(Trimmable, kw_only=True):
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
    name: str
    token: str

    def view(self) -> Iterator[Block]:
        yield Text(self.token)


class TeamUpdate(Document, kw_only=True):
    name: str
    message: str

    def view(self) -> Iterator[Block]:
        yield Text(self.message)


class LoggedChange(Part, kw_only=True):
    at: str
    actor: str
    action: str
    id: str
    """A record's id, or the name of a principal or group."""
    path: str


class ChangeLog(Trimmable, kw_only=True):
    changes: list[LoggedChange]
    """The latest first."""

    def view(self) -> Iterator[Block]:
        rows = [[f"{each.at[:19]}Z", each.actor, each.action, each.id, each.path] for each in self.changes]
        yield Table(["When", "Who", "Did", "To", "In"], rows) if rows else Text("Nothing has been changed.")
