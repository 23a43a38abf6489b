"""Who is asking, in which space of memory, and which subtrees they may read, write or own.

A principal is a user or a service that reaches a shared server with a token. A space is a separate set of
records: the project's, a person's own, or one with a name that the team chose.
"""

import getpass
import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from palace.errors import PalaceError
from palace.memory.records import PROJECT

Right = Literal["read", "write", "owner"]
RIGHTS: tuple[Right, ...] = ("read", "write", "owner")
"""The rights from weakest to strongest. Each includes those before it."""
CODE = "/code"
"""A path that holds no records. A grant of `read` on it allows reading the checkout's code."""
NEEDS_CODE = f"This needs `read` on {CODE}. Ask one of its owners for a grant."


class Access(NamedTuple):
    """The rights that one principal holds in one space."""

    grants: Mapping[str, Right]
    """Maps the path at the top of a subtree to the right held on all of it."""
    prefix: str = ""
    """Put before paths in error messages: `~` for personal memory."""

    def subtrees(self, right: Right) -> list[str]:
        return [path for path, held in self.grants.items() if RIGHTS.index(held) >= RIGHTS.index(right)]

    def allows(self, path: str, right: Right) -> bool:
        return any(f"{path}/".startswith(f"{top.rstrip('/')}/") for top in self.subtrees(right))

    def require(self, path: str, right: Right) -> None:
        if not self.allows(path, right):
            raise PalaceError(
                f"You don't have `{right}` on {self.prefix}{path}. Ask one of its owners for a grant."
            )


class Principal(NamedTuple):
    name: str
    is_service: bool
    """A service has no personal memory."""
    grants: Mapping[str, Mapping[str, Right]]
    """The principal's own grants and those of its groups, for each space by its database key."""

    def access_to(self, key: str) -> Access:
        return Access(self.grants.get(key, {}))


PERSONAL_SPACE = "global"
"""The released name, as in `--space global`, of the space that is the caller's personal memory."""


class View(NamedTuple):
    """The space in which a caller works, and as whom."""

    space: str = PROJECT
    principal: Principal | None = None
    """None is the user at this machine, who holds every right."""
    code_space: str = PROJECT
    """A grant on /code counts if it is in this space or in the project's."""


def checked_space(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,62}", name):
        raise PalaceError(f"{name[:80]!r} can't name a space. Use up to 63 small letters, digits, - and _.")
    return name


def local_user() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "user"
