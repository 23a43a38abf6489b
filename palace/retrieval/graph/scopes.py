"""One file's facts, arranged for looking names up."""

from collections import defaultdict
from collections.abc import Iterator

from palace.index.snapshot import FileEntry, Index
from palace.retrieval.definitions import Definition
from palace_scanners.chains import CALL
from palace_scanners.facts import (
    CALLABLE_KINDS,
    NO_SYMBOL,
    RESULT,
    TYPE_KINDS,
    VALUE_KINDS,
    Binding,
    Import,
    References,
    Scope,
    Symbol,
)
from palace_scanners.imports import ImportRules, RepositoryFiles
from palace_scanners.language import whole_name
from palace_scanners.languages import BY_NAME

Key = tuple[int, str]
"""A scope and a name."""
AROUND_FILE = -1
"""An extra scope around the file. It holds the imports that the file uses but does not export again."""


class FileScopes:
    def __init__(self, index: Index, tree: RepositoryFiles, file: FileEntry) -> None:
        self.file = file
        self.language = BY_NAME[index.details(file).language]
        self.rules = tree.rules(self.language) if self.language.family else ImportRules(tree)
        self.symbols = index.symbols(file)
        references = index.references(file)
        if not references.scopes:  # A schema or a document has symbols, but no code to give them scopes.
            references = References([Scope(0, NO_SYMBOL, False)], [0] * len(self.symbols))
        self.references = references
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
        explicit_exports = self.language.resolver.explicit_exports
        passed_on = set()
        for binding in references.bindings:
            if binding.name[0] == ".":
                self.attributes[self.owner_name(binding.scope), binding.name[1:]].append(binding)
            elif explicit_exports and (binding.scope, binding.name) == (0, binding.chain):
                passed_on.add(binding.name)  # `export { name }`
            else:
                self.bindings[binding.scope, binding.name].append(binding)
        for imported in index.import_statements(file):
            name = imported.alias or self.rules.local_name(imported, self.rules.resolve(file.path, imported))
            scope = imported.block or self.body_of.get(imported.scope, 0)
            is_hidden = explicit_exports and not (scope or imported.exported or name in passed_on)
            if is_hidden and (0, name) not in self.declared and (0, name) not in self.bindings:
                scope = AROUND_FILE
            self.imports[scope, name].append(imported)

    def _add_symbols(self) -> None:
        for position, (symbol, home) in enumerate(zip(self.symbols, self.references.homes, strict=True)):
            owner = symbol.qualified[: -len(symbol.name) - 1]
            parent = self.symbols[symbol.parent] if symbol.parent != NO_SYMBOL else None
            is_local = parent and parent.kind in CALLABLE_KINDS and symbol.kind == "function"
            if owner and not is_local:
                self.members[owner, symbol.name].append(position)
            transparent = parent and parent.kind == "module" and parent.qualified.rpartition(".")[0] == owner
            if parent and transparent:
                self.members[parent.qualified, symbol.name].append(position)
                if not owner:
                    self.declared[0, symbol.name].append(position)
            if self.language.resolver.dotted_modules and symbol.kind == "module" and owner and not parent:
                self.declared[0, whole_name(symbol.qualified)].append(position)
            written_outside = owner and not transparent and not (parent and parent.qualified == owner)
            in_value = parent and parent.kind in VALUE_KINDS and symbol.kind == "method"
            # At the top of a file, the methods of a nameless object are what CommonJS exports.
            in_object = self.language.resolver.object_methods and home and symbol.kind == "method"
            if not (written_outside or in_value or in_object) and symbol.kind != "constructor":
                self.declared[home, symbol.name].append(position)

    def definition(self, position: int) -> Definition:
        return Definition(self.file, position, self.symbols[position])

    def choose(self, positions: list[int], *, as_type: bool) -> Definition | None:
        """Pick one of several symbols with the same name.

        Prefer a type if `as_type` is set and a value otherwise, and an implementation to its overloads.
        """
        if as_type:
            positions = [p for p in positions if self.symbols[p].kind in _MAY_BE_TYPES]
        elif self.language.resolver.separate_type_names:
            positions = [p for p in positions if not self._is_type_of_local(p)]

        def fitness(position: int) -> tuple[bool, ...]:
            symbol = self.symbols[position]
            is_type = (
                symbol.kind in TYPE_KINDS if as_type else symbol.kind not in ("interface", "type", "module")
            )
            return is_type, symbol.kind != "field", not symbol.declaration

        return self.definition(max(reversed(positions), key=fitness)) if positions else None

    def field_named_as(self, method: Symbol) -> Definition | None:
        """Return the field that has the same name as a method, which Java, Rust and PHP allow."""
        namesakes = self.members.get((method.qualified[: -len(method.name) - 1], method.name), ())
        return next((self.definition(p) for p in namesakes if self.symbols[p].kind == "field"), None)

    def scope_of_callee(self, scope: int, name: str, line: int) -> int:
        """Return the scope in which to start looking for a called name.

        Variables that cannot be meant are skipped: the one being defined in `let spare = spare()`, and every
        variable in a language whose methods have separate names.
        """
        while scope and (scope, name) not in self.declared:
            bindings = self.bindings.get((scope, name))
            is_own_value = bindings and all(
                binding.line >= line and binding.chain.startswith(f"{name}.{CALL}") for binding in bindings
            )
            if self.is_type_body(scope) or not (is_own_value or self.language.resolver.separate_method_names):
                break
            scope = self.scopes[scope].parent
        return scope

    def _is_type_of_local(self, position: int) -> bool:
        """TypeScript lets a type share its name with a variable, and an expression means the variable."""
        symbol = self.symbols[position]
        key = (self.references.homes[position], symbol.name)
        return symbol.kind in ("type", "interface") and key in self.bindings

    def outwards(self, scope: int) -> Iterator[int]:
        """Yield a scope and then each scope around it."""
        yield scope
        while scope > 0:
            scope = self.scopes[scope].parent
            yield scope
        if not scope:
            yield AROUND_FILE

    def enclosing(self, scope: int) -> Iterator[int]:
        """The symbols around a scope, innermost first."""
        position = self.scopes[max(scope, 0)].symbol
        while position != NO_SYMBOL:
            yield position
            position = self.symbols[position].parent

    def is_type_body(self, scope: int) -> bool:
        found = self.scopes[max(scope, 0)]
        return found.is_body and self.symbols[found.symbol].kind in TYPE_KINDS

    def results(self, position: int) -> list[Binding]:
        """Return the bindings for what a function returns, adding its overloads' if it declares no type."""
        own = self.bindings.get((self.body_of[position], RESULT), []) if position in self.body_of else []
        if any(binding.declared for binding in own):
            return own
        namesakes = self.declared.get((self.references.homes[position], self.symbols[position].name), ())
        bodies = (self.body_of[p] for p in namesakes if self.symbols[p].declaration and p in self.body_of)
        return [*(binding for body in bodies for binding in self.bindings.get((body, RESULT), ())), *own]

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
