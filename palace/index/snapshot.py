"""Reading one finished scan, and the caches of what has been read from it."""

import functools
import gc
import sqlite3
import threading
from collections.abc import Callable, Hashable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import msgspec

from palace.index import postings
from palace.index.blobs import unpack
from palace.index.chunk_terms import ChunkTerms, stem_of
from palace.index.database import get_meta
from palace.index.floor_plan import FloorPlan
from palace.index.postings import Field, keys_of
from palace.index.words import files_with_words
from palace.workspace.config.languages import LanguageRules, declared_language
from palace.workspace.files.reading import SkipReason, read_source
from palace.workspace.listing import excluded_paths
from palace.workspace.secrets.masking import Span, mask_spans
from palace.workspace.workspace import Workspace
from palace_outputs.blocks import MASK
from palace_scanners.facts import Import, References, Symbol
from palace_scanners.language import Language
from palace_scanners.languages import LANGUAGES, language_of
from palace_scanners.terms import terms_of

if TYPE_CHECKING:
    from cachetools import LRUCache

    from palace.index.history.tracing import Target
    from palace.index.history.view import History

_CODE_SUFFIXES = [suffix for language in LANGUAGES if language.grammar for suffix in language.suffixes]
_SYMBOLS = msgspec.msgpack.Decoder(list[Symbol])
_IMPORTS = msgspec.msgpack.Decoder(list[Import])
_REFERENCES = msgspec.msgpack.Decoder(References)
_decode_spans = msgspec.msgpack.Decoder(list[Span]).decode
_CHUNKS = msgspec.msgpack.Decoder(ChunkTerms)


T = TypeVar("T")


def decode_imports(data: bytes) -> list[Import]:
    return _IMPORTS.decode(data) if data else []


class ChangedWhileReadingError(Exception):
    """A file no longer has its indexed hash. The answer must start again from a fresh index."""


class Summary(msgspec.Struct, frozen=True):
    """What the last scan recorded about itself."""

    scan_id: str
    generation: str
    """A random id that is new after every change to the tables, even a revert. Caches are keyed on it."""
    scan_time: str
    commit: str | None
    file_count: int
    symbol_count: int
    relationship_count: int
    skipped: dict[str, str]


def read_summary(connection: sqlite3.Connection) -> Summary:
    return msgspec.msgpack.decode(get_meta(connection, "summary"), type=Summary)


class FileEntry(NamedTuple):
    id: int
    path: str
    segment: int
    role: int
    body_length: int
    path_length: int
    names_length: int


class FileDetails(NamedTuple):
    language: str
    line_count: int
    doc: str
    hash: str
    encoding: str
    package: str


