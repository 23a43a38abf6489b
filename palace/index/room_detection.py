"""Cut the folder tree into rooms, few enough to read as a list."""

import sqlite3
from collections import Counter, defaultdict

from palace.index.roles import Role
from palace_scanners.imports import folder_of, folders_above

MAX_ROOMS = 40
SPLIT_ABOVE_FILES = 12
MIN_ROOM_FILES = 2


def detect_rooms(connection: sqlite3.Connection) -> dict[str, str]:
    """Folders, each with its room's name."""
    sources: Counter[str] = Counter()
    children: defaultdict[str, set[str]] = defaultdict(set)
    for path, role in connection.execute("SELECT path, role FROM files"):
        for folder in folders_above(path):
            sources[folder] += role == Role.SOURCE
            if folder:
                children[folder_of(folder)].add(folder)
    rooms = {folder for folder in children[""] if not folder.startswith(".")}
    pending = set(rooms)
    while pending and len(rooms) < MAX_ROOMS:
        folder = max(sorted(pending), key=sources.__getitem__)
        pending.remove(folder)
        parts = sorted(
            (c for c in children[folder] if sources[c] >= MIN_ROOM_FILES), key=lambda c: (-sources[c], c)
        )
        if sources[folder] > SPLIT_ABOVE_FILES or any(sources[part] == sources[folder] for part in parts):
            parts = parts[: MAX_ROOMS - len(rooms)]
            rooms.update(parts)
            pending.update(parts)
    return {folder: folder for folder in sorted(rooms)}
