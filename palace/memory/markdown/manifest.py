"""Records which version of each Markdown file the copies were made from.

It lives in the same database as the copies, and is written in the same transaction, so the two always agree.
"""

import hashlib
import time

import msgspec

from palace.memory.records import Record, Selection
from palace.memory.storage.store import Store
from palace.version import __version__

_SPACE = "ledger"
_SUMMARIES, _ENTRIES = "/ledger/summaries", "/ledger/entries"
# The manifest is stored as records of a kind that is never searched, in a space that no answer reads.
_KIND = "activity"


class Summary(msgspec.Struct):
    """The state of a whole folder. When no file in the folder has changed, nothing else needs to be read."""

    digest: str = ""
    file_count: int = 0
    checked_at: float = 0
    problems: list[str] = []


class Entry(msgspec.Struct):
    """The state of one file: its stamp, the ids of its copies, and why it was left out, if it was."""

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
        """Each folder's summary, by the folder's path in memory's tree."""
        records = self._store.find(Selection(path=_SUMMARIES))
        return {record.id: msgspec.json.decode(record.body, type=Summary) for record in records}

    def entries(self, place: str) -> dict[str, Entry]:
        """A folder's entries by file name. Those written by another release lose their stamps, to be read
        again.
        """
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
