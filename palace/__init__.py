"""Palace is a code index and memory for AI coding agents.

Only the names exported here are public. Start at `Palace` in `api.py` to use it as a library, or at
docs/architecture.md to change it.
"""

from typing import TYPE_CHECKING

from palace.errors import PalaceError
from palace.version import __version__

if TYPE_CHECKING:
    from palace.api import Palace

__all__ = ["Palace", "PalaceError", "__version__"]


def __getattr__(name: str) -> "type[Palace]":
    # Loaded on first use, because every command and worker imports this package.
    if name == "Palace":
        from palace.api import Palace

        return Palace
    raise AttributeError(f"module 'palace' has no attribute {name!r}")
