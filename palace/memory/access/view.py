"""Which space of memory a caller works in, and as whom."""

import re
from typing import NamedTuple

from palace.errors import PalaceError
from palace.memory.access.rights import Principal
from palace.memory.records import PROJECT

GLOBAL = "global"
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
    import getpass

    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "user"
