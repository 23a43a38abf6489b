"""Which space of memory a caller works in."""

import getpass
import re
from contextlib import suppress
from dataclasses import dataclass

from palace.memory.records import PROJECT
from palace.workspace.errors import PalaceError

GLOBAL = "global"
"""The space that is personal memory itself."""


@dataclass(frozen=True)
class View:
    space: str = PROJECT

    @property
    def principal_name(self) -> str:
        with suppress(OSError, KeyError):
            return getpass.getuser()
        return "user"

    def rights(self) -> dict[str, str]:
        return {"/": "owner", "~": "owner"}


def checked_space(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,62}", name):
        raise PalaceError(f"{name[:80]!r} can't name a space. Use up to 63 small letters, digits, - and _.")
    return name
