"""Loads each file's scopes once, and searches across files for the definitions of a name."""

from collections.abc import Iterable
from itertools import islice

from palace.index.postings import Field
from palace.index.roles import Role
from palace.index.scan.linking import repository_files
from palace.index.snapshot import FileEntry, Index
from palace.retrieval.definitions import Definition
from palace.retrieval.graph.scopes import FileScopes
from palace.retrieval.graph.syntax import Code
from palace.retrieval.graph.values import Module
from palace_scanners.facts import TYPE_KINDS
from palace_scanners.formats import format_of
from palace_scanners.imports import folder_of

MAX_NAMESAKE_FILES = 50
"""A name that more files define is too common to find by name alone."""


class Files:
    def __init__(self, index: Index) -> None:
        self.index = index
        self._tree = index.whole("tree", lambda: repository_files(index.connection, index.workspace.root))
        self._scopes: dict[int, FileScopes] = {}
        self._code: dict[int, Code] = {}
        self._defining: dict[str, list[FileEntry]] = {}
        self._kin: dict[tuple[str, str], list[FileEntry]] = {}

    def scopes(self, file: FileEntry) -> FileScopes:
        if file.id not in self._scopes:
            self._scopes[file.id] = self.index.derived(
                ("scopes", file.id), lambda: FileScopes(self.index, self._tree, file), _rows_in
            )
        return self._scopes[file.id]

    def code(self, file: FileScopes) -> Code:
        if file.file.id not in self._code:
            text = format_of(file.language).code(self.index.unmasked_text(file.file))
            self._code[file.file.id] = Code(file, (text or "").encode("utf-8", "replace"))
        return self._code[file.file.id]

    def module(self, paths: Iterable[str]) -> Module:
        return Module(tuple(self.index.catalog.by_path[path] for path in paths))

    def holding(self, field: Field, name: str) -> list[FileEntry]:
        """Return the files that have a name in a field of the postings."""
        files = (self.index.catalog.by_id[file_id] for file_id in self.index.postings(field, name))
        return sorted(files, key=lambda f: (f.role, f.path))

    def defining(self, name: str, among: Iterable[FileEntry] | None = None) -> list[FileEntry]:
        if name not in self._defining:
            self._defining[name] = self.holding(Field.DEFINES, name.lower())
        return self._defining[name] if among is None else [f for f in among if f in self._defining[name]]

    def kin(self, file: FileScopes, name: str) -> list[FileEntry]:
        """Return the files that define a name in a language that this file can call."""
        family = file.language.family
        if (family, name) not in self._kin:
            languages = {other: self.index.language_of(other.path) for other in self.defining(name)}
            self._kin[family, name] = [
                other for other, its in languages.items() if its.family in (family, "") and not its.is_schema
            ]
        return self._kin[family, name]

    def shared(self, file: FileScopes, name: str, *, as_type: bool) -> list[Definition]:
        """Return the top-level definitions that a file sees without an import, preferring its own folder."""
        path = file.file.path
        visible = [other for other in self.kin(file, name) if file.rules.sees(path, other.path)]
        if file.file.role == Role.SOURCE:
            visible = [other for other in visible if other.role != Role.TEST]
        chosen = (
            s.choose(s.declared.get((0, name), []), as_type=as_type)
            for s in map(self.scopes, visible[:MAX_NAMESAKE_FILES])
        )
        found = [d for d in chosen if d and not d.symbol.private]
        found = [d for d in found if not d.symbol.declaration] or found
        return [d for d in found if folder_of(d.file.path) == folder_of(path)] or found

    def declared_as(self, file: FileScopes, names: list[str]) -> tuple[Definition, int] | None:
        """Find a type that is declared as `A::B` by the first of some names, and say how many that takes."""
        for count in range(len(names), 1, -1):
            owner, name = names[count - 2 : count]
            for other in map(self.scopes, self.kin(file, f"{owner}.{name}")[:MAX_NAMESAKE_FILES]):
                for position in other.members.get((owner, name), ()):
                    is_written = "::".join(names[:count]) in other.symbols[position].signature
                    if is_written and file.rules.sees(file.file.path, other.file.path):
                        return other.definition(position), count
        return None

    def parts(self, definition: Definition) -> list[Definition]:
        """Return the declarations of a partial type, the main one first: `Box.cs` before `Box.Extra.cs`."""
        symbol = definition.symbol
        modifier = self.scopes(definition.file).language.resolver.partial_modifier
        if symbol.kind not in TYPE_KINDS or modifier not in symbol.signature.split():
            return [definition]
        package = self._tree.packages[definition.file.path]
        others = (f for f in self.defining(symbol.name) if self._tree.packages[f.path] == package)
        parts = [
            other.definition(position)
            for other in map(self.scopes, islice(others, MAX_NAMESAKE_FILES))
            for position, candidate in enumerate(other.symbols)
            if (candidate.qualified, candidate.kind) == (symbol.qualified, symbol.kind)
        ]
        return sorted(parts, key=lambda part: len(part.file.path)) or [definition]

    def implementation(self, definition: Definition) -> Definition:
        """For a prototype, the function with the body, if there is exactly one."""
        symbol, file = definition.symbol, self.scopes(definition.file)
        if not (symbol.declaration and file.language.shares_names) or symbol.private:
            return self.parts(definition)[0]
        others = self.kin(file, ".".join(symbol.qualified.split(".")[-2:]))[:MAX_NAMESAKE_FILES]
        bodies = {
            other.file.id: other.definition(position)
            for other in map(self.scopes, (o for o in others if file.rules.sees(file.file.path, o.path)))
            for position, candidate in enumerate(other.symbols)
            if candidate.qualified == symbol.qualified and not (candidate.declaration or candidate.private)
        }
        return next(iter(bodies.values())) if len(bodies) == 1 else definition


def _rows_in(file: FileScopes) -> int:
    references = file.references
    return 10 + len(file.symbols) + len(file.imports) + len(references.calls) + len(references.bindings)
