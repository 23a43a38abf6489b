"""What every tool is given."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from palace.operations.project import Project

Format = Literal["markdown", "json"]
State = TypeVar("State")


@dataclass(frozen=True)
class ServerState:
    """What lasts from one call to the next."""

    project: Project
    listed: frozenset[str]
    """The tools that the client was offered: an answer may point to no other."""
    spaces: tuple[str, ...] = ("project",)
    _kept: dict[type, Any] = field(default_factory=dict)

    def kept(self, kind: type[State]) -> State:
        """This server's one instance of a class, in which a group of tools keeps what it must remember."""
        if kind not in self._kept:
            self._kept[kind] = kind()
        state: State = self._kept[kind]
        return state


@dataclass(frozen=True)
class Call:
    server: ServerState
    format: Format
    max_tokens: int

    @property
    def project(self) -> Project:
        return self.server.project
