"""Which files the copies were made from. It shares their database, so the two always agree."""

import hashlib
import time

import msgspec

from palace.memory.records import Record, Selection
from palace.memory.storage.store import Store
from palace.version import __version__

_SPACE = "ledger"
_SUMMARIES, _ENTRIES = "/ledger/summaries", "/ledger/entries"
# A kind that is never searched. Its own space keeps it out of every answer.
_KIND = "activity"


class Summary(msgspec.Struct):
    """All that is read about a folder when nothing in it has changed."""

    digest: str = ""
    file_count: int = 0
    checked_at: float = 0
    problems: list[str] = []


class Entry(msgspec.Struct):
    stamp: str
    ids: list[str] = []
    claimed_id: str = ""
    problem: str = ""


def digest_of(stamps: dict[str, str]) -> str:
    return hashlib.sha256(msgspec.json.encode([__version__, stamps], order="sorted")).hexdigest()


class Manifest:
    def __init__(self, copies: Store) -> None:
        self._store = Store(copies.database, _SPACE)

    def summaries(self) -> dict[str, Summary]:
        """By the folder's place in the tree of memory."""
        records = self._store.find(Selection(path=_SUMMARIES))
        return {record.id: msgspec.json.decode(record.body, type=Summary) for record in records}

    def entries(self, place: str) -> dict[str, Entry]:
        """What another release read is read again."""
        record = self._store.get(f"{place}/")
        entries = msgspec.json.decode(record.body, type=dict[str, Entry]) if record else {}
        if record and record.author != __version__:
            return {name: Entry("", entry.ids) for name, entry in entries.items()}
        return entries

    def save(self, place: str, entries: dict[str, Entry], problems: list[str]) -> Summary:
        digest = digest_of({name: entry.stamp for name, entry in entries.items()})
        self._put(f"{place}/", _ENTRIES, entries)
        return self.confirm(place, Summary(digest, len(entries), problems=problems))

    def confirm(self, place: str, summary: Summary) -> Summary:
        summary.checked_at = time.time()
        self._put(place, _SUMMARIES, summary)
        return summary

    def forget(self, place: str) -> None:
        self._store.delete([place, f"{place}/"])

    def _put(self, key: str, path: str, value: object) -> None:
        with self._store.transaction():
            self._store.delete([key])
            body = msgspec.json.encode(value).decode()
            self._store.restore(Record.new(_KIND, path, body, id=key, author=__version__))
