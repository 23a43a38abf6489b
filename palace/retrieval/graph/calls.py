"""Turns resolved calls into edges: who calls what."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from palace.index.postings import Field
from palace.index.roles import Role
from palace.index.snapshot import FileEntry, Index
from palace.retrieval.definitions import Definition
from palace.retrieval.graph.hierarchy import Hierarchy
from palace.retrieval.graph.resolver import Resolver
from palace.retrieval.graph.scopes import FileScopes
from palace.retrieval.graph.values import Instance, Named
from palace_scanners.chains import is_plain, last_name
from palace_scanners.facts import CALLABLE_KINDS, NO_SYMBOL, VALUE_KINDS, Call

MAX_GUESSES = 3
"""When the receiver is unknown, a name with more definitions than this is not guessed at all."""
MAX_RENAMINGS = 4
_GUESSED_ROLES = (Role.SOURCE, Role.VENDORED)

_EVERYDAY_TEXT = """
add all any append apply assign at begin bind call catch clear clone close concat contains copy count data
decode delete each empty encode end equals error extend fetch filter find first flush format forEach get
getvalue group has includes index insert items iter join key keys last len length list log lower map match
name new next open parse pop push put read reduce remove replace search send set size slice sort split start
str string strip test then toString trim update upper value values wait write
as_ref as_str cmp collect default eq expect fmt into into_iter is_empty to_string unwrap
"""
EVERYDAY_METHODS = frozenset(_EVERYDAY_TEXT.lower().split())
"""These are never guessed: on an unknown receiver they are usually built-in methods, not the project's."""


class Edge(NamedTuple):
    file: FileEntry
    caller: Definition | None
    """None for code outside any symbol."""
    line: int
    name: str
    target: Definition
    resolved: bool


@dataclass
class Callers:
    edges: list[Edge] = field(default_factory=list)
    unattributed: int = 0
    """Calls of the same name on a receiver of unknown type, too uncertain to list."""


