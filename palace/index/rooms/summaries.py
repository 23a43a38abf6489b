"""A one-line summary of a room, taken from its own documentation where it has any."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator

from palace.index.floor_plan import ROOT_ROOM
from palace.index.roles import Role
from palace.index.rooms.contents import RoomFiles
from palace.index.rooms.folder_tree import is_manifest
from palace.index.snapshot import FileEntry
from palace_scanners.facts import NO_SYMBOL, Symbol
from palace_scanners.imports import folder_of, join

MAX_SUMMARY_CHARACTERS = 110
MAX_FILES_READ = 8
MAX_NAMES = 3
README_LINES = 80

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
_BOILERPLATE = re.compile(
    r"(?i)copyright|\(c\)|spdx|licensed?\b|eslint|@ts-|frozen_string|coding[:=]|go:build"
    r"|^(?:todo|note|if you)\b"
)
_TITLE = re.compile(r"\A#+ .*\n\s*")
_LINK = re.compile(r"\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])")
_SENTENCE_END = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?])\s")


def summary(room: RoomFiles) -> str:
    # The README of a folder of tests or docs says how to run them, not what they are.
    has_own_words = bool(room.sources) or room.name == ROOT_ROOM
    if has_own_words and (said := next(filter(None, map(_first_sentence, _own_words(room))), "")):
        return said
    if room.sources:
        return _from_definitions(room) or _from_imports(room)
    roles = Counter(Role(file.role) for file in room.files)
    return _WITHOUT_SOURCE[roles.most_common(1)[0][0]] if roles else ""


def _own_words(room: RoomFiles) -> Iterator[str]:
    """Yield texts in which the room describes itself, the best first: manifests, docstrings and READMEs."""
    index = room.index
    for file in room.files:
        if is_manifest(file.path) and folder_of(file.path) == room.home:
            yield room.read_manifest(file).description()
    yield from (index.details(file).doc for file in _named(room, _FRONT_DOORS))
    # A crate's docs are Markdown, and the index keeps only their first paragraph, which is often a title.
    for file in _named(room, ("lib.rs",)):
        yield _opening([line[4:] for line in index.lines(file) if line.startswith("//!")])
    yield from (_opening(index.lines(file)) for file in _named(room, _READMES))
    topic = _topic(room)
    for file in room.most_imported:
        if len(room.sources) == 1 or (_stem(file).lower() == topic and folder_of(file.path) in room.homes):
            yield index.details(file).doc
    # Go allows the package's comment in any of its files.
    go_files = [f for f in room.sources if f.path.endswith(".go") and folder_of(f.path) == room.home]
    yield from (doc for file in go_files if (doc := index.details(file).doc).startswith("Package "))


def _named(room: RoomFiles, names: tuple[str, ...]) -> list[FileEntry]:
    paths = (join(home, name) for home in room.homes for name in names)
    return [room.by_path[path] for path in paths if path in room.by_path]


def _opening(lines: list[str]) -> str:
    """A README's first paragraph of prose, past its title, badges and code."""
    text = re.sub(r"(?s)```.*?(?:```|$)|\A---\n.*?\n---", "", "\n".join(lines[:README_LINES]))
    text = re.sub(r"(?m)^#.*|^.*\n[=~-]{3,}\s*$", "", text)
    paragraphs = (part.strip("\r\n").removeprefix("> ") for part in re.split(r"\n\s*\n", text))
    return next((p for p in paragraphs if re.match(r"\**\w", p) and len(p.split()) > 2), "")


def _first_sentence(text: str) -> str:
    paragraph = _TITLE.sub("", text.strip()).partition("\n\n")[0][:1000]
    plain = re.sub(r"`|\*\*+|^#+ |[=~-]{3,}", "", _LINK.sub(r"\1", paragraph))
    sentence = _SENTENCE_END.split(" ".join(plain.split()))[0]
    if (
        _BOILERPLATE.search(sentence)
        or sentence.startswith("@")
        or (sentence.isascii() and " " not in sentence)
    ):
        return ""
    short = textwrap.shorten(sentence, MAX_SUMMARY_CHARACTERS, placeholder="…")
    return short if short != "…" else f"{sentence[: MAX_SUMMARY_CHARACTERS - 1]}…"


def _from_definitions(room: RoomFiles) -> str:
    """The doc of the type that the room is named after, or else the main things that it defines."""
    used = sorted(
        (file for file in room.sources if file.names_length),
        key=lambda file: -(1 + room.importers[file.id][2]) * file.body_length,
    )
    per_file = [_definitions(room, file) for file in used[:MAX_FILES_READ]]
    topic = _topic(room)
    for symbol in (symbol for symbols in per_file for symbol in symbols if symbol.kind in _TYPE_KINDS):
        if symbol.name.lower() in (topic, topic.removesuffix("s")) and (doc := _first_sentence(symbol.doc)):
            return doc if symbol.name in doc else f"{symbol.name}: {doc}"
    has_types = any(symbol.kind in _TYPE_KINDS for symbols in per_file for symbol in symbols)
    modules = [stem for stem in dict.fromkeys(map(_stem, used)) if stem not in ("__init__", "index", "mod")]
    if not has_types and len(modules) >= MAX_NAMES:
        return f"Modules: {', '.join(modules[: MAX_NAMES + 1])}."
    # Each file's largest definition, then each file's second, and so on.
    in_turn = (symbols[n].name for n in range(MAX_NAMES) for symbols in per_file if len(symbols) > n)
    if names := list(dict.fromkeys(in_turn))[:MAX_NAMES]:
        return f"Defines {', '.join(names)}."
    return ""


def _from_imports(room: RoomFiles) -> str:
    imported = room.index.imports(room.most_imported[0])
    return f"No public definitions; imports {imported[0].path}." if imported else ""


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
    return sorted(public, key=lambda s: (s.kind not in _TYPE_KINDS, s.line - s.end_line))


def _topic(room: RoomFiles) -> str:
    return room.name.rpartition("/")[2].strip("_").lower()


def _stem(file: FileEntry) -> str:
    return file.path.rpartition("/")[2].partition(".")[0]
