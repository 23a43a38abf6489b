"""What every tool is given."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

from palace.errors import PalaceError
from palace.mcp.sent_code import SentCode
from palace.memory.records import PROJECT
from palace.project import Project

MAX_REQUEST_BYTES = 8_000_000
PRINCIPAL = "palace.principal"
"""The key under which an HTTP request's scope holds the authenticated caller."""
Format = Literal["markdown", "json"]
State = TypeVar("State")


@dataclass(frozen=True)
class ServerState:
    """The state that a server keeps between calls."""

    project: Project
    listed: frozenset[str]
    """The tools that the client was offered: an answer may point to no other."""
    spaces: tuple[str, ...] = (PROJECT,)
    sent: SentCode | None = None
    """Only a server over stdio has this. Over HTTP, a client's next call may reach another replica."""
    client: str = ""
    """The client's name, which becomes the agent type of a session that starts by itself."""
    _kept: dict[tuple[type, str], Any] = field(default_factory=dict)

    def kept(self, kind: type[State]) -> State:
        """Return this caller's single instance of a class. A group of tools keeps its state there."""
        principal = self.project.view.principal
        state: State = self._kept.setdefault((kind, principal.name if principal else ""), kind())
        return state

    def in_space(self, space: object) -> "ServerState":
        if not isinstance(space, str) or space not in self.spaces:
            raise PalaceError(
                f"This server has no space {str(space)[:80]!r}. Use {' or '.join(self.spaces)}."
            )
        # A grant on `/` in a shared space must not give access to the code of a project served with it.
        view = self.project.view._replace(
            space=space, code_space=PROJECT if PROJECT in self.spaces else space
        )
        return replace(self, project=self.project.seen_as(view))


@dataclass(frozen=True)
class Call:
    server: ServerState
    format: Format
    max_tokens: int
    self_sized: bool = False
    """True if the caller gave no budget to a tool that sizes its own answer, up to `max_tokens`."""

    @property
    def budget(self) -> int | None:
        return None if self.self_sized else self.max_tokens

    @property
    def project(self) -> Project:
        return self.server.project
