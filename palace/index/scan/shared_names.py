"""Links a file to those whose names it mentions, in languages where that takes no import."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, compress
from typing import NamedTuple

import msgspec

from palace.index import postings
from palace.index.blobs import unpack
from palace.index.postings import Field, key_of
from palace.index.roles import Role
from palace.index.scan.records import Exports
from palace_scanners.imports import ImportRules
from palace_scanners.languages import BY_NAME
from palace_scanners.terms import word_terms

MAX_DEFINERS = 2
"""If more visible files than this define a name, mentioning the name links to none of them."""
MAX_NAMESAKES = 200
MAX_LOOKUPS = 3000
"""For more names than this, reading every file's list is quicker than asking the postings."""
WORDS_AT_ONCE = 300_000
"""Files are linked in groups that mention about this many words, which bounds the memory."""

_EXPORTS = msgspec.msgpack.Decoder(Exports)
_MENTIONS = msgspec.msgpack.Decoder(list[str])

Definers = dict[str, list[tuple[str, str, bool]]]
"""Maps a name to each file that exports it, the name's owner there, and whether the file is surely a test."""


class User(NamedTuple):
    id: int
    path: str
    family: str
    role: int
    rules: ImportRules
    packages: list[tuple[str, ...]]
    """The files of each package that it imports."""


def exports_of(packed: bytes | None) -> set[tuple[str, str]]:
    """Return each exported name with its owner."""
    exports = unpack(packed, _EXPORTS) if packed else Exports([], [])
    return set(zip(exports.names, exports.owners, strict=True))


def files_mentioning(connection: sqlite3.Connection, names: set[str]) -> list[int]:
    if not names:
        return []
    candidates = None
    if len(names) <= MAX_LOOKUPS and all(terms := [word_terms(n.encode("utf-8", "replace")) for n in names]):
        candidates = [*_holders(connection, Field.BODY, [each[-1] for each in terms], least=1)]
    rows = connection.execute(f"SELECT file, mentions FROM shared {_among(candidates)}")
    return [file_id for file_id, mentions in rows if not names.isdisjoint(unpack(mentions, _MENTIONS))]


def _holders(connection: sqlite3.Connection, field: Field, terms: Iterable[str], least: int) -> set[int]:
    segment_of = dict(connection.execute("SELECT id, segment FROM files"))
    lists = (postings.read(connection, key_of(field, term), segment_of) for term in terms)
    return {file_id for counts in lists for file_id, count in counts.items() if count >= least}


def _among(ids: list[int] | None) -> str:
    return "" if ids is None else f"WHERE file IN ({','.join(map(str, ids))})"


class SharedNames:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._users: defaultdict[str, list[User]] = defaultdict(list)

    def add(self, user: User) -> None:
        self._users[user.family].append(user)

    def links(self) -> Iterator[tuple[int, set[str]]]:
        """Yield each added file's id with the files whose names it uses."""
        for family, users in self._users.items():
            while users:
                group: list[User] = []
                words: set[str] = set()
                while users and len(words) < WORDS_AT_ONCE:
                    group.append(users.pop())
                    words.update(unpack(self._column("mentions", group[-1]), _MENTIONS))
                definers = self._definers(family, words)
                yield from ((user.id, self._used_by(user, definers)) for user in group)

    def _column(self, name: str, user: User) -> bytes:
        row = self._connection.execute(f"SELECT {name} FROM shared WHERE file = ?", (user.id,)).fetchone()
        data: bytes = row[0]
        return data

    def _definers(self, family: str, words: set[str]) -> Definers:
        candidates = None
        if len(words) <= MAX_LOOKUPS:
            candidates = [*_holders(self._connection, Field.DEFINES, map(str.lower, words), least=2)]
        rows = self._connection.execute(
            f"""SELECT path, language, presumed_role = {Role.TEST:d} AND NOT is_guess, exports
            FROM shared CROSS JOIN files ON id = file {_among(candidates)}"""
        )
        definers: Definers = defaultdict(list)
        for path, language, is_test, packed in rows:
            if BY_NAME[language].family == family:
                exports = unpack(packed, _EXPORTS)
                pairs = zip(exports.names, exports.owners, strict=True)
                for name, owner in compress(pairs, map(words.__contains__, exports.names)):
                    definers[name].append((path, owner, is_test))
        return {name: files for name, files in definers.items() if len(files) <= MAX_NAMESAKES}

    def _used_by(self, user: User, definers: Definers) -> set[str]:
        mentions = unpack(self._column("mentions", user), _MENTIONS)
        owners = {"", *mentions, *unpack(self._column("exports", user), _EXPORTS).unowned()}
        path, sees, is_source = user.path, user.rules.sees, user.role == Role.SOURCE
        imported = {path, *chain.from_iterable(user.packages)}
        used: set[str] = set()
        for files in filter(None, map(definers.get, mentions)):
            visible = set()
            for other, owner, is_test in files:
                if (
                    owner in owners
                    and not (is_test and is_source)
                    and (other in imported or sees(path, other))
                ):
                    visible.add(other)
                    if other == path or len(visible) > MAX_DEFINERS:
                        break
            else:
                used |= visible
        return used
