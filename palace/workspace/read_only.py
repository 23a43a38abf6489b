"""Where the index goes when the project's own folder can't be written."""

import os
from pathlib import Path


def is_read_only(folder: Path) -> bool:
    """A folder that doesn't exist yet is judged by the nearest one above it."""
    nearest = next((each for each in (folder, *folder.parents) if os.path.isdir(each)), folder)
    return not os.access(nearest, os.W_OK)


def spare_index_folder(root: Path) -> Path | None:
    """In the user's cache, if that can be written."""
    import hashlib

    import platformdirs

    chosen = os.path.expanduser(os.environ.get("PALACE_HOME", ""))
    cache = Path(os.path.realpath(chosen or platformdirs.user_cache_path("palace", appauthor=False)))
    folder = cache / "indexes" / hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
    return None if is_read_only(folder) else folder
