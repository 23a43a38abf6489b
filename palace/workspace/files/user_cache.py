"""The user's cache folder, which holds what several projects share."""

import os
from pathlib import Path

from palace.workspace.files.safe_io import is_read_only


def user_cache() -> Path:
    import platformdirs

    chosen = os.path.expanduser(os.environ.get("PALACE_HOME", ""))
    return Path(os.path.realpath(chosen or platformdirs.user_cache_path("palace", appauthor=False)))


def shared_cache(top: Path) -> Path | None:
    """Return the folder that scans share, unless it lies in this checkout, which could then supply it."""
    folder = user_cache() / "scans"
    return None if Path(os.path.realpath(folder)).is_relative_to(top) else folder


def spare_index_folder(root: Path) -> Path | None:
    """Return a folder for a read-only project's index, if that can be written."""
    import hashlib

    folder = user_cache() / "indexes" / hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
    return None if is_read_only(folder) else folder
