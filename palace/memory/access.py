"""Who is asking, and which subtrees of memory they may read, write or own."""

import getpass
import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from palace.errors import PalaceError
from palace.memory.records import PROJECT

Right = Literal["read", "write", "owner"]
RIGHTS: tuple[Right, ...] = ("read", "write", "owner")
"""Each includes those before it."""
CODE = "/code"
"""No record need be here: reading it stands for reading the checkout."""
NEEDS_CODE = f"This needs `read` on {CODE}. Ask one of its owners for a grant."


class Access(NamedTuple):
    grants: Mapping[str, Right]
    """By the top of each subtree."""
    prefix: str = ""
    """What the caller writes before these paths."""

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
    """A service has no home."""
    grants: Mapping[str, Mapping[str, Right]]
    """By the key of each space, with those of its groups."""

    def access_to(self, key: str) -> Access:
        return Access(self.grants.get(key, {}))


PERSONAL_SPACE = "global"
"""The space that is personal memory itself."""


class View(NamedTuple):
    space: str = PROJECT
    principal: Principal | None = None
    """None is the user at this machine, who holds every right."""
    code_space: str = PROJECT
    """Where a grant on /code counts, besides the project's space."""


def checked_space(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,62}", name):
        raise PalaceError(f"{name[:80]!r} can't name a space. Use up to 63 small letters, digits, - and _.")
    return name


def local_user() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "user"
