"""One file's facts, arranged for looking names up."""

from collections import defaultdict
from collections.abc import Iterator

from palace.index.reader import FileEntry, Index
from palace.retrieval.definitions import Definition
from palace_scanners.facts import NO_SYMBOL, TYPE_KINDS, VALUE_KINDS, Binding, Import
from palace_scanners.imports import ImportRules, SourceTree
from palace_scanners.languages import BY_NAME

Key = tuple[int, str]
"""A scope and a name."""


class FileScopes:
    def __init__(self, index: Index, tree: SourceTree, file: FileEntry) -> None:
        self.file = file
        self.language = BY_NAME[index.details(file).language]
        self.rules = tree.rules(self.language) if self.language.imports else ImportRules(tree)
        self.symbols = index.symbols(file)
        self.references = references = index.references(file)
        self.scopes = references.scopes
        self.body_of = {scope.symbol: number for number, scope in enumerate(self.scopes) if scope.is_body}
        self.declared: defaultdict[Key, list[int]] = defaultdict(list)
        self.members: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        """By the owner's qualified name and the member's name."""
        self.bindings: defaultdict[Key, list[Binding]] = defaultdict(list)
        self.attributes: defaultdict[tuple[str, str], list[Binding]] = defaultdict(list)
        """What methods assign to `self.name`, keyed like `members`."""
        self.imports: defaultdict[Key, list[Import]] = defaultdict(list)
        self._add_symbols()
        for binding in references.bindings:
            if binding.name[0] == ".":
                self.attributes[self.owner_name(binding.scope), binding.name[1:]].append(binding)
            else:
                self.bindings[binding.scope, binding.name].append(binding)
        for imported in index.import_statements(file):
            name = imported.alias or self.rules.local_name(imported, self.rules.resolve(file.path, imported))
            self.imports[self.body_of.get(imported.scope, 0), name].append(imported)

    def _add_symbols(self) -> None:
        for position, (symbol, home) in enumerate(zip(self.symbols, self.references.homes, strict=False)):
            owner = symbol.qualified[: -len(symbol.name) - 1]
            parent = self.symbols[symbol.parent] if symbol.parent != NO_SYMBOL else None
            if owner:
                self.members[owner, symbol.name].append(position)
            if parent and parent.kind == "module" and parent.qualified != owner:
                self.members[parent.qualified, symbol.name].append(position)
                if not owner:  # a transparent namespace
                    self.declared[0, symbol.name].append(position)
            written_outside = owner and not (parent and parent.qualified == owner)
            in_value = parent and parent.kind in VALUE_KINDS and symbol.kind == "method"
            if not written_outside and not in_value and symbol.kind != "constructor":
                self.declared[home, symbol.name].append(position)

    def definition(self, position: int) -> Definition:
        return Definition(self.file, position, self.symbols[position])

    def choose(self, positions: list[int], *, as_type: bool) -> Definition | None:
        """Among namesakes: a type only when one is wanted, and an implementation before its overloads."""
        if as_type:
            positions = [p for p in positions if self.symbols[p].kind in _MAY_BE_TYPES]

        def fitness(position: int) -> tuple[bool, bool]:
            symbol = self.symbols[position]
            is_type = (
                symbol.kind in TYPE_KINDS if as_type else symbol.kind not in ("interface", "type", "module")
            )
            return is_type, not symbol.declaration

        return self.definition(max(reversed(positions), key=fitness)) if positions else None

    def outwards(self, scope: int) -> Iterator[int]:
        yield scope
        while scope:
            scope = self.scopes[scope].parent
            yield scope

    def enclosing(self, scope: int) -> Iterator[int]:
        """The symbols around a scope, innermost first."""
        position = self.scopes[scope].symbol
        while position != NO_SYMBOL:
            yield position
            position = self.symbols[position].parent

    def is_type_body(self, scope: int) -> bool:
        return self.scopes[scope].is_body and self.symbols[self.scopes[scope].symbol].kind in TYPE_KINDS

    def owner_name(self, scope: int) -> str:
        """The qualified name of what `this` means in a scope."""
        outermost = ""
        for position in self.enclosing(scope):
            symbol = self.symbols[position]
            if symbol.kind in TYPE_KINDS or symbol.kind == "module":
                return symbol.qualified
            if symbol.kind in ("method", "constructor"):
                return symbol.qualified[: -len(symbol.name) - 1]
            outermost = symbol.qualified  # a JavaScript constructor function
        return outermost


_MAY_BE_TYPES = TYPE_KINDS | {"variable", "module", "function"}
