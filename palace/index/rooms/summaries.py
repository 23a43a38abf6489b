"""A one-line summary of a room, taken from its own documentation where it has any."""

import re
from collections import Counter
from collections.abc import Iterator

from palace.index.floor_plan import ROOT_ROOM
from palace.index.roles import Role
from palace.index.rooms.contents import SUPPORTING, RoomFiles, plain, stem
from palace.index.rooms.folder_tree import is_manifest
from palace.index.rooms.guides import folder_descriptions
from palace.index.rooms.prose import first_sentence, opening_sentence
from palace.index.snapshot import FileEntry
from palace_scanners.facts import NO_SYMBOL, Symbol
from palace_scanners.imports import folder_of, join

MAX_FILES_READ = 8
MAX_NAMES = 5
SMALL_ROOM_FILES = 4
"""The main type of a room this small speaks for all of it."""

_FRONT_DOORS = ("__init__.py", "doc.go", "lib.rs", "mod.rs", "package-info.java", "index.ts", "index.js")
_READMES = ("README.md", "README.rst", "README", "README.txt", "readme.md", "Readme.md")
_TYPE_KINDS = {"class", "struct", "interface", "trait", "enum", "protocol", "record"}
_WITHOUT_SOURCE = {
    Role.TEST: "Tests.",
    Role.DOCS: "Documentation.",
    Role.EXAMPLE: "Examples.",
    Role.VENDORED: "Vendored code.",
    Role.GENERATED: "Generated files.",
    Role.CONFIG: "Configuration.",
    Role.DATA: "Data files.",
}
_UNTELLING = {"init", "index", "mod", "lib", "main", "base", "src", "core", "module", "doc", "apps"}


def summary(room: RoomFiles) -> str:
    # The README of a folder of tests or docs says how to run them, not what they are.
    has_own_words = bool(room.sources) or room.name == ROOT_ROOM
    if has_own_words and (said := next(filter(None, _own_words(room)), "")):
        return said
    if room.sources:
        return _from_main_type(room) or _from_parts(room)
    roles = Counter(Role(file.role) for file in room.files)
    return _WITHOUT_SOURCE.get(roles.most_common(1)[0][0], "Build tooling.") if roles else ""


def _own_words(room: RoomFiles) -> Iterator[str]:
    """Yield sentences that describe the room, the best first: from manifests, docstrings and guides."""
    index = room.index
    for file in room.files:
        if is_manifest(file.path) and folder_of(file.path) == room.home:
            yield first_sentence(room.read_manifest(file).description())
    yield from (_file_doc(room, file) for file in _named(room, _FRONT_DOORS))
    # A crate's docs are Markdown, and the index keeps only their first paragraph, which is often a title.
    for file in _named(room, ("lib.rs",)):
        yield opening_sentence([line[4:] for line in index.lines(file) if line.startswith("//!")])
    # Go allows the package's comment in any of its files.
    for file in room.sources:
        is_go = file.path.endswith(".go") and folder_of(file.path) == room.home
        if is_go and index.details(file).doc.startswith("Package "):
            yield _file_doc(room, file)
    yield from (opening_sentence(index.lines(file)) for file in _named(room, _READMES))
    described = index.whole("folder descriptions", lambda: folder_descriptions(index))
    yield from (described.get(home, "") for home in room.homes)
    for file in room.central:
        if len(room.sources) == 1 or (plain(stem(file)) == room.topic and folder_of(file.path) in room.homes):
            yield _file_doc(room, file)


def _file_doc(room: RoomFiles, file: FileEntry) -> str:
    sentence = first_sentence(room.index.details(file).doc)
    # The room's name stands beside its summary, so the opening that names it again can go.
    rest = re.sub(r"^(?:Package \w+|This (?:package|module|crate)) (?:is )?(?=[a-z]+ )", "", sentence)
    return sentence if rest == sentence else rest[0].upper() + rest[1:]