class Catalog:
    """Every indexed file. A server keeps it for as long as the index is unchanged."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        rows = connection.execute(f"SELECT {', '.join(FileEntry._fields)} FROM files").fetchall()
        self.by_id = {row[0]: tuple.__new__(FileEntry, row) for row in rows}
        self.by_path = {entry.path: entry for entry in self.by_id.values()}
        self.segment_of = {row[0]: row[2] for row in rows}
        body, path, names, chunk = connection.execute(
            """SELECT avg(body_length), avg(path_length), avg(nullif(names_length, 0)),
            total(chunks_length) / sum(chunk_count) FROM files"""
        ).fetchone()
        self.mean_length = {Field.BODY: body or 1.0, Field.PATH: path or 1.0, Field.NAMES: names or 1.0}
        self.mean_chunk_length: float = chunk or 1.0

    @functools.cached_property
    def by_name(self) -> dict[str, list[FileEntry]]:
        groups: dict[str, list[FileEntry]] = {}
        for path, entry in self.by_path.items():
            groups.setdefault(path.rpartition("/")[2], []).append(entry)
        return groups

    def modules_ending(self, parts: list[str]) -> list[FileEntry]:
        """Files whose path, without its suffix, ends with these names."""
        ending = "/" + "/".join(parts)
        namesakes = (file for suffix in _CODE_SUFFIXES for file in self.by_name.get(parts[-1] + suffix, ()))
        return [file for file in namesakes if f"/{file.path}".rpartition(".")[0].endswith(ending)]


class _ScanCaches:
    """Decoded rows of one generation of the index, which all answers share and none may modify."""

    def __init__(self, generation: str) -> None:
        from cachetools import LRUCache  # `check` reads no rows, and need not load it

        self.generation = generation
        self.catalog: Catalog | None = None
        self.secrets: dict[int, bytes] | None = None
        self.rooms: LRUCache[Hashable, FloorPlan] = LRUCache(1)
        self.room_names: LRUCache[Hashable, list[str]] = LRUCache(1)
        self.wholes: LRUCache[Hashable, Any] = LRUCache(4)
        # Each limit, in the unit of the size function beside it, comes to about 20 MB.
        self.postings: LRUCache[Hashable, dict[int, int]] = LRUCache(400_000, lambda counts: len(counts) + 6)
        self.symbols: LRUCache[Hashable, list[Symbol]] = LRUCache(50_000, lambda symbols: len(symbols) + 1)
        self.chunk_terms: LRUCache[Hashable, ChunkTerms] = LRUCache(
            20_000_000, lambda terms: 500 + 3 * len(terms.keys)
        )
        self.details: LRUCache[Hashable, FileDetails] = LRUCache(40_000)
        self.neighbours: LRUCache[Hashable, list[FileEntry]] = LRUCache(
            2_000_000, lambda files: len(files) + 25
        )
        # This one comes to about 40 MB, which holds the scopes of some 200 large files.
        self.derived: LRUCache[Hashable, tuple[Any, int]] = LRUCache(100_000, lambda kept: kept[1])
        self._lock = threading.Lock()

    def get(self, cache: "LRUCache[Hashable, T]", key: Hashable, read: Callable[[], T]) -> T:
        """Return the cached value, or read and cache it. Other threads don't wait for the read."""
        with self._lock:
            value = cache.get(key)
        if value is None:
            value = read()
            if cache.getsizeof(value) <= cache.maxsize:
                with self._lock:
                    cache[key] = value
        return value


class Caches:
    """What a process keeps from one answer to the next, for as long as the index is unchanged."""

    def __init__(self) -> None:
        self._current: _ScanCaches | None = None
        self._summary: tuple[sqlite3.Connection, int, Summary] | None = None

    def summary(self, connection: sqlite3.Connection) -> Summary:
        """The summary names every skipped file, so it is decoded again only after a write to the database."""
        (version,) = connection.execute("PRAGMA data_version").fetchone()
        kept = self._summary
        if kept is None or kept[:2] != (connection, version):
            kept = self._summary = connection, version, read_summary(connection)
        return kept[2]

    def for_generation(self, generation: str) -> _ScanCaches:
        current = self._current
        if current is None or current.generation != generation:
            replaces = current is not None
            current = self._current = _ScanCaches(generation)
            # What was built on the old scan has cycles. Freed now, its memory is used again for the new one.
            if replaces:
                gc.collect()
        return current


