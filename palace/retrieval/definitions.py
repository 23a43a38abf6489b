"""Finding symbols by name."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from palace.index.postings import Field
from palace.index.snapshot import FileEntry, Index
from palace_scanners.facts import VALUE_KINDS, Symbol

_SEPARATOR = re.compile(r"::|(?<=\w)#|->|\\")


class Definition(NamedTuple):
    file: FileEntry
    position: int
    """In the file's list of symbols."""
    symbol: Symbol

    @property
    def key(self) -> tuple[int, int]:
        return self.file.id, self.position

    @property
    def identity(self) -> tuple[int, str]:
        """The file's id and the qualified name. Overloads share it, and so count as one function."""
        return self.file.id, self.symbol.qualified

    def __hash__(self) -> int:
        return hash(self.key)


def canonical(name: str) -> str:
    """`Shop::open()` and `Shop#open` are both written `Shop.open`."""
    return _SEPARATOR.sub(".", name.strip().strip("`").lstrip("\\").removesuffix("()"))


def definitions_in(index: Index, files: Iterable[FileEntry]) -> list[Definition]:
    return [Definition(file, n, symbol) for file in files for n, symbol in enumerate(index.symbols(file))]


def definitions_named(index: Index, name: str, file: FileEntry | None = None) -> list[Definition]:
    """Likeliest first. The name may be bare, `Class.method`, or led by its module or package."""
    spellings = dict.fromkeys((name.strip(), canonical(name)))
    last_names = {part.lower() for s in spellings for part in (s, s.rpartition(".")[2])}
    ids = {file_id for last in last_names for file_id in index.postings(Field.DEFINES, last)}
    files = [file] if file else [index.catalog.by_id[file_id] for file_id in ids]
    candidates = [d for d in definitions_in(index, files) if d.symbol.name.lower() in last_names]
    for fold in (str, str.lower):
        endings = tuple(f".{fold(spelling)}" for spelling in spellings)
        if found := [
            d
            for d in candidates
            if d.symbol.name in spellings or any(fold(n).endswith(endings) for n in _full_names(index, d))
        ]:
            return sorted(found, key=lambda d: _prominence(index, d, canonical(name)))
    return []


def _full_names(index: Index, definition: Definition) -> Iterator[str]:
    """The name led by the file's path, and by its declared package or its folder."""
    path, name = definition.file.path, definition.symbol.qualified
    yield f".{path.rpartition('.')[0].removesuffix('/__init__').replace('/', '.')}.{name}"
    yield f".{canonical(index.details(definition.file).package)}.{name}"
    yield f".{path.rpartition('/')[0].replace('/', '.')}.{name}"


def _prominence(index: Index, definition: Definition, name: str) -> tuple[object, ...]:
    file, _, symbol = definition
    minor = symbol.kind in VALUE_KINDS or symbol.kind == "section"
    # Of a function's overloads, the longest is the one with the body.
    size = symbol.line - symbol.end_line
    return (
        file.role,
        minor,
        symbol.declaration,
        symbol.qualified != name,
        -len(index.importers(file)),
        file.path,
        size,
    )