def _named(room: RoomFiles, names: tuple[str, ...]) -> list[FileEntry]:
    paths = (join(home, name) for home in room.homes for name in names)
    return [room.by_path[path] for path in paths if path in room.by_path]


def _from_main_type(room: RoomFiles) -> str:
    """The doc of the type that the room is named after, or else of the main type of its main file."""
    types = [
        (file, symbol)
        for file in room.central[:MAX_FILES_READ]
        for symbol in _definitions(room, file)
        if symbol.kind in _TYPE_KINDS and folder_of(file.path) in room.homes
    ]
    names = (room.topic, room.topic.removesuffix("s"))
    is_small = len(room.sources) <= SMALL_ROOM_FILES
    named = [symbol for _, symbol in types if plain(symbol.name) in names]
    # The room `shoptls` has its `TLS`, and an application has its `App`.
    named += [s for _, s in types if len(s.name) > 2 and room.topic.endswith(plain(s.name))]
    named += [symbol for _, symbol in types if symbol.name in ("App", "Application")]
    leading = [s for file, s in types if file == room.central[0] and (is_small or plain(stem(file)) in names)]
    for symbol in (*named, *leading[:1]):
        if doc := first_sentence(symbol.doc):
            return doc if symbol.name in doc else f"{symbol.name}: {doc}"
    return ""


def _from_parts(room: RoomFiles) -> str:
    """Name the room's largest subfolders and modules, which is all that is known of a room without docs."""
    sizes: Counter[str] = Counter()
    for file in room.sources:
        top = max((home for home in room.homes if file.path.startswith(f"{home}/")), key=len, default="")
        words = file.path[len(top) :].lstrip("/").partition("/")[0].split(".")
        # In the room `charts`, `charts.bar.ts` is the part `bar`.
        part = next((word for word in words[:-1] or words if plain(word) != room.topic), "").strip("_")
        if part and plain(part) not in (*_UNTELLING, room.topic) and not SUPPORTING.fullmatch(part):
            sizes[part] += round(file.names_length * (1 + room.importers[file.id][2]) ** 0.5)
    if len(parts := [part for part, size in sizes.most_common(MAX_NAMES) if size]) > 1:
        return f"Covers {_listed(parts)}."
    names = (symbol.name for file in room.central[:MAX_FILES_READ] for symbol in _definitions(room, file))
    if public := sorted(dict.fromkeys(names), key=lambda name: plain(name) != room.topic)[:3]:
        return f"Provides {_listed(public)}."
    is_scripts = any("." not in file.path.rpartition("/")[2] for file in room.sources)
    return (
        "Only imports other code." if not is_scripts and room.index.imports(room.central[0]) else "Scripts."
    )


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _definitions(room: RoomFiles, file: FileEntry) -> list[Symbol]:
    symbols = room.index.symbols(file)
    # A Ruby module is recorded as a trait, but one that holds types serves as a namespace.
    holders = {symbol.parent for symbol in symbols if symbol.kind in _TYPE_KINDS}
    namespaces = {
        position
        for position, symbol in enumerate(symbols)
        if symbol.kind in ("module", "namespace") or (symbol.kind == "trait" and position in holders)
    }
    public = [
        symbol
        for position, symbol in enumerate(symbols)
        if (symbol.parent == NO_SYMBOL or symbol.parent in namespaces)
        and position not in namespaces
        and symbol.kind != "method"
        and len(symbol.name) > 1
        and not (symbol.private or symbol.name.startswith("_"))
    ]
    if file.path.endswith(".go"):
        public = [symbol for symbol in public if symbol.name[0].isupper()]
    # A type's methods may stand outside it, so its size is theirs too.
    methods = Counter(symbol.qualified.partition(".")[0] for symbol in symbols)
    return sorted(public, key=lambda s: (s.kind not in _TYPE_KINDS, -methods[s.name], s.line - s.end_line))
