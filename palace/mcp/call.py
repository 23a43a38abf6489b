"""What every tool is given."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

from palace.errors import PalaceError
from palace.memory.records import PROJECT
from palace.project import Project

MAX_REQUEST_BYTES = 8_000_000
PRINCIPAL = "palace.principal"
"""Its key in an HTTP request's scope."""
Format = Literal["markdown", "json"]
State = TypeVar("State")


@dataclass(frozen=True)
class ServerState:
    """What lasts from one call to the next."""

    project: Project
    listed: frozenset[str]
    """The tools that the client was offered: an answer may point to no other."""
    spaces: tuple[str, ...] = (PROJECT,)
    _kept: dict[tuple[type, str], Any] = field(default_factory=dict)

    def kept(self, kind: type[State]) -> State:
        """The caller's one instance of a class, in which a group of tools keeps what it must remember."""
        principal = self.project.view.principal
        state: State = self._kept.setdefault((kind, principal.name if principal else ""), kind())
        return state

    def in_space(self, space: object) -> "ServerState":
        if not isinstance(space, str) or space not in self.spaces:
            raise PalaceError(
                f"This server has no space {str(space)[:80]!r}. Use {' or '.join(self.spaces)}."
            )
        # Beside a project's own space, `/` in a shared one must not open that project's code.
        view = self.project.view._replace(
            space=space, code_space=PROJECT if PROJECT in self.spaces else space
        )
        return replace(self, project=self.project.seen_as(view))


@dataclass(frozen=True)
class Call:
    server: ServerState
    format: Format
    max_tokens: int

    @property
    def project(self) -> Project:
        return self.server.project
