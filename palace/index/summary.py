"""What the last scan recorded about itself."""

import sqlite3

import msgspec

from palace.index.database import get_meta


class Summary(msgspec.Struct, frozen=True):
    scan_id: str
    generation: str
    """Differs after every change to the tables, even one that gives an old scan id back. Caches key on it."""
    scan_time: str
    commit: str | None
    file_count: int
    symbol_count: int
    relationship_count: int
    skipped: dict[str, str]


def read_summary(connection: sqlite3.Connection) -> Summary:
    return msgspec.msgpack.decode(get_meta(connection, "summary"), type=Summary)