class Index:
    """A consistent view of the index, which lasts for one answer and one read transaction.

    What its methods return is cached and shared with later answers, so callers must not modify it.
    """

    def __init__(
        self,
        connection: sqlite3.Connection,
        workspace: Workspace,
        caches: Caches,
        open_history: Callable[[], "History"],
    ) -> None:
        self.connection = connection
        self.workspace = workspace
        self._caches = caches
        self._open_history = open_history
        self._symbols: dict[int, list[Symbol]] = {}
        self._texts: dict[int, str] = {}
        self._lines: dict[int, list[str]] = {}

    @functools.cached_property
    def summary(self) -> Summary:
        return self._caches.summary(self.connection)

    @functools.cached_property
    def excluded(self) -> list[str]:
        """The files that the `exclude` setting hides. No scan records them, so they are listed now."""
        return excluded_paths(self.workspace)

    @functools.cached_property
    def history(self) -> "History":
        """The commits of HEAD. It is empty outside git, and until it has been built."""
        return self._open_history()

    @functools.cached_property
    def _shared(self) -> _ScanCaches:
        return self._caches.for_generation(self.summary.generation)

    @functools.cached_property
    def catalog(self) -> Catalog:
        self._shared.catalog = self._shared.catalog or Catalog(self.connection)
        return self._shared.catalog

    @functools.cached_property
    def rooms(self) -> FloorPlan:
        def read() -> FloorPlan:
            detected = msgspec.msgpack.decode(get_meta(self.connection, "rooms"), type=dict[str, str])
            return FloorPlan(detected, curated)

        curated = self.workspace.curated_rooms
        return self._shared.get(self._shared.rooms, curated, read)

    @functools.cached_property
    def room_names(self) -> list[str]:
        def read() -> list[str]:
            return self.rooms.names(path for (path,) in self.connection.execute("SELECT path FROM files"))

        return self._shared.get(self._shared.room_names, self.rooms, read)

    def whole(self, key: Hashable, build: Callable[[], T]) -> T:
        """Like `derived`, for one of the few views of all files, which are kept whatever their size."""
        kept: T = self._shared.get(self._shared.wholes, key, build)
        return kept

    def derived(self, key: Hashable, build: Callable[[], T], rows: Callable[[T], int]) -> T:
        """Keep what a caller builds from the index for later answers. `rows` counts the records in it.

        The value may not hold on to this `Index`, which lasts for one answer only.
        """
        kept: tuple[T, int] = self._shared.get(
            self._shared.derived, key, lambda: (value := build(), rows(value))
        )
        return kept[0]

    def languages(self) -> dict[str, int]:
        return dict(
            self.connection.execute("SELECT language, count(*) FROM files GROUP BY 1 ORDER BY 2 DESC, 1")
        )

    def postings(self, field: Field, term: str) -> dict[int, int]:
        key, catalog = postings.key_of(field, term), self.catalog
        return self._shared.get(
            self._shared.postings,
            key,
            lambda: postings.read(self.connection, key, catalog.segment_of),
        )

    def symbols(self, file: FileEntry) -> list[Symbol]:
        if file.id not in self._symbols:
            self._symbols[file.id] = self._shared.get(
                self._shared.symbols,
                file.id,
                lambda: unpack(self._blob("SELECT symbols FROM facts", file), _SYMBOLS),
            )
        return self._symbols[file.id]

    def partly_parsed(self) -> list[str]:
        """The paths of the files in which a grammar met a syntax error."""
        rows = self.connection.execute("SELECT path FROM partly_parsed JOIN files ON id = file")
        return sorted(path for (path,) in rows)

    def unparsed(self) -> dict[str, str]:
        """The paths of the files that are indexed as text because parsing failed, each with the reason."""
        return dict(
            self.connection.execute("SELECT path, reason FROM unparsed JOIN files ON id = file ORDER BY path")
        )

    def import_statements(self, file: FileEntry) -> list[Import]:
        return decode_imports(self._blob("SELECT imports FROM facts", file))

    def references(self, file: FileEntry) -> References:
        return unpack(self._blob("SELECT data FROM uses", file), _REFERENCES)

    def chunk_terms(self, file: FileEntry) -> ChunkTerms:
        def read() -> ChunkTerms:
            terms = unpack(self._blob("SELECT data FROM chunks", file), _CHUNKS)
            terms.add_everywhere(keys_of(Field.BODY, terms_of(stem_of(file.path))))
            return terms

        return self._shared.get(self._shared.chunk_terms, file.id, read)

    def _blob(self, select: str, file: FileEntry) -> bytes:
        data: bytes = self.connection.execute(f"{select} WHERE file = ?", (file.id,)).fetchone()[0]
        return data

    def language_of(self, path: str) -> Language:
        """Return the language that the settings or the name give a path, which need not be indexed."""
        return language_of(path, declared=declared_language(self._language_rules, path))

    @functools.cached_property
    def _language_rules(self) -> LanguageRules:
        return self.workspace.language_rules

    def details(self, file: FileEntry) -> FileDetails:
        select = f"SELECT {', '.join(FileDetails._fields)} FROM files JOIN stamps USING (path) WHERE id = ?"
        return self._shared.get(
            self._shared.details,
            file.id,
            lambda: FileDetails(*self.connection.execute(select, (file.id,)).fetchone()),
        )

    def text(self, file: FileEntry) -> str:
        """A file's text, with the secrets that the scan found masked. Lines keep their numbers."""
        text = self.unmasked_text(file)
        return mask_spans(text, _decode_spans(spans)) if (spans := self._secrets.get(file.id)) else text

    def is_masked(self, file: FileEntry, part: str) -> bool:
        """Say whether a part of a file's text has a mask in place of a secret."""
        return MASK in part and file.id in self._secrets

    @functools.cached_property
    def _secrets(self) -> dict[int, bytes]:
        if self._shared.secrets is None:
            self._shared.secrets = dict(self.connection.execute("SELECT file, spans FROM secrets"))
        return self._shared.secrets

    def unmasked_text(self, file: FileEntry) -> str:
        """Read a file from the working tree, and check that it is what was indexed.

        This is only for code that needs the scanner's offsets. None of it may reach an answer.
        """
        if file.id not in self._texts:
            details = self.details(file)
            source = read_source(self.workspace.root, file.path, lambda _: details.encoding)
            if isinstance(source, SkipReason) or source.hash != details.hash:
                raise ChangedWhileReadingError(file.path)
            self._texts[file.id] = source.text
        return self._texts[file.id]

    def trace_target(self, file: FileEntry, lines: tuple[int, int] | None) -> "Target":
        """Describe a file or its lines to the tracer, to which a masked line would look like an edit."""
        from palace.index.history.tracing import Target

        return Target(file.path, self.unmasked_text(file), self.details(file).encoding, lines)

    def lines(self, file: FileEntry) -> list[str]:
        if file.id not in self._lines:
            self._lines[file.id] = self.text(file).split("\n")
        return self._lines[file.id]

    def release(self) -> None:
        """End the answer. The resolver's cycles keep an index alive until a rare garbage collection, and it
        must not keep the caches of an outdated scan alive with it.
        """
        vars(self).pop("_shared", None)
        self._symbols.clear()
        self._texts.clear()
        self._lines.clear()

    def imports(self, file: FileEntry) -> list[FileEntry]:
        return self._files("SELECT target FROM imports WHERE source = ?", file.id)

    def importers(self, file: FileEntry) -> list[FileEntry]:
        return self._files("SELECT source FROM imports WHERE target = ?", file.id)

    def edges(self) -> Iterator[tuple[int, int]]:
        return self.connection.execute("SELECT source, target FROM imports")

    def files_naming(self, fragment: str) -> list[FileEntry]:
        """Files that define a symbol with this text in its qualified name, in any letter case."""
        return self._files("SELECT file FROM names WHERE instr(names, ?)", fragment.lower())

    def files_with_words(self, text: str) -> list[FileEntry]:
        """Every file that holds each whole word of a text, and by chance a few more."""

        def read() -> list[FileEntry]:
            found = map(self.catalog.by_id.__getitem__, files_with_words(self.connection, text))
            return sorted(found, key=lambda file: file.path)

        return self._shared.get(self._shared.neighbours, ("words", text), read)

    def _files(self, select: str, argument: object) -> list[FileEntry]:
        def read() -> list[FileEntry]:
            found = (
                self.catalog.by_id[file_id] for (file_id,) in self.connection.execute(select, (argument,))
            )
            return sorted(found, key=lambda file: file.path)

        return self._shared.get(self._shared.neighbours, (select, argument), read)