class Graph:
    def __init__(self, index: Index) -> None:
        self._index = index
        self.resolver = Resolver(index)
        self._files = self.resolver.files
        self.types = Hierarchy(self.resolver, self.spellings)
        self._guessable: dict[tuple[str, str], list[FileEntry]] = {}
        """For a language family and a name, the files whose definitions any file may be guessed to call."""
        self._values: dict[int, dict[int, int]] = {}
        """For a file and a line, the position of the first variable or field whose declaration holds it."""

    def calls_in(self, file: FileEntry, within: Definition | None = None) -> Iterator[Edge]:
        scopes = self._files.scopes(file)
        for call in scopes.references.calls:
            if within is None or within.symbol.first_line <= call.line <= within.symbol.end_line:
                yield from self._edges(scopes, call) or ()

    def callers(self, target: Definition, within: Iterable[FileEntry] | None = None) -> Callers:
        """Find the calls of a definition. A call of a method that it overrides is listed as a guess."""
        same = {target.identity, *(d.identity for d in self.constructed_type(target))}
        overridden = {d.identity for d in self.types.overridden(target)}
        names = self.spellings(target)
        callers = Callers()
        for file in self._using(names) if within is None else map(self._files.scopes, within):
            for call in file.references.calls:
                # `super(...)` calls a base that the file names elsewhere.
                if last_name(call.chain) in names or call.chain in file.language.base:
                    edges = self._edges(file, call)
                    callers.unattributed += edges is None and target.symbol.kind == "method"
                    found = [e for e in edges or () if e.target.identity in same]
                    found = found or [
                        e._replace(resolved=False) for e in edges or () if e.target.identity in overridden
                    ]
                    callers.edges += found[:1]
        callers.edges.sort(key=lambda edge: (not edge.resolved, edge.file.role, edge.file.path, edge.line))
        return callers

    def _using(self, names: set[str]) -> Iterator[FileScopes]:
        files = dict.fromkeys(
            file for name in sorted(names) for file in self._files.holding(Field.CALLS, name)
        )
        return map(self._files.scopes, files)

    def _edges(self, file: FileScopes, call: Call) -> list[Edge] | None:
        """Return a call's edges, or None when the call can be neither resolved nor guessed."""
        name = last_name(call.chain)
        value = self.resolver.called(file, call)
        settled = self.resolver.settled(value)
        if isinstance(settled, Named):
            targets = [settled.definition]
        elif isinstance(value, Instance) and value.as_base:
            targets = (
                self.types.bases(value.definition)[:1] if file.language.resolver.base_call_constructs else []
            )
        elif value is None and ("." in call.chain or file.language.shares_names):
            if not (targets := self._guesses(file, name, on_receiver="." in call.chain)):
                return None
        else:
            targets = []
        caller = self._holder(file, call.scope, call.line)
        return [Edge(file.file, caller, call.line, name, target, value is not None) for target in targets]

    def _holder(self, file: FileScopes, scope: int, line: int = 0) -> Definition | None:
        """Return the symbol that contains a call or binding, or None at the top level of a file."""
        position = file.scopes[scope].symbol
        if position == NO_SYMBOL:
            if file.file.id not in self._values:
                self._values[file.file.id] = {
                    each: position
                    for position, symbol in reversed(list(enumerate(file.symbols)))
                    if symbol.kind in VALUE_KINDS
                    for each in range(symbol.line, symbol.end_line + 1)
                }
            position = self._values[file.file.id].get(line, NO_SYMBOL)
        return file.definition(position) if position != NO_SYMBOL else None

    def _guesses(self, file: FileScopes, name: str, *, on_receiver: bool) -> list[Definition]:
        """Return the definitions that an unresolved call may mean by its name alone, if they are few."""
        if on_receiver and (name.lower() in EVERYDAY_METHODS or name.startswith("__")):
            return []
        key = (file.language.family, name)
        if key not in self._guessable:
            self._guessable[key] = [f for f in self._files.kin(file, name) if f.role in _GUESSED_ROLES]
        files = self._guessable[key]
        if len(files) > 4 * MAX_GUESSES:
            return []
        if file.file.role not in _GUESSED_ROLES:
            files = [*files, file.file]
        found = {
            (other.id, symbol.qualified): Definition(other, position, symbol)
            for other in files
            for position, symbol in enumerate(self._index.symbols(other))
            if symbol.name == name
            and symbol.kind in CALLABLE_KINDS
            and (symbol.kind == "method") == on_receiver
        }
        # A prototype and its function are one guess.
        bodies = {d.symbol.qualified for d in found.values() if not d.symbol.declaration}
        distinct = [d for d in found.values() if not (d.symbol.declaration and d.symbol.qualified in bodies)]
        return distinct if len(distinct) <= MAX_GUESSES else []

    def spellings(self, target: Definition) -> set[str]:
        """Return every name by which a definition may be called: its own, and those of its aliases."""
        names = {target.symbol.name, *(d.symbol.name for d in self.constructed_type(target))}
        if target.symbol.kind == "method":
            return names
        pending = [(name, target.file) for name in names]
        for _ in range(MAX_RENAMINGS):
            renamed = {pair for name, file in pending for pair in self._renamings(name, file)}
            pending = [(name, file) for name, file in renamed if name not in names or name == "default"]
            names.update(name for name, _ in pending)
        return names

    def names_for_default(self, file: FileEntry) -> set[str]:
        """Return the names under which other files import a file as a whole."""
        importers = map(self._files.scopes, self._index.importers(file))
        return {
            each.alias
            for importer in importers
            for each in self._index.import_statements(importer.file)
            if each.alias
            and (found := importer.rules.resolve(importer.file.path, each))
            and file.path in found.paths
        }

    def _renamings(self, name: str, source: FileEntry) -> Iterator[tuple[str, FileEntry]]:
        is_default = name == "default"
        for file in self._index.importers(source) if is_default else self._files.holding(Field.RENAMES, name):
            for imported in self._index.import_statements(file):
                if imported.alias and (imported.name == name or (is_default and not imported.name)):
                    yield imported.alias, file
            for binding in () if is_default else self._index.references(file).bindings:
                if binding.scope == 0 and last_name(binding.chain) == name and is_plain(binding.chain):
                    yield binding.name, file

    def constructed_type(self, target: Definition) -> list[Definition]:
        """For a constructor, return its class, because a call of the class is a call of the constructor."""
        initializers = self._files.scopes(target.file).language.resolver.initializers
        is_constructor = target.symbol.kind == "constructor" or target.symbol.name in initializers
        owner = self.types.owner(target) if is_constructor else None
        return [owner] if owner else []
